// Package self plays the parts for which gomut starts its own executable, so that it needs no other.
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

// Serve returns at once, unless the process was started as the wrapper, the sandbox's janitor or the build cache.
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
