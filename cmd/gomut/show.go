package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/tools/session"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/store"
)

type showCmd struct {
	ID       string   `arg:"" optional:"" help:"Of a mutant or a finding, from 'gomut list' or a report; or FILE:LINE, for the mutants on that line."`
	Packages []string `arg:"" optional:"" help:"Where to look (default: the last run's packages, or ./...)."`
	Func     []string `config:"-" placeholder:"NAME" help:"The mutants of this function, in place of an ID. Repeatable."`
	Patch    bool     `config:"-" help:"Print only a diff for git apply."`

	// These two flags are hidden from the help. They are declared so that the values in gomut.toml apply here as they do to
	// run.
	Operators    string     `hidden:"" sep:","`
	LoggingCalls []string   `hidden:""`
	Judge        judgeFlags `embed:""`
	Store        storeFlag  `embed:""`
}

func (*showCmd) Help() string {
	return `It judges the mutant if no stored verdict holds. A finding is looked up in the last run.

Examples:

  gomut show 3fa9q7mb-k2x81c0dv4e
  gomut show 3fa9q7mb-k2x81c0dv4e --patch | git apply
  gomut show cart/total.go:12
  gomut show f-9k2mq7c4`
}

func (c *showCmd) Run(ctx context.Context, env *environment) error {
	flags := &selectFlags{Packages: c.Packages, Func: c.Func, Operators: c.Operators, LoggingCalls: c.LoggingCalls}
	switch _, places := selection.SplitPlaces([]string{c.ID}); {
	case c.ID == "" && len(c.Func) == 0:
		return fault.Usage(result.CodeBadFlag, "name what to show: an ID, FILE:LINE or --func NAME")
	case c.ID == "":
	case len(places) > 0 || len(c.Func) > 0:
		flags.Packages = append(flags.Packages, c.ID)
	case strings.HasPrefix(c.ID, finding.IDPrefix):
		return c.showFinding(env)
	default:
		flags.Mutant = []string{c.ID}
	}
	o, q := flags.options(env), flags.query(env)
	q.KeepKillers = true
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
		if c.Patch && len(answer.Mutants) > 1 {
			return fault.Usage(result.CodeBadFlag, "--patch needs one mutant, and that names %d; leave it out to see their IDs", len(answer.Mutants))
		}
		for i := range answer.Mutants {
			if i > 0 {
				fmt.Fprintln(env.stdout)
			}
			if err := write(writer, &answer.Mutants[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *showCmd) showFinding(env *environment) error {
	if c.Patch {
		return fault.Usage(result.CodeBadFlag, "--patch needs the ID of a mutant, and %s is that of a finding; 'gomut show %[1]s' lists its mutants", c.ID)
	}
	return c.Store.withStore(func(db *store.Store, _ []string) error {
		last, err := session.LastRun(db, env.dir)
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
