package probe

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

// The tests of package judge take the probe through failing and flaky suites. These check what it makes of passing runs.

const ms = time.Millisecond

func id(site byte) string { return "packages-" + strings.Repeat(string(site), wire.SiteHashLen) }

// A script writes a recording as the harness would. Its sites are named by the letters a to f. In a string of sites, a small
// letter reaches its site, and a capital letter infects it.
type script struct {
	block *wire.Block
	now   time.Duration
	steps uint64
	marks []byte
}

var (
	blockLock   sync.Mutex
	sharedBlock = sync.OnceValue(func() *wire.Block { return new(wire.Block) })
)

func record(write func(*script)) *trial.Outcome {
	blockLock.Lock()
	defer blockLock.Unlock()
	s, table := &script{block: sharedBlock()}, "packages"
	s.block.Reset()
	s.block.Probe, s.block.Sites = true, 6
	for _, site := range []byte("abcdef") {
		table += id(site)[wire.PackageHashLen+1:]
	}
	wiretest.Event(s.block, wire.PackageRecord, 0, table)
	write(s)
	o := &trial.Outcome{Recording: &trial.Recording{Events: slices.Clone(s.block.EventLog()), Steps: s.steps}}
	o.Wall, o.CPU, o.Ended = s.now, s.now/2, true
	for _, cell := range s.block.UsedCells() {
		o.Recording.Marks = append(o.Recording.Marks, cell.Marks())
	}
	return o
}

func (s *script) run(wall time.Duration, sites string) {
	s.now, s.steps = s.now+wall, s.steps+uint64(len(sites))
	for _, site := range []byte(sites) {
		s.marks = wiretest.Mark(s.block, s.marks, int((site|0x20)-'a'), site < 'a')
	}
}

func (s *script) event(kind wire.Kind, name string) {
	wiretest.Event(s.block, wire.MarksRecord, int64(s.steps), string(s.marks))
	wiretest.Event(s.block, kind, int64(s.now), name)
	s.marks = nil
}

func (s *script) test(name string, wall time.Duration, sites string) {
	s.event(wire.StartRecord, name)
	s.run(wall, sites)
	s.event(wire.PassRecord, name)
}

// A lab is a fake Runner and Sandbox with two workers. It gets the outcome of each trial from answer, and logs the trial in
// tasks.
type lab struct {
	Runner
	mayShare bool
	isIdle   bool // it has processors for optional work
	answer   func(Task) *trial.Outcome
	mu       sync.Mutex
	tasks    []Task
}

