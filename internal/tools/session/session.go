// Package session pairs an engine with the last run of its module: the report that the store keeps, which commands such as
// 'gomut report' and 'gomut suggest' start from. The commands and the servers are thin shells over it.
package session

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection/diff"
	"github.com/gomut/gomut/internal/store"
)

// A Session answers one request at a time, each about the files as they are then. It is safe for concurrent use.
// All that it learns is in the store, so other processes may work on the same module meanwhile.
type Session struct {
	dir  string
	db   *store.Store
	home store.Home

	mu     sync.Mutex // guards engine
	engine *engine.Engine
}

// Open returns a session for a user whose working directory is dir. The caller must Close it. The options must have a store,
// unless only [Session.Try] will be called.
func Open(dir string, o engine.Options, listener engine.Listener) (*Session, error) {
	e, err := engine.Open(o, listener)
	if err != nil {
		return nil, err
	}
	return &Session{dir: dir, db: o.Store, home: store.HomeOf(dir), engine: e}, nil
}

// Close waits for the current request, and removes the temporary files.
func (s *Session) Close() error {
	defer s.begin()()
	return s.engine.Close()
}

// begin waits until no other request is under way, and tells the engine that files may have changed since the last one. The
// caller must call end when its request is done.
func (s *Session) begin() (end func()) {
	s.mu.Lock()
	s.engine.Changed()
	return s.mu.Unlock
}

// Dir returns the user's working directory.
func (s *Session) Dir() string { return s.dir }

// Dirs returns the roots of the modules whose files the last request depended on.
func (s *Session) Dirs() []string {
	defer s.begin()()
	return append(s.engine.Dirs(), s.home.Dir)
}

// Last returns the last run, whichever process made it. It does not wait for the current request.
func (s *Session) Last() (*store.Run, error) { return LastRun(s.db, s.dir) }

// LastRun returns the last run in the module around dir, or an error if there has been none.
func LastRun(db *store.Store, dir string) (*store.Run, error) {
	last, err := db.LastRun(store.HomeOf(dir))
	if err == nil && last == nil {
		return nil, fault.Usage(result.CodeNoLastRun, "the store has no run for this module; do 'gomut run' first, or name that run's --store")
	}
	return last, err
}

// Writer returns a writer for the reports of a run, which shows paths as seen from the user's directory.
func (s *Session) Writer(run *store.Run, stdout io.Writer) report.Writer {
	return report.Writer{Roots: run.Scope.Roots, Dir: s.dir, Stdout: stdout}
}

// Run judges the mutants of a query. If the query names particular mutants, functions or lines, their verdicts are merged into
// the last run, as by [Session.Update]. Any other query replaces the last run. If there is a report in spite of an error, as
// after an interrupt, Run returns both.
func (s *Session) Run(ctx context.Context, q engine.Query) (*store.Run, error) {
	if q.Selection.NamesCode() || len(q.Selection.IDs) > 0 {
		return s.Update(ctx, q)
	}
	defer s.begin()()
	return s.replace(ctx, q)
}

func (s *Session) replace(ctx context.Context, q engine.Query) (*store.Run, error) {
	run, err := s.judge(ctx, q)
	if run == nil {
		return nil, err
	}
	return run, cmp.Or(err, s.db.ReplaceRun(s.home, run))
}

func (s *Session) judge(ctx context.Context, q engine.Query) (*store.Run, error) {
	rep, err := s.engine.Run(ctx, q)
	if rep == nil {
		return nil, err
	}
	return &store.Run{Scope: s.engine.Scope(q), Report: rep}, err
}

// Try judges a unified diff as if it were a mutant. Source is the name by which error messages refer to the diff.
func (s *Session) Try(ctx context.Context, patch io.Reader, source string) (result.Verdict, error) {
	defer s.begin()()
	files, err := diff.Apply(patch, source, s.dir)
	if err != nil {
		return result.Verdict{}, err
	}
	verdict, err := s.engine.Try(ctx, files)
	if err == nil && verdict.Status == result.NotViable {
		err = fault.Usage(result.CodeBadDiff, "the patch in %s does not compile:\n%s", source, verdict.Output)
	}
	return verdict, err
}
