package judge_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/scratch"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

const ms = time.Millisecond

// sites names the mutants of the simulated package p, each in a function of its own. The last has no schema.
const sites = "abcz"

// source is the file of each site, whose patch puts its name for the blank.
const source = "package p\nfunc f() { _ = 0 }"

// sharedBlock spares each test the clearing of a new one.
var sharedBlock = sync.OnceValue(func() *wire.Block { return new(wire.Block) })

// A world simulates one suite, its builds and its workers, so that rare orders of events can be set up at will.
type world struct {
	name       string // of the suite's package, if not p
	startup    time.Duration
	main       func(*process) // TestMain, before the tests
	tests      []test
	sockets    bool
	workers    int
	allowsMore bool
	judge      judge.Judge
	// failure is what building a patch comes to.
	failure    error
	noSchemata bool
	inProgram  bool
	cover      string
	prepare    func() // runs before the probe

	// interrupt is called before each trial, whose error it may decide.
	interrupt func() error
	other     *world // runs the trials of its own suite

	t        *testing.T
	dir      string
	block    *wire.Block
	layout   *scratch.Layout
	suite    *probe.Suite
	pkg      *project.Package
	mutants  map[byte]*result.Mutant
	notices  []string
	log      []trial.Request
	profiled trial.Request // the run for a cover profile
	covered  []string      // the packages in it
	last     judge.Ruling
}

type test struct {
	name     string
	cost     time.Duration
	parallel bool
	body     func(*process)
}

// A process is one run of the simulated binary.
type process struct {
	trial.Request
	outcome *trial.Outcome
	number  int // from 1
	block   *wire.Block
	marks   []byte
	failure result.Reason
	skipped bool
	ran     []string // the tests before this one
}

// reach passes a site, and reports whether the mutant's value is computed there.
func (p *process) reach(site byte, infected bool) bool {
	if i := strings.IndexByte(sites, site); p.Probe && site != 'z' {
		p.marks = wiretest.Mark(p.block, p.marks, i, infected)
	}
	return infected && (p.Mutant == id(site) || p.Patch != nil && p.Patch.Text[21] == site)
}

func (p *process) mutated(site byte) bool { return p.reach(site, true) }

func (p *process) failIf(failed bool) { p.stopIf(failed, result.TestFailed) }

func (p *process) stopIf(stopped bool, reason result.Reason) {
	if stopped {
		p.failure = reason
	}
}

func (p *process) event(kind wire.Kind, name string) {
	if p.Trace {
		wiretest.Event(p.block, wire.MarksRecord, 0, string(p.marks))
		wiretest.Event(p.block, kind, int64(p.outcome.Wall), name)
	}
	p.marks = nil
}

func id(site byte) string { return "packagep-" + strings.Repeat(string(site), wire.SiteHashLen) }

func (w *world) Run(ctx context.Context, r trial.Request) (*trial.Outcome, error) {
	if r.Suite.Package != w.pkg {
		return w.other.Run(ctx, r)
	}
	if w.interrupt != nil {
		if err := w.interrupt(); err != nil {
			return nil, err
		}
	}
	w.log = append(w.log, r)
	if len(w.log) > 1000 {
		return nil, errors.New("endless trials")
	}
	w.block.Reset()
	w.block.Probe = true
	o := &trial.Outcome{Activated: r.Mutant != "", Inputs: trial.Inputs{}}
	o.Wall = cmp.Or(w.startup, ms)
	p := &process{Request: r, outcome: o, number: len(w.log), block: w.block}
	if r.Harness {
		w.block.Sites = uint32(len(sites) - 1)
		wiretest.Event(p.block, wire.PackageRecord, 0, "packagep"+id('a')[9:]+id('b')[9:]+id('c')[9:])
	}
	if len(r.Args) > 0 {
		w.profiled = r
		return o, os.WriteFile(strings.TrimPrefix(r.Args[0], "-test.coverprofile="), []byte(w.cover), 0o666)
	}
	if w.main != nil {
		if w.main(p); p.failure != "" {
			o.Failure = p.failure
			return o, nil
		}
	}
	tests := slices.DeleteFunc(slices.Clone(w.tests), func(t test) bool {
		return slices.Contains(r.Skip, t.name) || len(r.Plan) > 0 && !slices.Contains(r.Plan, t.name)
	})
	slices.SortStableFunc(tests, func(a, b test) int { return slices.Index(r.Plan, a.name) - slices.Index(r.Plan, b.name) })
	var paused []test
	for _, t := range tests {
		if o.Failure != "" && r.FailFast {
			break
		}
		o.Started++
		if p.event(wire.StartRecord, t.name); t.parallel {
			paused = append(paused, t)
		} else {
			p.run(t)
		}
	}
	for _, t := range paused {
		p.run(t)
	}
	if o.Ended = true; o.Failure == "" && o.Started < r.Expect.Started {
		o.Failure = result.Exit
	}
	return o, nil
}

func (p *process) run(t test) {
	p.failure, p.skipped = "", false
	p.outcome.Wall += t.cost
	t.body(p)
	p.ran = append(p.ran, t.name)
	if p.failure != "" {
		p.outcome.Failure, p.outcome.Failed = cmp.Or(p.outcome.Failure, p.failure), append(p.outcome.Failed, t.name)
	}
	if p.skipped {
		p.event(wire.SkipRecord, t.name)
	} else {
		p.event(wire.PassRecord, t.name)
	}
}

func (w *world) Block() *wire.Block      { return w.block }
func (w *world) File(name string) string { return filepath.Join(w.dir, name) }
func (w *world) Size() int               { return cmp.Or(w.workers, 2) }
func (w *world) AllowsMore() bool        { return w.allowsMore }
func (w *world) CodeIsInTemp() bool      { return true }