func (l *lab) Run(ctx context.Context, task Task) (*trial.Outcome, error) {
	if task.Optional && !l.isIdle {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	l.mu.Lock()
	l.tasks = append(l.tasks, task)
	l.mu.Unlock()
	if task.Started != nil {
		task.Started()
	}
	return l.answer(task), nil
}

func (*lab) Size() int                                 { return 2 }
func (*lab) CodeIsInTemp() bool                        { return false }
func (*lab) CanIsolate() bool                          { return true }
func (l *lab) MayShare(*project.Suite, string) bool    { return l.mayShare }
func (*lab) Learn(*project.Suite, *trial.Outcome) bool { return false }

// probe profiles a suite whose mutants a and f share a function. The mutant g has no schema.
func (l *lab) probe(t *testing.T, options Options, testFiles ...string) *Profile {
	t.Helper()
	var mutants []*result.Mutant
	for _, site := range []byte("abcdefg") {
		mutants = append(mutants, &result.Mutant{ID: id(site), Package: "p", Function: strings.Replace(string(site), "f", "a", 1)})
	}
	pkg := &project.Package{Path: "p", GoFiles: testFiles}
	options.Setup.Suite, options.Setup.Binary = &project.Suite{Package: pkg, Links: map[string]*project.Package{"p": pkg}}, "binary"
	p, err := (&Prober{Runner: l, Sandbox: l, Mutants: map[string][]*result.Mutant{"p": mutants}}).Probe(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func always(write func(*script)) *lab {
	return &lab{answer: func(Task) *trial.Outcome { return record(write) }}
}

// describe prints a site's marks, its infecting tests, its closest tests, and whether it is unattributed.
func (p *Profile) describe(site byte) string {
	s := p.Sites[id(site)]
	var units []string
	for _, unit := range s.Infecting {
		units = append(units, p.Tests[unit].Name)
	}
	return fmt.Sprint(s.Marks, units, p.Closest(s), s.Unattributed)
}

func TestMarksAndCostsGoToTheirTests(t *testing.T) {
	p := always(func(s *script) {
		s.run(5*ms, "A")
		s.event(wire.StartRecord, "TestPaused")
		s.event(wire.StartRecord, "TestTable")
		s.run(ms, "bc")
		s.run(200*ms, "B")
		s.event(wire.PassRecord, "TestTable")
		s.event(wire.StartRecord, "TestCheap")
		s.run(ms, "Bcf")
		s.event(wire.SkipRecord, "TestCheap")
		s.test("TestLast", 2*ms, "D")
		s.event(wire.PassRecord, "TestPaused")
		s.run(ms, "E")
	}).probe(t, Options{})
	var tests []string
	for _, test := range p.Tests {
		tests = append(tests, fmt.Sprint(test.Name, test.Cost, test.End, test.Parallel))
	}
	want := []string{
		"TestPaused{0s 0} 204ms true", "TestTable{201ms 3} 201ms false", "TestCheap{1ms 3} 202ms false", "TestLast{2ms 1} 204ms true",
	}
	if !slices.Equal(tests, want) || p.Startup != (Cost{6 * ms, 1}) || p.Whole != (Cost{210 * ms, 9}) || p.Busy() != 0.5 {
		t.Errorf("got %q, start-up %v, whole %v", tests, p.Startup, p.Whole)
	}
	for site, want := range map[byte]string{
		'a': "3 [] [] true", 'b': "3 [TestTable TestCheap] [TestTable TestCheap] false",
		'c': "1 [] [TestTable TestCheap] false", 'd': "3 [] [] true", 'e': "3 [] [] true", 'g': "0 [] [] false",
	} {
		if got := p.describe(site); got != want {
			t.Errorf("%c: got %s, want %s", site, got, want)
		}
	}
	if table, cheap := p.Tests[1].Breadth, p.Tests[2].Breadth; table != 2 || cheap != 3 {
		t.Errorf("the tests reach %d and %d sites, want 2 and 3", table, cheap)
	}
	if len(p.Missing) != 1 || !p.Missing[id('g')] || len(p.Notices) != 1 || p.Notices[0].Code != result.CodeTestsSkipped {
		t.Errorf("missing %v; notices %q", p.Missing, p.Notices)
	}
}

func TestRepeatsTakeAQuarterOfWhatTheMutantsCould(t *testing.T) {
	for _, c := range []struct {
		whole   time.Duration
		sites   string
		pending int
		runs    int
	}{{ms, "", 9, 1}, {ms, "A", 1, SteadyRuns}, {50 * ms, "A", 9, 4}, {900 * ms, "ABCDEF", 9, 2}} {
		l := always(func(s *script) { s.test("T", c.whole, c.sites) })
		if p := l.probe(t, Options{Pending: c.pending}); len(l.tasks) != c.runs || p.Passes != c.runs {
			t.Errorf("%+v: %d runs, %d passes", c, len(l.tasks), p.Passes)
		}
	}
}

func TestLaterRunsCorrectTheFirst(t *testing.T) {
	l := &lab{answer: func(task Task) *trial.Outcome {
		o := record(func(s *script) {
			wall := 5 * ms
			if task.Started != nil { // The first run is cold.
				wall *= 2
			}
			s.run(wall, "")
			s.test("TestClean", wall, "B")
			s.test("TestRandom", wall, map[bool]string{true: "A", false: "a"}[task.Leftovers])
			s.test("TestUnseen", wall, "")
		})
		o.Leftovers = trial.KnownLeftovers(map[string]map[string]uint64{"TestClean": {}, "TestRandom": {"p.seed": 1}})
		return o
	}}
	p := l.probe(t, Options{Pending: 9})
	if got := fmt.Sprint(p.Whole.Wall, p.Startup.Wall, p.Peak.CPU, p.Tests[1].Cost.Wall, p.Tests[1].End); got != "20ms 5ms 10ms 5ms 10ms" {
		t.Errorf("the times are %s", got)
	}
	if got := fmt.Sprint(p.Tests[0].State, p.Tests[1].State, p.Tests[2].State); got != "{[] true true false} {[p.seed] true true true} {[] false false false}" {
		t.Errorf("the tests leave %v", got)
	}
	for site, want := range map[byte]string{'a': "true 3 [1]", 'f': "true 0 [1]", 'b': "false 3 [0]"} {
		if s := p.Sites[id(site)]; fmt.Sprint(s.Varies, s.Marks, s.MayInfect()) != want {
			t.Errorf("%c: got %+v, want %s", site, s, want)
		}
	}
}

func TestComparePaths(t *testing.T) {
	p := always(func(s *script) { s.test("TestA", 99*ms, "Ab"); s.test("TestB", 99*ms, "C") }).probe(t, Options{})
	for sites, want := range map[string]string{
		"Ab": "{[] []}", "aAb": "{[] []}", "ab": "{[] [TestA]}", "A": "{[] [TestA]}", "Abc": "{[TestA] []}", "AB": "{[TestA] []}", "Abd": "{[TestA] []}",
	} {
		if got := fmt.Sprint(p.ComparePaths(record(func(s *script) { s.run(ms, "C"); s.test("TestA", ms, sites) }))); got != want {
			t.Errorf("%s: got %s, want %s", sites, got, want)
		}
	}
}

func TestASlowSuiteHasAnEarlyProfile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "p_test.go")
	if err := os.WriteFile(file, []byte("package p\nfunc TestMain()\nfunc TestA()\nfunc helper()\nfunc TestB()\nfunc ExampleSilent()"), 0o666); err != nil {
		t.Fatal(err)
	}
	for each, wantEarly := range map[time.Duration]bool{4 * time.Second: true, 400 * ms: false} {
		synctest.Test(t, func(t *testing.T) {
			l := &lab{isIdle: true, answer: func(task Task) *trial.Outcome {
				o := record(func(s *script) {
					s.run(ms, "")
					for i, name := range []string{"TestA", "TestB"} {
						if task.Plan == nil || task.Plan[0] == name {
							s.test(name, each, "AB"[i:i+1])
						}
					}
				})
				time.Sleep(o.Wall)
				return o
			}}
			var early *Profile
			began := time.Now()
			full := l.probe(t, Options{Early: func(p *Profile) { early = p }}, file)
			switch took := time.Since(began); {
			case (early != nil) != wantEarly || full.Partial || full.Passes != map[bool]int{true: 4, false: 2}[wantEarly]:
				t.Errorf("%s: got %+v, and then %+v", each, early, full)
			case early == nil:
			case !early.Partial || early.Whole != full.Whole || early.describe('b') != full.describe('b') || early.Tests[1].End != full.Tests[1].End || !early.Missing[id('g')]:
				t.Errorf("the early profile is %+v, and the full one %+v", early, full)
			case took != slowSuite+full.Whole.Wall:
				t.Errorf("the companions did not overlap the first run: the probe took %s", took)
			}
		})
	}
}

func TestTheSecondRunStartsBesideTheFirst(t *testing.T) {
	for name, c := range map[string]struct {
		whole, want    time.Duration
		isIdle, shares bool
	}{
		"at once on an idle processor": {whole: 800 * ms, want: 800 * ms, isIdle: true},
		"not on a busy machine":        {whole: 800 * ms, want: 1600 * ms},
		"not if they may clash":        {whole: 800 * ms, want: 1600 * ms, isIdle: true, shares: true},
		"in any case if a run is slow": {whole: time.Minute, want: time.Minute + slowSuite},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := &lab{isIdle: c.isIdle, answer: func(Task) *trial.Outcome {
				o := record(func(s *script) { s.test("TestA", c.whole, "A") })
				o.Effects.SharesState = c.shares
				time.Sleep(o.Wall)
				return o
			}}
			options := Options{}
			if c.shares {
				options.Setup.Access = Shared
			}
			began := time.Now()
			if l.probe(t, options); time.Since(began) != c.want || c.shares && l.tasks[1].Optional {
				t.Errorf("%s: the probe took %s, want %s; its second run is %+v", name, time.Since(began), c.want, l.tasks[1])
			}
		})
	}
}

