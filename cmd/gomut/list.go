package main

import (
	"cmp"
	"context"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
)

type listCmd struct {
	Select selectFlags `embed:""`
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
	session, err := engine.Open(ctx, c.Select.options(env), progress.New(env.stderr, progress.Quiet))
	if err != nil {
		return err
	}
	list := session.List()
	if c.JSON {
		env.jsonErrors = nil
		err = list.WriteJSON(env.stdout)
	} else {
		err = report.Writer{Roots: session.Project.Roots, Dir: env.dir, Stdout: env.stdout}.List(list.Mutants)
	}
	return cmp.Or(err, session.Close())
}
