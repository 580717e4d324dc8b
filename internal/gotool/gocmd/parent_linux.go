package gocmd

import "syscall"

// dieWithParent makes Linux kill the go command if gomut dies without cancelling it.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