func TestAClashWithTheSecondRunIsNoFlake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &lab{isIdle: true, answer: func(task Task) *trial.Outcome {
			o := record(func(s *script) { s.test("TestA", 10*ms, "A") })
			if o.Effects.SharesState = true; task.Optional {
				o.Failure, o.Failed = result.TestFailed, []string{"TestA"}
			}
			time.Sleep(o.Wall)
			return o
		}}
		if p := l.probe(t, Options{}); p.Access != Exclusive || len(p.Excluded) > 0 {
			t.Errorf("got the setup %+v", p.Setup)
		}
	})
}

func TestACompanionStandsInForAFirstRunThatFlakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var runs atomic.Int32
		l := &lab{isIdle: true, answer: func(task Task) *trial.Outcome {
			o := record(func(s *script) { s.test("TestA", time.Minute, "A") })
			if runs.Add(1) == 1 {
				o.Failure, o.Failed = result.TestFailed, []string{"TestA"}
			}
			if task.Plan == nil {
				time.Sleep(o.Wall)
			}
			return o
		}}
		began := time.Now()
		if p := l.probe(t, Options{}); p.Excluded["TestA"] != Flaky || p.Passes != 3 || time.Since(began) != slowSuite+time.Minute {
			t.Errorf("after %s and %d passes, the excluded tests are %v", time.Since(began), p.Passes, p.Excluded)
		}
	})
}

