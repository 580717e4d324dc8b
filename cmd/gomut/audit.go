package main

import (
	"context"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/tools/audit"
)

type auditCmd struct {
	Select selectFlags `embed:""`

	JSON  bool `config:"-" help:"Print every test with its verdict, as JSON."`
	Fresh bool `group:"judge" help:"Reuse no stored verdict."`

	Confirm confirmFlags `embed:""`
	Judge   judgeFlags   `embed:""`
	Store   storeFlag    `embed:""`
}

func (*auditCmd) Help() string {
	return `It finds every test that kills each mutant. From that follow the tests that check nothing, those that another covers,
a small set that keeps every kill, and the tests that cost most.

Examples:

  gomut audit
  gomut audit --json ./cart`
}

func (c *auditCmd) Run(ctx context.Context, env *environment) error {
	if c.JSON {
		env.jsonErrors = env.stdout
	}
	return c.Store.withStore(func(db *store.Store, files []string) error {
		o, q := c.Select.options(env), c.Select.query(env)
		c.Confirm.apply(&o)
		c.Judge.apply(&o)
		o.Store, o.Outputs, o.AllKillers, q.Fresh = db, files, true, c.Fresh
		var found *audit.Audit
		err := withEngine(env, o, c.Judge.Progress, func(e *engine.Engine) (err error) {
			found, err = audit.Run(ctx, e, q)
			return err
		})
		if err != nil {
			return err
		}
		env.jsonErrors = nil
		if c.JSON {
			return found.WriteJSON(env.stdout)
		}
		return found.WriteText(env.stdout, env.dir)
	})
}
