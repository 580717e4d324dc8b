package main

import (
	"context"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
)

type listCmd struct {
	Select selectFlags `embed:""`
	Store  string      `hidden:"" help:"It reads no store, but scripts pass one to all commands."`
	JSON   bool        `config:"-" help:"Print them as JSON, with their patches."`
}

func (*listCmd) Help() string {
	return `Examples:

  gomut list ./cart
  gomut list --json --diff origin/main --operators boundary,negate`
}

func (c *listCmd) Run(ctx context.Context, env *environment) error {
	if c.JSON {
		env.jsonErrors = env.stdout
	}
	return withEngine(env, c.Select.options(env), progress.Quiet, func(e *engine.Engine) error {
		list, err := e.List(ctx, c.Select.query(env))
		if err != nil {
			return err
		}
		// The list shows only the mutants, so drop the verdicts that are known without running a test, such as "ignored".
		for i := range list.Mutants {
			list.Mutants[i].Verdict = result.Verdict{}
		}
		if c.JSON {
			env.jsonErrors = nil
			return list.WriteJSON(env.stdout)
		}
		return report.Writer{Roots: e.Roots(), Dir: env.dir, Stdout: env.stdout}.List(list.Mutants)
	})
}
