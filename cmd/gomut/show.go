package main

import (
	"context"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/store"
)

type showCmd struct {
	ID       string   `arg:"" help:"From 'gomut list' or a report."`
	Packages []string `arg:"" optional:"" help:"Where to look (default: the last run's packages, or ./...)."`
	Patch    bool     `config:"-" help:"Print only a diff for git apply."`

	LoggingCalls []string   `hidden:""`
	Judge        judgeFlags `embed:""`
	Store        storeFlag  `embed:""`
}

func (*showCmd) Help() string {
	return `It judges the mutant if no stored verdict holds.

Examples:

  gomut show 3fa9q7mb-k2x81c0dv4e
  gomut show 3fa9q7mb-k2x81c0dv4e --patch | git apply`
}

func (c *showCmd) Run(ctx context.Context, env *environment) error {
	o := (&selectFlags{Packages: c.Packages, Mutant: []string{c.ID}, LoggingCalls: c.LoggingCalls}).options(env)
	c.Judge.apply(&o)
	o.ListOnly = c.Patch
	return c.Store.withStore(func(db *store.Store, files []string) error {
		mode := c.Judge.Progress
		if mode == "" {
			mode = progress.Quiet
		}
		reporter := progress.New(env.stderr, mode)
		o.Outputs = files
		done, err := engine.Judge(ctx, o, db, reporter)
		if reporter.Close(); err != nil {
			return err
		}
		writer := report.Writer{Roots: done.Scope.Roots, Dir: env.dir, Stdout: env.stdout}
		if c.Patch {
			return writer.Patch(&done.Report.Mutants[0])
		}
		return writer.Show(&done.Report.Mutants[0])
	})
}
