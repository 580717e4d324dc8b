package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/selection"
)

type verifyCmd struct {
	Select selectFlags `embed:""`
	Judge  judgeFlags  `embed:""`
	Store  storeFlag   `embed:"" hidden:""` // unused, and accepted so that a run's command line serves
}

func (*verifyCmd) Help() string {
	return `It takes a sample of 100 unless told otherwise, and exits 1 on a disagreement.

Examples:

  gomut verify ./cart
  gomut verify --sample 100% --operators all`
}

func (c *verifyCmd) Run(ctx context.Context, env *environment) error {
	if c.Select.Sample == (selection.SampleSize{}) && len(c.Select.Mutant) == 0 {
		if err := c.Select.Sample.UnmarshalText([]byte("100")); err != nil {
			return err
		}
	}
	o := c.Select.options(env)
	c.Judge.apply(&o)
	reporter := progress.New(env.stderr, c.Judge.Progress)
	defer reporter.Close()
	session, err := engine.Open(ctx, o, reporter)
	if err != nil {
		return err
	}
	checked, err := session.Verify(ctx)
	reporter.Close()
	if err = errors.Join(err, session.Close()); checked == nil {
		return err
	}
	return cmp.Or(checked.Write(env.stdout), err)
}
