package main

import (
	"cmp"
	"context"
	"time"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/store"
)

type runCmd struct {
	Select selectFlags `embed:""`

	Backend      string        `group:"judge" enum:"schemata,rebuild" default:"schemata" help:"'rebuild' compiles each mutant by itself, and runs whole suites."`
	Quick        bool          `group:"judge" xor:"confirm" help:"Do not confirm survivors on the whole suite; for slow suites whose tests are independent."`
	WholeSuite   bool          `group:"judge" xor:"confirm" help:"Confirm every survivor on the whole suite, whatever the evidence."`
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
	o.Quick, o.WholeSuite = c.Quick, c.WholeSuite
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
		var done store.Run
		err = withEngine(env, o, c.Judge.Progress, func(e *engine.Engine) (err error) {
			if done.Report, err = e.Run(ctx, q); done.Report != nil {
				done.Scope = e.Scope(q)
			}
			return err
		})
		if done.Report == nil {
			return err
		}
		saveErr := saveRun(db, env, done)
		if err != nil {
			return cmp.Or(publisher.write(done.Report, done.Scope.Roots), err)
		}
		return cmp.Or(publisher.publish(done.Report, done.Scope.Roots), saveErr)
	})
}

// saveRun makes a run the last one. It inherits the suggested tests that still hold.
func saveRun(db *store.Store, env *environment, run store.Run) error {
	home := store.HomeOf(env.dir)
	if run.Report.Summary.Reused > 0 {
		if last, err := db.LastRun(home); err == nil && last != nil { // A damaged run is about to be replaced.
			run.Report.InheritSuggestions(last.Report.Suggestions)
		}
	}
	return db.SaveRun(home, run)
}
