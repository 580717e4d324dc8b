package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/gomut/gomut/internal/tools/session"

	"github.com/alecthomas/kong"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/report/gate"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/sys/bytesize"
)

func flagGroups() []kong.Group {
	return []kong.Group{{Key: "select", Title: "Which mutants:"}, {Key: "judge", Title: "How to judge them:"}, {Key: "report", Title: "Reports and gates:"}}
}

// selectFlags say which mutants a command is about.
type selectFlags struct {
	Packages []string `arg:"" optional:"" help:"Package patterns, as for go test (default ./...), and any lines as FILE:LINE."`

	Operators    string               `group:"select" sep:"," placeholder:"LIST" help:"Names, 'default' or 'all'; -name takes one out."`
	Include      []string             `group:"select" sep:"none" placeholder:"GLOB" help:"Only files that match, from the module's root; ** spans directories. Repeatable."`
	Exclude      []string             `group:"select" sep:"none" placeholder:"GLOB" help:"No files that match. Repeatable."`
	Mutant       []string             `group:"select" placeholder:"ID" help:"Only this mutant. Repeatable."`
	Func         []string             `group:"select" placeholder:"NAME" help:"Only this function, such as Total or Cart.Total; * is a wildcard. Repeatable."`
	Diff         string               `group:"select" xor:"diff" placeholder:"REF" help:"Only lines changed since the merge base with REF."`
	DiffFile     string               `group:"select" xor:"diff" type:"path" placeholder:"FILE" help:"Only lines changed in a unified diff; - is stdin."`
	DiffTests    bool                 `group:"select" help:"With a diff: also the mutants that changed or removed tests reach."`
	Sample       selection.SampleSize `group:"select" placeholder:"N|N%" help:"A random sample."`
	Seed         uint64               `group:"select" placeholder:"N" help:"Draws another sample."`
	Shard        selection.Shard      `group:"select" placeholder:"K/N" help:"Part K of N, from 1."`
	CoverageFrom string               `group:"select" type:"path" placeholder:"FILE" help:"Take a cover profile's word for what never runs."`
	LoggingCalls []string             `group:"select" placeholder:"PATTERN" help:"More calls that only log, such as go.uber.org/zap.Logger.*; their mutants are ignored."`
}

// options returns the part of the flags that is fixed for an engine's whole life, such as the packages to load.
func (f *selectFlags) options(env *environment) engine.Options {
	patterns, _ := selection.SplitPlaces(f.Packages)
	o := engine.Options{
		Dir: env.dir, Patterns: patterns, TestFlags: env.testFlags, Version: version(),
		Operators: f.Operators, LoggingCalls: f.LoggingCalls,
	}
	// A mutant that is asked for by ID must be found even if its operator is off by default.
	if len(f.Mutant) > 0 {
		o.Operators = "all"
	}
	return o
}

// query returns the part of the flags that chooses among the loaded mutants.
func (f *selectFlags) query(env *environment) engine.Query {
	patterns, places := selection.SplitPlaces(f.Packages)
	return engine.Query{Stdin: env.stdin, Selection: selection.Options{
		Patterns: patterns, Include: f.Include, Exclude: f.Exclude, IDs: f.Mutant, Funcs: f.Func, Places: places,
		Diff: f.Diff, DiffFile: f.DiffFile, DiffTests: f.DiffTests, CoverageFrom: f.CoverageFrom, Sample: f.Sample, Seed: f.Seed, Shard: f.Shard,
	}}
}

type confirmFlags struct {
	Quick      bool `group:"judge" xor:"confirm" help:"Do not confirm survivors on the whole suite; for slow suites whose tests are independent."`
	WholeSuite bool `group:"judge" xor:"confirm" help:"Confirm every survivor on the whole suite, whatever the evidence."`
}

func (f *confirmFlags) apply(o *engine.Options) { o.Quick, o.WholeSuite = f.Quick, f.WholeSuite }

