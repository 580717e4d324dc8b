// Package toolexec stands between the go command and its tools, and hands the compiler mutant schemata in place
// of the user's files.
//
// The go command runs a -toolexec program with a tool's command line as its arguments. This program, the wrapper, rewrites
// the sources of a package in the compiler's call, adds gomut's run-time support to the compiler's and the linker's import
// configuration, and runs any other tool unchanged.
//
// The wrapper works in two ways. The bare wrapper, gomut-wrap in a go command that the user runs, chooses the packages to
// mutate by itself (see scope.go). When the driver, which is a command such as 'gomut run', has started the go command, the
// wrapper follows the driver's instruction for each package (see package wrapflag).
package toolexec

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/schemata"
)

const usage = `gomut-wrap compiles mutants into Go programs. The go command runs it:

    go test -toolexec=gomut-wrap ./...                    # no mutant is active
    GOMUT_MUTANT=<id> go test -toolexec=gomut-wrap ./...  # one is; 'gomut list' has the IDs

Options go inside the quotes of -toolexec='gomut-wrap ...':

    --packages=PATTERNS   import path patterns to mutate, with commas (default: the main modules)
    --operators=LIST      names, "default" or "all"; -name takes one out
`

// A Command is the wrapper with its streams, which it shares with the tool that it runs.
type Command struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run takes the wrapper's options, then a tool and its arguments, and returns the exit code.
func (c Command) Run(args []string) int {
	w, args, err := c.parseOptions(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(c.Stdout, usage)
		return 0
	}
	if err != nil {
		fmt.Fprintf(c.Stderr, "gomut-wrap: %v\n\n%s", err, usage)
		return 2
	}
	err = w.dispatch(args[0], args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	}
	if err != nil {
		fmt.Fprintf(c.Stderr, "gomut-wrap: %v\n", err)
		return 1
	}
	return 0
}

// A wrapper is a Command with its options.
type wrapper struct {
	Command
	patterns  []string // from --packages
	operators []schemata.Operator
	forDriver bool                 // the driver has started the build, so this is not the bare wrapper
	patch     wrapflag.Instruction // set if this is a plain build with one mutant's patch
}

func (c Command) parseOptions(args []string) (wrapper, []string, error) {
	w := wrapper{Command: c}
	flags := flag.NewFlagSet("gomut-wrap", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	packages := flags.String("packages", "", "")
	operators := flags.String("operators", "default", "")
	flags.BoolVar(&w.forDriver, strings.TrimPrefix(wrapflag.Option, "--"), false, "")
	flags.Func(wrapflag.Name, "", func(value string) error {
		var ok bool
		if w.patch, ok = wrapflag.Parse("-" + wrapflag.Name + "=" + value); !ok {
			return errors.New("only gomut itself sets this option")
		}
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return w, nil, err
	}
	if flags.NArg() == 0 {
		return w, nil, errors.New("no tool to run")
	}
	w.patterns = strings.FieldsFunc(*packages, func(r rune) bool { return r == ',' })
	if i := slices.IndexFunc(w.patterns, func(p string) bool { return strings.HasPrefix(p, ".") && p != "..." }); i >= 0 {
		return w, nil, fmt.Errorf("--packages takes import paths such as example.com/shop/..., not %s", w.patterns[i])
	}
	var err error
	w.operators, err = schemata.ParseOperators(*operators)
	return w, flags.Args(), err
}

// dispatch runs a tool. With -V=full the go command only asks for the tool's version, for its cache keys.
func (w wrapper) dispatch(tool string, args []string) error {
	name := strings.TrimSuffix(filepath.Base(tool), ".exe")
	asksVersion := slices.Equal(args, []string{"-V=full"})
	switch {
	case name == "compile" && asksVersion && !w.forDriver:
		return w.printToolID(tool)
	case name == "compile" && !asksVersion:
		return w.compile(tool, args)
	case name == "cover" && !asksVersion && w.patch.PatchFrom != "":
		return w.cover(tool, args)
	case name == "link" && !asksVersion && w.patch.PatchFrom == "":
		return w.link(tool, args)
	}
	return w.run(tool, args)
}

func (c Command) run(tool string, args []string) error {
	cmd := exec.Command(tool, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	return cmd.Run()
}
