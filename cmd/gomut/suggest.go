package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/tools/session"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/sys/terminal"
	"github.com/gomut/gomut/internal/tools/suggest"
)

type suggestCmd struct {
	Select selectFlags `embed:""`

	Write  bool          `config:"-" help:"Add the tests to the test files, in place of printing a patch."`
	Budget time.Duration `default:"1m" placeholder:"DUR" help:"The longest that the search may take (default: 1m). Building, shrinking and proving come on top."`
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
		// The mutants to kill are those of the last run, so its test flags and operators apply unless the user gives others.
		if last != nil && len(o.TestFlags) == 0 {
			o.TestFlags = last.Scope.TestFlags
		}
		if last != nil && o.Operators == "" {
			o.Operators = operatorsOf(last.Report)
		}
		var (
			found  *suggest.Found
			answer *suggest.Answer
		)
		err = withSession(env, o, c.Judge.Progress, func(s *session.Session, reporter *progress.Reporter) (err error) {
			found, answer, err = s.Suggest(ctx, q, session.Search{Budget: c.Budget, Say: func(text string) {
				reporter.Close()
				if c.Judge.Progress != progress.Quiet {
					fmt.Fprintln(env.stderr, "gomut:", terminal.Block(text))
				}
			}})
			return err
		})
		if answer == nil {
			return err
		}
		return cmp.Or(c.deliver(env, found, answer), err)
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

// deliver adds the tests to the user's files if --write is given, and prints the answer as JSON, as a patch, or as a summary
// alone.
func (c *suggestCmd) deliver(env *environment, found *suggest.Found, answer *suggest.Answer) (err error) {
	if c.Write {
		if err := found.Apply(); err != nil {
			return err
		}
		answer.Written = true
	}
	env.jsonErrors = nil
	switch {
	case c.JSON:
		return answer.WriteJSON(env.stdout)
	case !c.Write && answer.Patch != "":
		err = report.Writer{Stdout: env.stdout}.WritePatch(answer.Patch)
	}
	return cmp.Or(err, answer.WriteSummary(env.stderr))
}