type judgeFlags struct {
	OwnTests     bool          `group:"judge" help:"Only the tests of a mutant's own package judge it."`
	TestPackages []string      `group:"judge" placeholder:"PATTERN" help:"The packages whose tests judge (default: the named ones). Repeatable."`
	Workers      int           `group:"judge" placeholder:"N" help:"The most test processes at a time (default: one for each core, and more while tests wait)."`
	Timeout      time.Duration `group:"judge" placeholder:"DUR" help:"Time limit of a mutant's first try (default: from the unmutated run)."`
	Memory       bytesize.Size `group:"judge" placeholder:"SIZE" help:"Memory limit of a mutant, such as 2GiB (default: from the unmutated run)."`
	TotalMemory  bytesize.Size `group:"judge" placeholder:"SIZE" help:"Memory for all test processes together (default: half of what is available)."`
	AllowWrite   []string      `group:"judge" type:"path" sep:"none" placeholder:"PATH" help:"A place outside the sandbox where tests, and so mutants, may write. Repeatable."`
	Progress     progress.Mode `group:"report" placeholder:"MODE" help:"On stderr: auto, fancy, plain, verbose or quiet."`
}

func (f *judgeFlags) Validate() error {
	if f.Workers < 0 || f.Timeout < 0 {
		return errors.New("--workers and --timeout cannot be negative")
	}
	return nil
}

func (f *judgeFlags) apply(o *engine.Options) {
	o.OwnTests, o.TestPatterns, o.Workers = f.OwnTests, f.TestPackages, f.Workers
	o.Timeout, o.Memory, o.TotalMemory, o.AllowWrite = f.Timeout, f.Memory.Bytes, f.TotalMemory.Bytes, f.AllowWrite
}

// withEngine opens an engine, calls use with it, and closes it. It shows the engine's progress until use returns.
func withEngine(env *environment, o engine.Options, mode progress.Mode, use func(*engine.Engine) error) error {
	reporter := progress.New(env.stderr, mode)
	defer reporter.Close()
	e, err := engine.Open(o, reporter.Listen)
	if err != nil {
		return err
	}
	return cmp.Or(use(e), e.Close())
}

// withSession is like withEngine, but opens a session: an engine together with the module's last run in the store.
func withSession(env *environment, o engine.Options, mode progress.Mode, use func(*session.Session, *progress.Reporter) error) error {
	reporter := progress.New(env.stderr, mode)
	defer reporter.Close()
	s, err := session.Open(env.dir, o, reporter.Listen)
	if err != nil {
		return err
	}
	return cmp.Or(use(s, reporter), s.Close())
}

type storeFlag struct {
	Store string `type:"path" placeholder:"PATH" help:"The result store (default: under the user's cache directory)."`
}

func (f *storeFlag) path() (string, error) {
	if f.Store != "" {
		return f.Store, nil
	}
	return store.DefaultPath()
}

// withStore opens the store, calls use with it and with the paths of the files that it consists of, and closes it.
func (f *storeFlag) withStore(use func(db *store.Store, files []string) error) error {
	path, err := f.path()
	if err != nil {
		return err
	}
	db, err := store.Open(path)
	if err != nil {
		return err
	}
	err = use(db, store.Files(path))
	return cmp.Or(err, db.Close())
}

type reportFlags struct {
	Report      []report.Target `group:"report" sep:"none" placeholder:"FORMAT[=PATH]" help:"One of ${formats} (default: text). Repeatable."`
	MaxFindings *int            `group:"report" placeholder:"N" help:"How many findings to show; 0 is all (default: 10 in a terminal, 7 on a pull request)."`
	FailUnder   *gate.Percent   `group:"report" placeholder:"PCT" help:"Exit 1 if the score is lower."`
	Baseline    string          `group:"report" type:"path" placeholder:"FILE" help:"Exit 1 if a mutant is undetected that FILE, from 'gomut baseline', does not accept."`
}
