package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/store"
)

type showCmd struct {
	ID       string   `arg:"" help:"Of a mutant or a finding, from 'gomut list' or a report."`
	Packages []string `arg:"" optional:"" help:"Where to look (default: the last run's packages, or ./...)."`
	Patch    bool     `config:"-" help:"Print only a diff for git apply."`

	LoggingCalls []string   `hidden:""`
	Judge        judgeFlags `embed:""`
	Store        storeFlag  `embed:""`
}

func (*showCmd) Help() string {
	return `It judges the mutant if no stored verdict holds. A finding is looked up in the last run.

Examples:

  gomut show 3fa9q7mb-k2x81c0dv4e
  gomut show 3fa9q7mb-k2x81c0dv4e --patch | git apply
  gomut show f-9k2mq7c4`
}

func (c *showCmd) Run(ctx context.Context, env *environment) error {
	if strings.HasPrefix(c.ID, finding.IDPrefix) {
		return c.showFinding(env)
	}
	flags := &selectFlags{Packages: c.Packages, Mutant: []string{c.ID}, LoggingCalls: c.LoggingCalls}
	o, q := flags.options(env), flags.query(env)
	c.Judge.apply(&o)
	ask, write := (*engine.Engine).Run, report.Writer.Show
	if c.Patch {
		ask, write = (*engine.Engine).List, report.Writer.Patch
	}
	return c.Store.withStore(func(db *store.Store, files []string) error {
		o.Store, o.Outputs = db, files
		if err := o.InheritScope(q); err != nil {
			return err
		}
		var answer *result.Report
		writer := report.Writer{Dir: env.dir, Stdout: env.stdout}
		err := withEngine(env, o, cmp.Or(c.Judge.Progress, progress.Quiet), func(e *engine.Engine) (err error) {
			if answer, err = ask(e, ctx, q); err == nil {
				writer.Roots = e.Roots()
			}
			return err
		})
		if err != nil {
			return err
		}
		return write(writer, &answer.Mutants[0])
	})
}

func (c *showCmd) showFinding(env *environment) error {
	if c.Patch {
		return fault.Usage(result.CodeBadFlag, "--patch needs the ID of a mutant, and %s is that of a finding; 'gomut show %[1]s' lists its mutants", c.ID)
	}
	return c.Store.withStore(func(db *store.Store, _ []string) error {
		last, err := lastRun(db, env)
		if err != nil {
			return err
		}
		found, err := report.Writer{Roots: last.Scope.Roots, Dir: env.dir, Stdout: env.stdout}.ShowFinding(last.Report, c.ID)
		if !found {
			return fault.Usage(result.CodeUnknownMutant, "the last run has no finding %s; a test may have closed the gap, or the run left out its code; 'gomut report' lists the findings", c.ID)
		}
		return err
	})
}
