package main

import (
	"cmp"
	"context"
	"time"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/tools/session"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/store"
)

type runCmd struct {
	Select selectFlags `embed:""`

	Backend      string        `group:"judge" enum:"schemata,rebuild" default:"schemata" help:"'rebuild' compiles each mutant by itself, and runs whole suites."`
	Confirm      confirmFlags  `embed:""`
	AllKillers   bool          `group:"judge" help:"Record every test that kills each mutant."`
	MaxTime      time.Duration `group:"judge" placeholder:"DUR" help:"Stop after that long, with the rest undecided. The next run goes on from there."`
	Equivalence  bool          `group:"judge" help:"Compile each survivor, to see whether it is equivalent."`
	CheckIgnored bool          `group:"judge" help:"Also try the mutants that ignore comments hide, and warn of those that tests kill."`
	Fresh        bool          `group:"judge" help:"Reuse no stored verdict."`

	Judge   judgeFlags  `embed:""`
	Store   storeFlag   `embed:""`
	Reports reportFlags `embed:""`
}

func (*runCmd) Help() string {
	return `Flags for go test go last, after --. Verdicts are stored, so a second run judges only what has changed.

Examples:

  gomut run ./cart/... -- -race -tags=slow
  gomut run --func Cart.Total
  gomut run --diff origin/main --fail-under 80
  gomut run --sample 200 --report text --report html
  gomut run --shard 1/4 --report json=shard-1.json`
}

func (c *runCmd) Run(ctx context.Context, env *environment) error {
	publisher, err := c.Reports.publisher(env)
	if err != nil {
		return err
	}
	o, q := c.Select.options(env), c.Select.query(env)
	c.Judge.apply(&o)
	c.Confirm.apply(&o)
	o.AllKillers = c.AllKillers
	if c.Backend == "rebuild" {
		o.Method = judge.ByRebuild
	}
	q.MaxTime, q.Equivalence, q.Fresh, q.CheckIgnored = c.MaxTime, c.Equivalence, c.Fresh, c.CheckIgnored
	return c.Store.withStore(func(db *store.Store, files []string) error {
		reports, err := publisher.paths(files)
		if err != nil {
			return err
		}
		o.Store, o.Outputs = db, append(reports, files...)
		if err := o.InheritScope(q); err != nil {
			return err
		}
		var done *store.Run
		err = withSession(env, o, c.Judge.Progress, func(s *session.Session, _ *progress.Reporter) (err error) {
			done, err = s.Run(ctx, q)
			return err
		})
		switch {
		case done == nil:
			return err
		case ctx.Err() != nil: // An interrupted run is incomplete, so it is reported but not held to the gates.
			return cmp.Or(publisher.write(done.Report, done.Scope.Roots), err)
		}
		return cmp.Or(publisher.publish(done.Report, done.Scope.Roots), err)
	})
}
