//go:build unix && !linux

package gocmd

import "syscall"

// dieWithParent does nothing on systems other than Linux. If gomut dies, the go command finishes its build and exits.
func dieWithParent(*syscall.SysProcAttr) {}
