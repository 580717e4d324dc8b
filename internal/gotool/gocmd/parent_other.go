//go:build unix && !linux

package gocmd

import "syscall"

// dieWithParent has no counterpart here; an orphaned build ends by itself.
func dieWithParent(*syscall.SysProcAttr) {}