func (w *world) Do(ctx context.Context, jobs []trial.Job) error {
	for _, job := range jobs {
		if err := job(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) Plain(context.Context, *project.Suite) (string, error) { return w.File("binary"), nil }

func (w *world) Covered(_ context.Context, _ *project.Suite, packages []string) (string, error) {
	w.covered = packages
	return "covered", nil
}

func (w *world) Patch(_ context.Context, _ *project.Suite, patch project.Patch) (string, func(), error) {
	if patch.Package == nil {
		return "", nil, errors.New("the patch names no package")
	}
	if w.failure != nil {
		return "", nil, w.failure
	}
	return "patched", func() {}, nil
}

// probe sets the world up, and runs the real probe in it.
func (w *world) probe(t *testing.T) error {
	w.t, w.dir, w.block = t, t.TempDir(), sharedBlock()
	if w.mutants == nil {
		w.mutants = map[byte]*result.Mutant{}
	}
	w.pkg = &project.Package{Path: cmp.Or(w.name, "p"), Dir: w.dir, Module: project.Module{Path: "p", Dir: w.dir}}
	w.judge.Builder = w
	symbols := map[bool]string{true: "\x00net.socket\x00"}[w.sockets]
	files := map[string]string{"binary": symbols}
	var all []*result.Mutant
	for _, site := range []byte(sites) {
		name := string(site)
		files[name+".go"] = source
		if w.mutants[site] == nil {
			w.mutants[site] = &result.Mutant{ID: id(site), Module: "p", Package: "p", File: name + ".go", Function: name, Line: 2, Start: 21, End: 22, Original: "_", Replacement: name, Plain: result.Edit{Start: 21, End: 22}}
		}
		all = append(all, w.mutants[site])
	}
	for name, text := range files {
		if err := os.WriteFile(w.File(name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	suite := &project.Suite{Package: w.pkg, Links: map[string]*project.Package{"p": w.pkg, "net": {}}}
	binaries := map[*project.Suite]string{suite: w.File("binary")}
	if w.noSchemata {
		clear(binaries)
	}
	if w.layout = scratch.NewLayout(); w.prepare != nil {
		w.prepare()
	}
	prober := &probe.Prober{
		Project: &project.Project{Go: &gocmd.Go{Flags: gocmd.Flags{Timeout: time.Hour}}, Roots: result.Roots{"p": w.dir}},
		Builder: w, Pool: w, Layout: w.layout, Mutants: map[string][]*result.Mutant{"p": all}, EachAlone: w.judge.Quick,
		Notify: func(_ result.Code, notice string) { w.notices = append(w.notices, notice) },
	}
	suites, err := prober.Run(t.Context(), []*project.Suite{suite}, binaries)
	if err == nil {
		w.suite = suites[0]
	}
	return err
}

func (w *world) start(t *testing.T) *world {
	t.Helper()
	if err := w.probe(t); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) caseOf(site byte) judge.Case {
	c := judge.Case{Mutant: w.mutants[site], Package: w.pkg, Suites: []*probe.Suite{w.suite}, InProgram: w.inProgram}
	if w.other != nil {
		c.Suites = []*probe.Suite{w.other.suite, w.suite}
	}
	return c
}

// expect judges a mutant. Want is the verdict's label and tests; runs lists the trials that it took, in the form of trials.
func (w *world) expect(site byte, want string, runs ...string) {
	w.t.Helper()
	before := len(w.log)
	rule := w.judge.Rule
	if w.noSchemata {
		rule = w.judge.Rebuild
	}
	var err error
	w.last, err = rule(w.t.Context(), w, w.caseOf(site))
	r := w.last
	if got := strings.Join(strings.Fields(r.Label()+" "+r.KilledBy+" "+strings.Join(r.Tests, " ")), " "); got != want || err != nil {
		w.t.Errorf("%c: got %s (%s, %v), want %s", site, got, r.Note, err, want)
	}
	if (r.Status == result.Undecided) != (len(r.Note) > 20) && !r.Rebuilt || strings.Contains(r.Note, "%!") {
		w.t.Errorf("%c is %s, with the note %q", site, r.Status, r.Note)
	}
	if r.Status.Detected() != (slices.Contains(w.caseOf(site).Suites, r.Killer) && strings.HasPrefix(r.KilledBy, r.Killer.Path+".")) || !r.Status.Detected() && r.Killer != nil {
		w.t.Errorf("%c is %s, and its killer %v", site, r.Status, r.Killer)
	}
	if got := w.trials(before); len(runs) > 0 && got != runs[0] {
		w.t.Errorf("%c took %q, want %q", site, got, runs[0])
	}
}

// trials describes the log from an index on: the plan or "all", after "!" if a mutant was active, and how often in a row.
func (w *world) trials(from int) string {
	var words []string
	for i := from; i < len(w.log); {
		describe := func(r trial.Request) string {
			return map[bool]string{true: "!"}[r.Mutant != "" || r.Patch != nil] + cmp.Or(strings.Join(r.Plan, "+"), "all")
		}
		word, n := describe(w.log[i]), 0
		for ; i < len(w.log) && describe(w.log[i]) == word; i++ {
			n++
		}
		if n > 1 {
			word += fmt.Sprint("*", n)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// expectNotices checks that there is one notice for each text, in which it occurs.
func (w *world) expectNotices(texts ...string) {
	w.t.Helper()
	if !slices.EqualFunc(w.notices, texts, strings.Contains) {
		w.t.Errorf("got the notices %q, want %q", w.notices, texts)
	}
}
