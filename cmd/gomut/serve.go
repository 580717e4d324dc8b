package main

import (
	"context"
	"errors"

	"github.com/gomut/gomut/internal/cli/lsp"
	"github.com/gomut/gomut/internal/cli/mcp"
	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/cli/watch"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/tools/session"
)

// serverFlags are the flags of watch, lsp and mcp, the commands that keep one engine open for many requests.
type serverFlags struct {
	Select  selectFlags  `embed:""`
	Confirm confirmFlags `embed:""`
	Judge   judgeFlags   `embed:""`
	Store   storeFlag    `embed:""`
}

func (f *serverFlags) Validate() error {
	if f.Select.DiffFile == "-" {
		return errors.New("--diff-file - can be read only once; name a file, or use --diff")
	}
	return nil
}

// A server holds what watch, lsp and mcp each need in order to run.
type server struct {
	session  *session.Session
	query    engine.Query
	reporter *progress.Reporter
	outputs  []string // the store's files, whose changes are not the user's saves
}

func (f *serverFlags) serve(env *environment, mode progress.Mode, serve func(server) error) error {
	return f.Store.withStore(func(db *store.Store, files []string) error {
		o := f.Select.options(env)
		f.Confirm.apply(&o)
		f.Judge.apply(&o)
		o.Store, o.Outputs = db, files
		return withSession(env, o, mode, func(s *session.Session, reporter *progress.Reporter) error {
			return serve(server{s, f.Select.query(env), reporter, files})
		})
	})
}

type watchCmd struct {
	Server serverFlags `embed:""`
}

func (*watchCmd) Help() string {
	return `It reports once, and then says after each save what has changed. A build error or a failing test does not end it.

Examples:

  gomut watch ./cart
  gomut watch --func Cart.Total`
}

func (c *watchCmd) Run(ctx context.Context, env *environment) error {
	return c.Server.serve(env, c.Server.Judge.Progress, func(s server) error {
		return watch.Watch{Session: s.session, Query: s.query, Ignored: s.outputs, Stdout: env.stdout, EndProgress: s.reporter.Close}.Run(ctx)
	})
}

type lspCmd struct {
	OnSave bool        `help:"Judge after each save. Without it, no test runs until you ask."`
	Stdio  bool        `hidden:"" config:"-" help:"Some editors pass this, and it is the only way that gomut speaks."`
	Server serverFlags `embed:""`
}

func (*lspCmd) Help() string {
	return `An editor starts it in the module's root, beside gopls.

Examples:

  gomut lsp
  gomut lsp --on-save -- -short`
}

func (c *lspCmd) Run(ctx context.Context, env *environment) error {
	return c.Server.serve(env, progress.Quiet, func(s server) error {
		return lsp.Serve(ctx, s.session, lsp.Options{Query: s.query, OnSave: c.OnSave, Version: version()}, env.stdin, env.stdout)
	})
}

type mcpCmd struct {
	Server serverFlags `embed:""`
}

func (*mcpCmd) Help() string {
	return `Its tools are run, list_findings, show, suggest and try.

Examples:

  gomut mcp
  gomut -C path/to/module mcp -- -short`
}

func (c *mcpCmd) Run(ctx context.Context, env *environment) error {
	return c.Server.serve(env, progress.Quiet, func(s server) error {
		return mcp.Serve(ctx, s.session, s.query, version(), env.stdin, env.stdout)
	})
}
