// Package winjob keeps a Windows process and its descendants in a job object, which ends them when it closes.
package winjob
