package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/sys/terminal"
	"github.com/gomut/gomut/internal/tools/suggest"
)

type suggestCmd struct {
	Select selectFlags `embed:""`

	Write  bool          `config:"-" help:"Add the tests to the test files, in place of printing a patch."`
	Budget time.Duration `default:"1m" placeholder:"DUR" help:"The longest that the search may take (default: 1m). Building and proving come on top."`
	JSON   bool          `config:"-" help:"Print the tests, the patch and what is left as JSON."`

	Judge judgeFlags `embed:""`
	Store storeFlag  `embed:""`
}

func (*suggestCmd) Help() string {
	return `It judges first if there is no last run. The tests expect what the code does today, so read them before you commit them.
--seed also makes the search take another course.

Examples:

  gomut suggest > tests.patch && git apply tests.patch
  gomut suggest --write --budget 10s ./cart
  gomut suggest --diff origin/main`
}

func (c *suggestCmd) Validate() error {
	if c.Budget <= 0 {
		return errors.New("--budget must be more than zero, such as 30s")
	}
	return nil
}

func (c *suggestCmd) Run(ctx context.Context, env *environment) error {
	if c.JSON {
		env.jsonErrors = env.stdout
	}
	return c.Store.withStore(func(db *store.Store, files []string) error {
		last, err := db.LastRun(store.HomeOf(env.dir))
		if err != nil {
			return err
		}
		o, q := c.Select.options(env), c.Select.query(env)
		c.Judge.apply(&o)
		o.Store, o.Outputs = db, files
		if last != nil && len(o.TestFlags) == 0 {
			o.TestFlags = last.Scope.TestFlags
		}
		if last != nil && o.Operators == "" {
			o.Operators = operatorsOf(last.Report)
		}
		reporter := progress.New(env.stderr, c.Judge.Progress)
		defer reporter.Close()
		return useEngine(o, reporter, func(e *engine.Engine) error {
			listed, err := e.List(ctx, q)
			if err != nil {
				return err
			}
			if last == nil || !sharesMutants(listed, last.Report) && len(listed.Mutants) > 0 {
				if last, err = judgeFirst(ctx, e, q); err == nil {
					err = saveRun(db, env, *last)
				}
				if err != nil {
					return err
				}
			}
			reporter.Close()
			return c.suggest(ctx, env, e, listed, last, db)
		})
	})
}

// operatorsOf returns the default operators, and any others that a run has used.
func operatorsOf(rep *result.Report) string {
	names := []string{"default"}
	for _, m := range rep.Mutants {
		if !slices.Contains(names, m.Operator) {
			names = append(names, m.Operator)
		}
	}
	return strings.Join(names, ",")
}

func sharesMutants(a, b *result.Report) bool {
	byID := b.MutantsByID()
	return slices.ContainsFunc(a.Mutants, func(m result.Mutant) bool { return byID[m.ID] != nil })
}

func judgeFirst(ctx context.Context, e *engine.Engine, q engine.Query) (*store.Run, error) {
	rep, err := e.Run(ctx, q)
	if err != nil {
		return nil, err
	}
	return &store.Run{Scope: e.Scope(q), Report: rep}, nil
}

func (c *suggestCmd) suggest(ctx context.Context, env *environment, e *engine.Engine, listed *result.Report, last *store.Run, db *store.Store) error {
	// The code may have moved since the run, so the places are today's and only the verdicts are the run's.
	judged := last.Report.MutantsByID()
	for i := range listed.Mutants {
		if m := &listed.Mutants[i]; m.Status == "" && judged[m.ID] != nil {
			m.Verdict = judged[m.ID].Verdict
		}
	}
	writer := report.Writer{Roots: e.Roots(), Dir: env.dir, Stdout: env.stdout}
	findings := writer.Findings(listed)
	found, err := suggest.Suggest(ctx, suggest.Options{
		Builder: e.Builder(), Report: listed, Findings: findings, Earlier: last.Report.Suggestions,
		Budget: c.Budget, Seed: c.Select.Seed, Workers: e.Builder().Project.Go.Flags.Workers(c.Judge.Workers),
		Say: func(text string) {
			if c.Judge.Progress != progress.Quiet {
				fmt.Fprintln(env.stderr, "gomut:", terminal.Block(text))
			}
		},
	})
	if err != nil {
		return err
	}
	patch := ""
	for _, file := range found.Files {
		patch += report.Diff(writer.RepoPath(file.Module, file.Name), file.Before, file.After)
	}
	answer := found.Answer(findings, patch)
	if c.Write {
		if err := found.Apply(); err != nil {
			return err
		}
		answer.Written = true
	}
	saveErr := db.SaveSuggestions(store.HomeOf(env.dir), found.Merge(last.Report.Suggestions))
	env.jsonErrors = nil
	switch {
	case c.JSON:
		return cmp.Or(answer.WriteJSON(env.stdout), saveErr)
	case !c.Write && patch != "":
		err = writer.WritePatch(patch)
	}
	return cmp.Or(err, answer.WriteSummary(env.stderr), saveErr)
}
