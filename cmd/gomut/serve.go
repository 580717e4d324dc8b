package main

import (
	"fmt"
	"os"

	"github.com/gomut/gomut/internal/buildcache"
	"github.com/gomut/gomut/internal/fault"
	"github.com/gomut/gomut/internal/mark"
	"github.com/gomut/gomut/internal/sandbox"
	"github.com/gomut/gomut/toolexec"
)

// serve plays the parts for which a run starts gomut's own executable, so that it needs no other.
func serve(args []string) (code int, served bool) {
	var err error
	switch {
	case len(args) > 0 && args[0] == mark.Option:
		return toolexec.Command{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(args), true
	case len(args) == 2 && args[0] == sandbox.JanitorCommand:
		err = sandbox.Janitor(os.Stdin, args[1])
	case len(args) == 3 && args[0] == buildcache.Command:
		err = buildcache.Serve(os.Stdin, os.Stdout, args[1], args[2])
	default:
		return 0, false
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gomut:", err)
	}
	return fault.ExitCode(err), true
}
