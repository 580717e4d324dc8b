// Package self runs the helper programs that are built into gomut's executable. gomut starts its own executable as the wrapper,
// the sandbox's janitor and the build cache, so that no other program has to be installed.
package self

import (
	"fmt"
	"os"

	"github.com/gomut/gomut/internal/gotool/buildcache"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/toolexec"
)

// Serve runs the helper that the process's arguments ask for, and exits. If they ask for none, it returns at once. A main
// function must call it first.
func Serve() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 0 && args[0] == wrapflag.Option:
		os.Exit(toolexec.Command{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(args))
	case len(args) == 2 && args[0] == sandbox.JanitorCommand:
		err = sandbox.Janitor(os.Stdin, args[1])
	case len(args) == 3 && args[0] == buildcache.Command:
		err = buildcache.Serve(os.Stdin, os.Stdout, args[1], args[2])
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gomut:", fault.Message(err))
	}
	os.Exit(fault.ExitCode(err))
}
