package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/tools/emi"
)

type emiCmd struct {
	Packages []string `arg:"" optional:"" help:"Package patterns, as for go test (default ./...)."`

	Variants      int           `default:"100" placeholder:"N" help:"How many to make, over all packages (default 100)."`
	Seed          uint64        `placeholder:"N" help:"Draws other variants."`
	Configuration []string      `sep:"none" placeholder:"SETTINGS" help:"A way to build beside optimised and -N -l: variables, then -gcflags. Repeatable."`
	Out           string        `type:"path" default:"gomut-emi" placeholder:"DIR" help:"Where defects go (default gomut-emi)."`
	ToolexecCache string        `type:"path" placeholder:"DIR" help:"Keep the private build cache of -toolexec here; empty it when the tool changes."`
	Workers       int           `placeholder:"N" help:"Variants at a time (default: all cores)."`
	AllowWrite    []string      `type:"path" sep:"none" placeholder:"PATH" help:"A place outside the sandbox where tests may write. Repeatable."`
	Progress      progress.Mode `placeholder:"MODE" help:"On stderr: auto, fancy, plain, verbose or quiet."`
}

func (*emiCmd) Help() string {
	return `A variant is a package less statements that its tests never run, so the tests must not notice.
If they do, or the compiler crashes, gomut reduces the case, writes it to --out and exits 1.
On a released Go compiler, finding nothing is the usual result.

Examples:

  gomut emi ./cart --variants 500
  gomut emi --configuration GOAMD64=v3 --configuration='-gcflags=-l'
  gomut emi -- -toolexec=mytool`
}

func (c *emiCmd) Run(ctx context.Context, env *environment) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("finding gomut's own executable: %w", err)
	}
	reporter := progress.New(env.stderr, c.Progress)
	report, err := emi.Run(ctx, emi.Options{
		Dir: env.dir, Self: self, Patterns: c.Packages, TestFlags: env.testFlags,
		Variants: c.Variants, Seed: c.Seed, Configurations: c.Configuration, Out: c.Out,
		ToolexecCache: c.ToolexecCache, Workers: c.Workers, AllowWrite: c.AllowWrite, Progress: reporter,
	})
	reporter.Close()
	if report == nil {
		return err
	}
	return cmp.Or(report.Write(env.stdout), err, report.Err())
}
