// Package run takes mutants through the stages: select, recall, build, probe, judge, store.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/pattern"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/store/reuse"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/schemata"
)

// Options say which mutants to judge, and how.
type Options struct {
	Dir          string // absolute
	Patterns     []string
	TestPatterns []string
	TestFlags    []string
	OwnTests     bool
	Operators    string
	LoggingCalls []string
	Selection    selection.Options
	Stdin        io.Reader // for a diff

	Rebuild     bool // every mutant, without schemata
	Quick       bool
	Equivalence bool
	MaxTime     time.Duration
	Workers     int
	Timeout     time.Duration
	Memory      uint64
	AllowWrite  []string

	ListOnly bool // judge nothing
	Fresh    bool
	Outputs  []string // the reports and the store
	Version  string   // gomut's
}

// A Session is a project with its selected mutants.
type Session struct {
	Project *project.Project

	options   Options
	progress  *progress.Reporter
	began     time.Time
	self      string
	buildID   func() (string, error)
	sandbox   *sandbox.Sandbox
	cache     *reuse.Cache
	selection *selection.Selection
	generated int

	mu      sync.Mutex
	notices []result.Notice
}

// Open loads the project and selects its mutants. The caller must Close the session.
func Open(ctx context.Context, o Options, reporter *progress.Reporter) (*Session, error) {
	s := &Session{options: o, progress: reporter, began: time.Now(), buildID: sync.OnceValues(wrapflag.ThisBuild)}
	go s.buildID() //nolint:errcheck // a later call gets the same results
	var err error
	if s.self, err = os.Executable(); err != nil {
		return nil, fmt.Errorf("finding gomut's own executable: %w", err)
	}
	if s.sandbox, err = sandbox.Open(s.self); err != nil {
		return nil, err
	}
	if err := s.load(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close removes the session's temporary files.
func (s *Session) Close() error { return s.sandbox.Close() }

func (s *Session) load(ctx context.Context) error {
	o := s.options
	operators, err := schemata.ParseOperators(o.Operators)
	if err != nil {
		return fault.Usage(result.CodeBadFlag, "--operators: %w", err)
	}
	s.progress.Phase("load")
	g, err := gocmd.Find(ctx, o.Dir, o.TestFlags)
	if err != nil {
		return err
	}
	if g.Flags.Toolexec != "" {
		return fault.Usage(result.CodeBadTestFlag, "cannot honour -toolexec: gomut is itself the -toolexec program of its builds; leave it out, also of GOFLAGS")
	}
	if s.Project, err = project.Load(ctx, g, project.Options{Patterns: o.Patterns, TestPatterns: o.TestPatterns, TempDir: s.sandbox.Dir}); err != nil {
		return err
	}
	s.progress.Locate(s.Project.Roots, o.Dir)
	selector, err := selection.New(ctx, o.Selection, o.Dir, o.Stdin)
	if err != nil {
		return err
	}
	mutants, generated, err := s.Project.Mutants(ctx, s.wantedPackages(selector), operators, o.LoggingCalls)
	if err != nil {
		return err
	}
	buildID, err := s.buildID()
	if err != nil {
		return err
	}
	settings := []string{fmt.Sprint(o.Rebuild, o.Timeout, o.Memory, o.AllowWrite)}
	s.cache = reuse.New(s.Project, reuse.Options{Settings: append(settings, buildID), Quick: o.Quick, Outputs: o.Outputs, Began: s.began})
	var fingerprint string
	if o.Selection.Shard != (selection.Shard{}) {
		// Each machine may have built gomut for itself, so its version must do.
		shared := reuse.New(s.Project, reuse.Options{Settings: append(settings, o.Version, fmt.Sprint(o.Quick, o.OwnTests, o.Equivalence)), Began: s.began})
		fingerprint = shared.Fingerprint()
	}
	s.generated = generated
	if s.selection, err = selector.Select(mutants, s.Project.Roots, fingerprint); err != nil {
		return err
	}
	for _, notice := range s.selection.Notices {
		s.notify(notice.Code, notice.Text)
	}
	return nil
}

// wantedPackages leaves out those that cannot hold a selected mutant, which then need not even be parsed.
func (s *Session) wantedPackages(selector *selection.Selector) (wanted []*project.Package) {
	ids := s.options.Selection.IDs
	for _, pkg := range s.Project.Packages {
		prefix := schemata.IDPrefix(pkg.Path)
		switch {
		case pkg.Standard && pattern.IsRuntime(pkg.Path):
			s.notify(result.CodeRuntimePackage, pkg.Path+" is part of the Go runtime, which cannot be mutated")
		case len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, prefix) }):
		case slices.ContainsFunc(pkg.GoFiles, func(file string) bool { return selector.WantsFile(pkg.Module.Dir, pkg.Rel(file)) }):
			wanted = append(wanted, pkg)
		}
	}
	return wanted
}

// List returns the selected mutants, without verdicts.
func (s *Session) List() *result.Report {
	mutants := slices.Clone(s.selection.Mutants)
	for i := range mutants {
		mutants[i].Verdict = result.Verdict{}
	}
	return &result.Report{Schema: result.Schema, Version: s.options.Version, GeneratedFiles: s.generated, Mutants: mutants}
}

// notify tells the user something, now and in the report, but only once.
func (s *Session) notify(code result.Code, text string) {
	notice := result.Notice{Code: code, Text: text}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.notices, notice) {
		s.notices = append(s.notices, notice)
		s.progress.Notice(notice.String())
	}
}

func (s *Session) workers() int { return s.Project.Go.Flags.Workers(s.options.Workers) }
