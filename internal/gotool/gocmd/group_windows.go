package gocmd

import (
	"os/exec"
	"strconv"
)

// endWithChildren makes cancelling cmd end the compilers that it has started.
func endWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}
