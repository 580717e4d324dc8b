package main

import (
	"cmp"
	"context"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/tools/verify"
)

type verifyCmd struct {
	Select selectFlags `embed:""`
	Judge  judgeFlags  `embed:""`
	// verify uses no store. It accepts the flag so that the flags given to 'gomut run' can be given to verify too.
	Store storeFlag `embed:"" hidden:""`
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
	var checked *verify.Report
	err := withEngine(env, o, c.Judge.Progress, func(e *engine.Engine) error {
		list, err := e.List(ctx, c.Select.query(env))
		if err == nil {
			err = e.Prove(ctx, list.Mutants)
		}
		if err == nil {
			checked, err = verify.Run(ctx, e.Judge, list.Mutants)
		}
		return err
	})
	if checked == nil {
		return err
	}
	return cmp.Or(checked.Write(env.stdout), err)
}