func TestARequestExpectsTheTestsThatAreNotExcluded(t *testing.T) {
	p := &Profile{Setup: Setup{Schemata: true, Ends: true}, Tests: []Test{{Name: "A"}, {Name: "B"}, {Name: "C"}}}
	excluded := Exclusions{"C": Flaky}
	if excluded.Add(Confined, []string{"C"}) || !slices.Equal(excluded.Tests(Flaky), []string{"C"}) {
		t.Errorf("got %v", excluded)
	}
	if r := p.Request(nil, excluded); r.Expect != (trial.Progress{Started: 2, Ended: true}) || !slices.Equal(r.Skip, []string{"C"}) {
		t.Errorf("whole: %+v", r)
	}
	if r := p.Request(Plan{"B", "C"}, excluded); r.Expect.Started != 1 || len(r.Plan) != 2 {
		t.Errorf("plan: %+v", r)
	}
	p.Schemata = false
	if r := p.Request(Plan{"B", "A"}, nil); r.Plan != nil || !slices.Equal(r.Args, []string{"-test.run=^B$|^A$"}) {
		t.Errorf("plain: %+v", r)
	}
}

func TestOnlyASequentialTestCanTakeTurnsAtItsPort(t *testing.T) {
	for test, want := range map[string]Access{"TestServes": Private, "": Exclusive, "TestPaused": Exclusive} {
		p := (&lab{answer: func(task Task) *trial.Outcome {
			o := record(func(s *script) {
				s.event(wire.StartRecord, "TestPaused")
				s.test("TestServes", 99*ms, "A")
				s.test("TestLast", 0, "")
				s.event(wire.PassRecord, "TestPaused")
			})
			o.Network.Ports = map[int]bool{80: true}
			if !slices.Contains(task.Turns, test) {
				o.Network.FixedPortTests, o.Effects = []string{test}, trial.Effects{SharesState: true, SharesOnlyPorts: true}
			}
			return o
		}}).probe(t, Options{})
		if p.Access != want || slices.Equal(p.Turns, []string{test}) != (want == Private) {
			t.Errorf("%q: access %d, turns %q", test, p.Access, p.Turns)
		}
	}
}

func TestLongListsAreAbridged(t *testing.T) {
	names := strings.Split("abcdef", "")
	if got := abridge(names[:5]) + "|" + abridge(names); got != "a, b, c, d, e|a, b, c, d, e, ..." {
		t.Errorf("got %s", got)
	}
}

func TestASuiteTakesNoLeaseUntilItTriesToShare(t *testing.T) {
	for _, shares := range []bool{false, true} {
		l := &lab{mayShare: true, answer: func(task Task) *trial.Outcome {
			if shares && task.Isolated {
				return &trial.Outcome{HeldBack: true, Failure: result.Exit}
			}
			outcome := record(func(s *script) { s.test("TestA", ms, "A") })
			outcome.Effects.SharesState = shares
			return outcome
		}}
		p := l.probe(t, Options{Pending: 1})
		if first := l.tasks[0]; !first.Isolated || first.Access != Private || (p.Access == Shared) != shares || len(p.Excluded) > 0 || p.Erratic {
			t.Errorf("shares: %t; the first run is %+v, and the setup %+v", shares, first, p.Setup)
		}
		for _, task := range l.tasks[1:] {
			if task.Isolated || shares && task.Access != Shared {
				t.Fatalf("shares: %t; a later run is %+v", shares, task)
			}
		}
	}
}
