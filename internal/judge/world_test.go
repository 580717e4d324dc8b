package judge_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/outline"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/selection/coverprofile"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

const ms = time.Millisecond

// sites names the mutants of the simulated package p, one letter each. Each lies in a function of that name. The mutant z has no
// schema.
const sites = "abcz"

// A world simulates one suite and its processes, so that rare orders of events can be set up at will. The real probe and the real
// rules run in it. A test fills in the first group of fields, calls start, and then calls expect for each mutant.
type world struct {
	name    string // of the suite's package, if not p
	startup time.Duration
	main    func(*process) // TestMain, before the tests
	tests   []test
	waits   bool // the tests sleep and do not compute
	shares  bool // they touch something outside their process
	workers int
	options judge.Options
	method  judge.Method
	// unbuildable is what comes of building a patch, if not a binary.
	unbuildable result.Verdict
	inProgram   bool
	cover       *coverprofile.Profile
	// bodies has the source text of some functions' bodies, by name, and more has any further declarations. Only the outline
	// reads them.
	bodies map[string]string
	more   string
	others []*world // further suites that judge the same mutants

	t          *testing.T
	mu         sync.Mutex
	suite      *judge.Suite
	notices    []result.Notice
	distrusted []string
	log        []probe.Task            // every trial that has run
	calm       []bool                  // for each entry of the log, whether the trial was calm
	last       judge.Decision          // the decision that expect saw last
	earlier    map[byte]*judge.Earlier // by site
}

type test struct {
	name     string
	cost     time.Duration
	parallel bool
	body     func(*process)
}

// A process is one run of the simulated binary.
type process struct {
	probe.Task
	outcome *trial.Outcome
	world   *world
	number  int // its place among the world's processes, from 1
	calm    bool
	block   *wire.Block
	marks   []byte
	failure result.Reason
	skipped bool
	// left is what the running test changes, as digests by name. It is nil if a snapshot cannot tell. leftBy keeps it for each
	// test.
	left    map[string]uint64
	leftBy  map[string]map[string]uint64
	running string
	ran     []string // the tests before this one
}

func id(site byte) string { return "packagep-" + strings.Repeat(string(site), wire.SiteHashLen) }

func mutant(site byte) *result.Mutant {
	name := string(site)
	return &result.Mutant{ID: id(site), Module: "p", Package: "p", File: name + ".go", Function: name, Line: 2, Start: 21, End: 22, Original: "_", Plain: result.Edit{Start: 21, End: 22}}
}

// reach simulates running a site, with values that infect it or not. It reports whether the mutant takes effect: it is infected,
// and is the one that this process runs.
func (p *process) reach(site byte, infected bool) bool {
	p.enter(string(site))
	if p.Probe && site != 'z' {
		p.marks = wiretest.Mark(p.block, p.marks, strings.IndexByte(sites, site), infected)
	}
	return infected && (p.Mutant == id(site) || p.Patch[id(site)] != nil)
}

// mutated infects a site, and reports whether this process runs that mutant.
func (p *process) mutated(site byte) bool { return p.reach(site, true) }
func (p *process) hasMutant() bool        { return p.Mutant != "" || p.Patch != nil }
func (p *process) failIf(failed bool)     { p.stopIf(failed, result.TestFailed) }

func (p *process) enter(function string) {
	p.outcome.Entered.Add(p.running, int32(slices.Index(p.world.functions(), function)))
}

// functions lists the functions of the package: one for each site, a helper that has no mutant, and the tests.
func (w *world) functions() []string {
	names := append(strings.Split(sites, ""), "helper")
	for _, t := range w.tests {
		names = append(names, t.name)
	}
	return names
}

func (w *world) outline() *outline.Outline {
	text := []byte("package p\nvar v, other int\n" + w.more + "\n")
	for _, name := range w.functions() {
		text = fmt.Appendf(text, "func %s() { %s }\n", name, w.bodies[name])
	}
	return outline.Join(map[string]string{}, []*outline.Package{outline.Parse(w.suite.Path, []outline.File{{Name: "p_test.go", Text: text}}, nil)})
}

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

