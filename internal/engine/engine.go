// Package engine takes mutants through the stages of a run: select, recall, build, probe, judge, store.
//
// The rules are elsewhere: package probe says what to learn of a suite, and package judge what to try next with a mutant.
// The engine turns what they ask for into actions of one scheduler, and tells its listeners what comes of it.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// Options say which code an Engine works on, and how it runs the tests.
type Options struct {
	Dir          string   // absolute
	Patterns     []string // the packages to mutate
	TestPatterns []string // --test-packages
	TestFlags    []string // the flags for go test
	OwnTests     bool     // --own-tests
	Operators    string
	LoggingCalls []string

	Method      judge.Method
	Quick       bool
	WholeSuite  bool
	AllKillers  bool
	Workers     int
	Timeout     time.Duration
	Memory      uint64 // the limit for one mutant, in bytes
	TotalMemory uint64 // the limit for all trials together, in bytes
	AllowWrite  []string

	// Store is nil if nothing is to be kept.
	Store   *store.Store
	Outputs []string // the files of the reports and the store, on which no verdict depends
	Version string   // gomut's

	files map[string][]byte // texts to use in place of the user's files, by absolute path; see changedtests.go
}

// A Query asks an Engine about some of its mutants.
type Query struct {
	Selection   selection.Options
	Stdin       io.Reader // read if the selection takes its diff from standard input
	Fresh       bool      // reuse nothing from the store
	Equivalence bool
	// CheckIgnored tries every mutant that an ignore comment hides. Otherwise only those that a comment names by ID are tried.
	CheckIgnored bool
	// KeepKillers lets a reused verdict name all its killers, if it was stored with them.
	KeepKillers bool
	MaxTime     time.Duration
}

// An Engine answers queries about one project, one at a time. It keeps what it has analysed, built and learnt,
// so that a later query redoes only what is new to it.
type Engine struct {
	options Options
	events  *stream
	self    string                 // gomut's executable
	buildID func() (string, error) // a hash of that executable
	box     *sandbox.Sandbox       // holds the binaries

	code       *loadedCode // nil until the first query
	hasChanged bool        // files have changed since code was loaded
	ahead      *headStart  // the current query's head start, until a pass takes it

	// These are kept when files change. Each entry holds a hash of the code that it was made from, which shows whether it still
	// holds.
	analyses map[string]analysis // by import path
	binaries map[string]binary   // by the import path of their suite
}

// Open returns an Engine, which the caller must Close. The listener hears the events of all its queries, one at a time.
func Open(o Options, listener Listener) (*Engine, error) {
	e := &Engine{
		options: o, events: &stream{listeners: []Listener{listener}}, buildID: sync.OnceValues(wrapflag.ThisBuild),
		analyses: map[string]analysis{}, binaries: map[string]binary{},
	}
	go e.buildID() //nolint:errcheck // This only starts the hashing early. A later call gets the results.
	var err error
	if e.self, err = os.Executable(); err != nil {
		return nil, fmt.Errorf("finding gomut's own executable: %w", err)
	}
	if e.box, err = sandbox.Open(e.self); err != nil {
		return nil, err
	}
	return e, nil
}

// Close removes the engine's temporary files.
func (e *Engine) Close() error { return e.box.Close() }

// Changed tells the engine that files have changed. The next query finds out which, by their contents.
func (e *Engine) Changed() { e.hasChanged = true }

// Roots returns the directories of the modules that the last query was about.
func (e *Engine) Roots() result.Roots { return e.code.project.Roots }

// Dirs returns the roots of all the modules that the last query rested on and that the user may edit.
func (e *Engine) Dirs() []string {
	if e.code == nil {
		return nil
	}
	return e.code.project.Dirs()
}

// Workers returns how many processes may compute at once.
func (e *Engine) Workers() int { return e.code.project.Go.Flags.Workers(e.options.Workers) }

// Builder returns the builder for the code that the last query was about. What it builds lasts as long as the engine.
func (e *Engine) Builder() *build.Builder { return e.code.builder }

// List returns the mutants that a query selects. Only those that need no judging, such as the ignored ones, have a verdict.
func (e *Engine) List(ctx context.Context, q Query) (*result.Report, error) {
	selected, generated, err := e.selectMutants(ctx, q, false)
	if err != nil {
		return nil, err
	}
	return &result.Report{Schema: result.Schema, Version: e.options.Version, GeneratedFiles: generated, Mutants: selected.Mutants}, nil
}

// Judge gives verdicts to some mutants from [Engine.List], by a given method and without the store.
// If it is interrupted, the mutants that it had not finished have none.
func (e *Engine) Judge(ctx context.Context, mutants []result.Mutant, method judge.Method) error {
	if e.code == nil || e.hasChanged {
		return errors.New("the mutants were listed before the code changed")
	}
	sheet := newVerdicts(mutants)
	sheet.clear()
	if err := e.checkHasTests(sheet); err != nil {
		return err
	}
	defer e.events.subscribe(sheet.listen)()
	return e.judgeAll(ctx, sheet, passOptions{method: method})
}
