// Package self lets an executable other than gomut's be the Self of an emi run.
package self

import (
	"fmt"
	"os"

	"github.com/gomut/gomut/internal/buildcache"
	"github.com/gomut/gomut/internal/sandbox"
)

// Serve returns at once, unless the process was started as the sandbox's janitor or as the build cache.
func Serve() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == sandbox.JanitorCommand:
		err = sandbox.Janitor(os.Stdin, args[1])
	case len(args) == 3 && args[0] == buildcache.Command:
		err = buildcache.Serve(os.Stdin, os.Stdout, args[1], args[2])
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
