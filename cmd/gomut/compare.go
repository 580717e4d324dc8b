package main

import (
	"cmp"
	"context"
	"os"

	"github.com/gomut/gomut/internal/tools/compare"
)

type compareCmd struct {
	Packages []string     `arg:"" optional:"" help:"The target (default ./...)."`
	Manifest string       `type:"path" placeholder:"FILE" help:"A TOML file that lists subjects and tools."`
	Mode     compare.Mode `placeholder:"MODE" help:"What target each tool is given: manifest (default), package-root or diagnostic."`
	Workers  int          `placeholder:"N" help:"For every tool (default: all cores)."`
	Out      string       `type:"path" placeholder:"DIR" help:"Write compare.json and compare.md there."`
	JSON     bool         `config:"-" help:"Print JSON, not Markdown."`
}

func (*compareCmd) Help() string {
	return `Examples:

  gomut compare ./...
  gomut compare --manifest tools.toml --out results`
}

func (c *compareCmd) Run(ctx context.Context, env *environment) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	rows, err := compare.Run(ctx, compare.Options{
		Dir: env.dir, Patterns: c.Packages, Manifest: c.Manifest, Mode: c.Mode, Workers: c.Workers,
		Gomut: self, OutDir: c.Out, Progress: env.stderr,
	})
	switch {
	case rows == nil:
		return err
	case c.JSON:
		return cmp.Or(err, rows.WriteJSON(env.stdout))
	}
	return cmp.Or(err, rows.WriteMarkdown(env.stdout))
}
