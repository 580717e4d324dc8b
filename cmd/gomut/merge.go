package main

import (
	"context"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection"
)

type mergeCmd struct {
	Files   []string    `arg:"" name:"file" help:"The JSON report of each shard."`
	Reports reportFlags `embed:""`
}

func (*mergeCmd) Help() string {
	return `Run it in a checkout for reports that show the source.

Example:

  gomut merge shard-*.json --fail-under 80 --report html`
}

func (c *mergeCmd) Run(ctx context.Context, env *environment) error {
	publisher, err := c.Reports.publisher(env)
	if err != nil {
		return err
	}
	parts := make([]selection.Part, len(c.Files))
	for i, name := range c.Files {
		parts[i].Name = name
		if parts[i].Report, err = report.ReadFile(name); err != nil {
			return fault.Usage(result.CodeBadReportFile, "%w", err)
		}
	}
	merged, err := selection.Merge(parts)
	if err != nil {
		return err
	}
	return publisher.publish(merged, gocmd.MainModules(ctx, env.dir))
}
