// Package emi tests a toolchain with programs that are equivalent modulo inputs (EMI): a package, and a variant of it that
// lacks some statements which its tests never run. If those tests can tell the two apart, whatever built them is at fault.
// docs/emi.md describes it for users.
//
// A run first learns which statements never run and what the tests always do (learn.go). It then draws variants (package
// prune), and builds and tests each under every configuration (check.go). A difference that repeats (confirm.go) is reduced to
// the fewest deletions (reduce.go), and written out as a defect (defect.go).
//
// In this package a probe is a call that is inserted before a statement to record that the statement ran, or a binary that is
// built with such calls. It has nothing to do with package probe.
package emi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// Progress is told how far the run has come. Notice may be called from several goroutines at once.
type Progress interface {
	// Phase ends the current phase and begins the named one.
	Phase(name string)
	// Notice shows something that the user should know now.
	Notice(text string)
}

// Options say what to check. Relative paths start at Dir.
type Options struct {
	Dir       string // absolute
	Self      string // gomut's executable
	Patterns  []string
	TestFlags []string

	Variants       int // over all packages
	Seed           uint64
	Configurations []string // beside the default ones
	Out            string   // the directory for defects, made when the first is found
	ToolexecCache  string   // where to keep the private build cache for -toolexec; by default it lasts one run
	Workers        int      // zero means one for each core
	AllowWrite     []string
	Progress       Progress
}

// A session is what the subjects of one run share.
type session struct {
	builder     *build.Builder
	progress    Progress
	out         string
	notes       string         // the directory in which probes record the statements that ran
	scratchPath *regexp.Regexp // matches temporary paths, which vary between runs and so are masked in output

	remarksMu sync.Mutex
	remarks   []string
}

// note adds a remark to the report.
func (s *session) note(text string) {
	s.remarksMu.Lock()
	defer s.remarksMu.Unlock()
	if !slices.Contains(s.remarks, text) {
		s.remarks = append(s.remarks, text)
	}
}

// Run makes variants and checks them. Finding a defect does not make it return an error; see [Report.Err]. If an error comes
// after the first variant was begun, the report says what was done until then.
func Run(ctx context.Context, o Options) (report *Report, err error) {
	began := time.Now()
	if o.Variants < 1 || o.Workers < 0 {
		return nil, fault.Usage(result.CodeBadFlag, "--variants and --workers take a number above zero")
	}
	configurations, err := parseConfigurations(o.Configurations)
	if err != nil {
		return nil, err
	}
	box, err := sandbox.Open(o.Self)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, box.Close()) }()

	o.Progress.Phase("loading")
	s, err := newSession(ctx, o, box.Dir, configurations)
	if err != nil {
		return nil, err
	}
	subjects, err := s.subjects(ctx, configurations)
	if err != nil {
		return nil, err
	}
	pool, err := s.newPool(o, box)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, pool.Close()) }()

	o.Progress.Phase("learning which statements run")
	if err := trial.Each(ctx, pool, subjects, func(ctx context.Context, w *trial.Worker, s *subject) error { return s.findDead(ctx, w) }); err != nil {
		return nil, err
	}
	variants, err := draw(subjects, o.Variants, o.Seed)
	if err != nil {
		return nil, fmt.Errorf("making variants: %w", err)
	}
	if 0 < len(variants) && len(variants) < o.Variants {
		s.note(fmt.Sprintf("so few statements never run that gomut found only %d of the %d variants asked for", len(variants), o.Variants))
	}
	checking := time.Now()
	err = s.checkAll(ctx, pool, variants)
	report = s.report(subjects, configurations)
	report.Seed, report.Checking, report.Elapsed = o.Seed, time.Since(checking), time.Since(began)
	return report, err
}

func newSession(ctx context.Context, o Options, dir string, configurations []configuration) (*session, error) {
	g, err := gocmd.Find(ctx, o.Dir, o.TestFlags)
	if err != nil {
		return nil, err
	}
	if g.Flags.Has("cover") || g.Flags.Has("covermode") || g.Flags.Has("coverpkg") {
		return nil, fault.Usage(result.CodeBadTestFlag, "cannot honour -cover: deleting statements changes the coverage that tests print; leave it out")
	}
	p, err := project.Load(ctx, g, project.Options{Patterns: o.Patterns, TempDir: dir})
	if err != nil {
		return nil, err
	}
	if g.Flags.Toolexec != "" {
		// The go command's cache keys ignore -toolexec, so a shared cache would bypass the tool, and pass its work on to other builds.
		if g.Env["GOCACHEPROG"] != os.Getenv("GOCACHEPROG") {
			return nil, fault.Usage(result.CodeBadTestFlag, "-toolexec needs a private build cache, which GOCACHEPROG in %s rules out; set it in the environment instead", g.Env["GOENV"])
		}
		cache := fspath.From(o.Dir, cmp.Or(o.ToolexecCache, filepath.Join(dir, "cache")))
		for i := range configurations {
			configurations[i].Cache = cache
		}
	}
	s := &session{
		builder: &build.Builder{Project: p, Self: o.Self, Dir: dir}, progress: o.Progress,
		out: fspath.From(o.Dir, o.Out), notes: filepath.Join(dir, "probes"),
		scratchPath: regexp.MustCompile(regexp.QuoteMeta(dir) + `[^\s\x16]*`),
	}
	return s, os.Mkdir(s.notes, 0o777)
}

func (s *session) newPool(o Options, box *sandbox.Sandbox) (*trial.Pool, error) {
	p := s.builder.Project
	writable := []string{s.notes}
	for _, path := range o.AllowWrite {
		writable = append(writable, fspath.From(o.Dir, path))
	}
	return trial.NewPool(box, p, p.Suites, p.Go.Flags.Workers(o.Workers), writable)
}

func (s *session) checkAll(ctx context.Context, pool *trial.Pool, variants []variant) error {
	if len(variants) == 0 {
		return nil
	}
	s.progress.Phase("checking variants")
	const step = 50
	var done atomic.Int64
	return trial.Each(ctx, pool, variants, func(ctx context.Context, w *trial.Worker, v variant) error {
		if err := v.check(ctx, w); err != nil {
			return err
		}
		if n := done.Add(1); n%step == 0 {
			s.progress.Notice(fmt.Sprintf("%d of %d variants checked", n, len(variants)))
		}
		return nil
	})
}

func (s *session) report(subjects []*subject, configurations []configuration) *Report {
	r := &Report{Notes: slices.Sorted(slices.Values(s.remarks))}
	for _, c := range configurations {
		r.Configurations = append(r.Configurations, c.name)
	}
	for _, sub := range subjects {
		r.Packages = append(r.Packages, sub.figures)
		for _, tester := range sub.testers {
			r.Defects = append(r.Defects, tester.defects...)
		}
	}
	return r
}