func (p *process) run(t test) {
	p.failure, p.skipped, p.left = "", false, nil
	p.outcome.Wall += t.cost
	p.running = t.name
	p.enter(t.name)
	t.body(p)
	if p.left != nil {
		p.leftBy[t.name] = p.left
	}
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

// sharedBlock is the one block of memory for all simulated processes, as a new one would be slow to clear. Because of it, this
// package's tests must not run in parallel.
var sharedBlock = sync.OnceValue(func() *wire.Block { return new(wire.Block) })

func (w *world) Run(_ context.Context, task probe.Task) (*trial.Outcome, error) {
	return w.run(task, false)
}

func (w *world) run(task probe.Task, calm bool) (*trial.Outcome, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log, w.calm = append(w.log, task), append(w.calm, calm)
	if len(w.log) > 20_000 {
		return nil, errors.New("endless trials")
	}
	b := sharedBlock()
	b.Reset()
	b.Probe, b.Sites = true, uint32(len(sites)-1)
	wiretest.Event(b, wire.PackageRecord, 0, "packagep"+id('a')[9:]+id('b')[9:]+id('c')[9:])
	wiretest.Event(b, wire.FunctionsRecord, 0, w.suite.Path+"\n"+strings.Join(w.functions(), "\n"))
	o := &trial.Outcome{Worker: len(w.log) % w.Size(), Activated: task.Mutant != "", Inputs: trial.Inputs{}, Effects: trial.Effects{SharesState: w.shares}}
	o.Wall, o.Entered = cmp.Or(w.startup, ms), trial.Entered{}
	p := &process{world: w, Task: task, outcome: o, number: len(w.log), calm: calm, block: b, leftBy: map[string]map[string]uint64{}}
	w.runTests(p)
	if task.Leftovers {
		o.Leftovers = trial.KnownLeftovers(p.leftBy)
	}
	if !w.waits {
		o.CPU = o.Wall
	}
	if task.Probe {
		o.Recording = &trial.Recording{Events: slices.Clone(b.EventLog())}
		for _, cell := range b.UsedCells() {
			o.Recording.Marks = append(o.Recording.Marks, cell.Marks())
		}
	}
	return o, nil
}

func (w *world) runTests(p *process) {
	o := p.outcome
	if w.main != nil {
		w.main(p)
	}
	if p.failure != "" {
		o.Failure = p.failure
		return
	}
	tests := slices.DeleteFunc(slices.Clone(w.tests), func(t test) bool {
		isUnmatched := len(p.Args) > 0 && !regexp.MustCompile(strings.TrimPrefix(p.Args[0], "-test.run=")).MatchString(t.name)
		return isUnmatched || slices.Contains(p.Skip, t.name) || len(p.Plan) > 0 && !slices.Contains(p.Plan, t.name)
	})
	slices.SortStableFunc(tests, func(a, b test) int { return slices.Index(p.Plan, a.name) - slices.Index(p.Plan, b.name) })
	var paused []test
	for _, t := range tests {
		if o.Failure != "" && p.FailFast {
			break
		}
		o.Started++
		p.event(wire.StartRecord, t.name)
		if t.parallel {
			paused = append(paused, t)
		} else {
			p.run(t)
		}
		if p.failure != "" && p.failure != result.TestFailed && !p.FailFast {
			return // A crash ends the process.
		}
	}
	for _, t := range paused {
		p.run(t)
	}
	o.Ended = true
	if o.Failure == "" && o.Started < p.Expect.Started {
		o.Failure = result.Exit
	}
}

func (w *world) Size() int                                             { return cmp.Or(w.workers, 2) }
func (w *world) CodeIsInTemp() bool                                    { return true }
func (w *world) CanIsolate() bool                                      { return false }
func (w *world) MayShare(*project.Suite, string) bool                  { return w.shares }
func (w *world) Learn(*project.Suite, *trial.Outcome) bool             { return false }
func (w *world) Plain(context.Context, *project.Suite) (string, error) { return "plain", nil }

func (w *world) Cover(context.Context, probe.Task, []string) (*coverprofile.Profile, error) {
	return w.cover, nil
}

func (w *world) probe(s *judge.Suite, setup probe.Setup) (err error) {
	var mutants []*result.Mutant
	for _, site := range []byte(sites) {
		mutants = append(mutants, mutant(site))
	}
	prober := &probe.Prober{
		Runner: w, Sandbox: w, Mutants: map[string][]*result.Mutant{"p": mutants}, Roots: result.Roots{"p": setup.Suite.Dir},
		Limits: trial.Limits{Clock: time.Hour}, EachAlone: w.options.Quick || w.options.AllKillers,
	}
	if s.Profile, err = prober.Probe(w.t.Context(), probe.Options{Setup: setup, Pending: len(sites)}); err == nil {
		s.Trust, s.Code = judge.NewTrust(s.Profile, w.Size()), w.outline()
		s.Sharing = judge.NewSharing(s.Profile, s.Code)
		w.note(s.Trust.Start())
	}
	return err
}

func (w *world) note(change judge.Change) {
	w.notices, w.distrusted = append(w.notices, change.Notices...), append(w.distrusted, change.Distrusted...)
}

// open sets the world up, and probes its suite.
func (w *world) open(t *testing.T, dir string) error {
	w.t = t
	pkg := &project.Package{Path: cmp.Or(w.name, "p"), Dir: dir, Module: project.Module{Path: "p", Dir: dir}}
	w.suite = &judge.Suite{Suite: &project.Suite{Package: pkg, Links: map[string]*project.Package{"p": pkg}}}
	setup := probe.Setup{Suite: w.suite.Suite, Binary: "schemata"}
	if w.method == judge.ByRebuild {
		setup.Binary = ""
	}
	return w.probe(w.suite, setup)
}

func (w *world) start(t *testing.T) *world {
	t.Helper()
	if err := w.open(t, "/m"); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) caseOf(site byte) *judge.Case {
	c := &judge.Case{Mutant: mutant(site), Method: w.method, InProgram: w.inProgram, Builds: map[*judge.Suite]judge.Build{}}
	c.Earlier = w.earlier[site]
	for _, other := range append(slices.Clone(w.others), w) {
		c.Suites = append(c.Suites, other.suite)
	}
	return c
}

// decide does for one case what the engine does, one step at a time.
func (w *world) decide(c *judge.Case) judge.Decision {
	w.t.Helper()
	record := func(t judge.Trial) judge.Record {
		runner := w
		for _, other := range w.others {
			if other.suite.Suite == t.Suite.Suite {
				runner = other
			}
		}
		outcome, err := runner.run(probe.Task{Request: t.Request, Access: t.Access}, t.Calm)
		if err != nil {
			w.t.Fatal(err, w.trials(len(w.log)-10))
		}
		return judge.Record{Trial: t, Outcome: outcome}
	}
	for {
		switch step := judge.Next(w.options, c).(type) {
		case judge.Decision:
			return step
		case judge.Trial:
			failedThere := func(r judge.Record) bool { return !r.Outcome.Passed() && r.Outcome.Worker == *step.Worker }
			if step.Purpose == judge.Unmutated && (step.Worker == nil || !slices.ContainsFunc(c.History, failedThere)) {
				w.t.Error("shared state is not checked on the worker on which the tests failed")
			}
			r := record(step)
			c.History = append(c.History, r)
			step.Suite.Odds.Learn(c.Mutant, r)
			w.note(step.Suite.Trust.LearnFromTrial(r))
		case judge.Check:
			for range step.Times {
				w.note(step.Suite.Trust.LearnFromCheck(record(step.Trial)))
			}
		case judge.NeedPlain:
			setup := step.Suite.Trust.Setup()
			setup.Binary, step.Suite.Plain = "", &judge.Suite{Suite: step.Suite.Suite}
			if err := w.probe(step.Suite.Plain, setup); err != nil {
				w.t.Fatal(err)
			}
			step.Suite.Plain.Trust.Adopt(*step.Suite.Trust.ExperienceForPlain())
		case judge.NeedBuild:
			c.Builds[step.Suite] = judge.Build{Binary: "patched", Patch: map[string][]byte{c.Mutant.ID: {}}}
			if w.unbuildable.Status != "" {
				c.Builds[step.Suite] = judge.Build{Failure: w.unbuildable}
			}
		default:
			w.t.Fatalf("unexpected step %T", step)
		}
	}
}

// expect judges a mutant, and checks the verdict. Want is its label followed by its killer or its closest tests, such as
// "killed/test-failed p.TestA". Runs, if given, is the trials that it must take, as [world.trials] writes them.
func (w *world) expect(site byte, want string, runs ...string) {
	w.t.Helper()
	before, c := len(w.log), w.caseOf(site)
	d := w.decide(c)
	w.last = d
	if got := strings.Join(strings.Fields(d.Label()+" "+d.KilledBy+" "+strings.Join(d.Tests, " ")), " "); got != want {
		w.t.Errorf("%c: got %s (%s) after %s, want %s", site, got, d.Note, w.trials(before), want)
	}
	if (d.Status == result.Undecided) != (len(d.Note) > 20) && !d.Rebuilt || strings.Contains(d.Note, "%!") {
		w.t.Errorf("%c is %s, with the note %q", site, d.Status, d.Note)
	}
	if d.Status.Detected() != slices.Contains(c.Suites, d.Killer) {
		w.t.Errorf("%c is %s, and its killer %v", site, d.Status, d.Killer)
	}
	if got := w.trials(before); len(runs) > 0 && got != runs[0] {
		w.t.Errorf("%c took %q, want %q", site, got, runs[0])
	}
}

// trials describes the log from an index on, with a word for each trial. The word is the plan's tests joined by "+", or "all" for
// the whole suite. It starts with "!" if a mutant was active, and ends in "*n" if the trial ran n times in a row. So "!TestA
// TestA*3" is one run of TestA with a mutant, and then three without.
func (w *world) trials(from int) string {
	describe := func(r probe.Task) string {
		plan := cmp.Or(strings.Join(r.Plan, "+"), strings.Trim(strings.TrimPrefix(strings.Join(r.Args, ""), "-test.run="), "^$"), "all")
		if r.Mutant != "" || r.Patch != nil {
			return "!" + plan
		}
		return plan
	}
	var words []string
	for i := from; i < len(w.log); {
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

func (w *world) expectNotices(codes ...result.Code) {
	w.t.Helper()
	if !slices.EqualFunc(w.notices, codes, func(n result.Notice, code result.Code) bool { return n.Code == code }) {
		w.t.Errorf("got the notices %q, want %q", w.notices, codes)
	}
}

// idle is the body of a test that reaches no site.
func idle(*process) {}

// checks returns the body of a test that infects a site, and fails with its mutant.
func checks(site byte) func(*process) { return func(p *process) { p.failIf(p.mutated(site)) } }

// runs returns the body of a test that infects a site, and passes all the same.
func runs(site byte) func(*process) { return func(p *process) { p.mutated(site) } }

// slow returns a test that makes its suite slow enough for the rules to choose single tests before they run all of it.
func slow() test { return test{name: "TestSlow", cost: 50 * ms, body: clean(idle)} }
