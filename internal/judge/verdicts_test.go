package judge_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

func idle(*process) {}

func checks(site byte) func(*process) { return func(p *process) { p.failIf(p.mutated(site)) } }

func runs(site byte) func(*process) { return func(p *process) { p.mutated(site) } }

// slow makes choosing tests worth while.
func slow() test { return test{name: "TestSlow", cost: 50 * ms, body: idle} }

func TestMarksSettleWhatTheyCanWithoutARun(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: func(p *process) { p.mutated('a'); p.reach('b', false) }}}}).start(t)
	if got := w.trials(0); got != "all*21" {
		t.Errorf("the probe took %s", got)
	}
	w.expect('a', "survived/not-caught p.TestA", "!all")
	w.expect('b', "survived/not-infected p.TestA", "")
	w.expect('c', "not-covered", "")
	w.expectNotices()
}

func TestChosenTestsKillAndWholeSuitesAcquit(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", body: checks('a')}, {name: "TestB", body: runs('b')},
		{name: "TestLeak", body: runs('c')}, {name: "TestLater", body: func(p *process) { p.failIf(p.Mutant == id('c')) }}}}).start(t)
	w.expect('a', "killed/test-failed p.TestA", "!TestA TestA*18")
	w.expect('a', "killed/test-failed p.TestA", "!TestA")
	w.expect('b', "survived/not-caught p.TestB", "!TestB !all")
	w.expect('c', "killed/test-failed p.TestLater", "!TestLeak !all TestLater*17")
	lines := strings.Join(w.judge.Ledger.Lines(), "\n")
	for _, want := range []string{"kills by chosen tests (2)", "kills by whole suites (1)", "chosen tests that passed (2)", "whole suites that passed (1)", "checking kills unmutated (3)"} {
		if !strings.Contains(lines, want) || strings.Contains(lines, "timeouts") {
			t.Errorf("%q is not in the ledger:\n%s", want, lines)
		}
	}
	if a, z := judge.Estimate(w.caseOf('a')), judge.Estimate(w.caseOf('z')); a != ms+51*ms/4 || z != time.Second+51*ms {
		t.Errorf("the estimates are %s and %s", a, z)
	}
}

func TestATestThatNeedsAnotherCannotKillAlone(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", body: func(p *process) { p.mutated('a'); p.failIf(p.mutated('b') || len(p.ran) == 0) }}}}).start(t)
	w.expect('a', "survived/not-caught p.TestA", "!TestA TestA !all")
	w.expect('b', "killed/test-failed p.TestA", "!all all*17")
	w.expectNotices()
}

func TestOrderIsLearntAndTheLastKillerComesFirst(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", body: runs('a')}, {name: "TestB", body: checks('a')}}}).start(t)
	c := w.caseOf('a')
	c.LastKiller = "p.TestB"
	if _, err := new(judge.Judge).Rule(t.Context(), w, c); err != nil || !strings.HasPrefix(w.trials(3), "!TestB") {
		t.Errorf("with a hint: %s, %v", w.trials(3), err)
	}
	w.expect('a', "killed/test-failed p.TestB", "!TestA+TestB TestA+TestB")
	w.expect('a', "killed/test-failed p.TestB", "!TestB+TestA")
}

func TestParallelTestsAreProbedAlone(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", parallel: true, body: checks('a')}, {name: "TestB", parallel: true, body: runs('b')}}}).start(t)
	if got := w.trials(0); got != "all*3 TestA TestB" {
		t.Errorf("the probe took %s", got)
	}
	w.expect('a', "killed/test-failed p.TestA", "!TestA TestA*17")
	w.expect('b', "survived/not-caught p.TestB", "!TestB !all")
}

func TestMarksThatDependOnChanceProveNothing(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: func(p *process) { p.failIf(p.reach('a', !p.Probe)); p.reach('b', false) }},
		{name: "TestB", body: func(p *process) {
			if p.number == 5 {
				p.reach('c', false)
			}
		}}}}).start(t)
	w.expect('c', "survived/not-infected", "!all")

	// The probe was wrong about a, which only 'gomut verify' can show.
	for site, want := range map[byte]result.Status{'a': result.Killed, 'b': "", 'c': "", 'z': ""} {
		if ruling, checked, err := w.judge.Contradict(t.Context(), w, w.caseOf(site)); ruling.Status != want || checked != (site < 'c') || err != nil {
			t.Errorf("%c: got %q, %t, %v", site, ruling.Status, checked, err)
		}
	}
}

func TestQuickRunsOnlyInfectingTests(t *testing.T) {
	w := (&world{startup: 60 * ms, judge: judge.Judge{Quick: true}, main: runs('c'), tests: []test{
		{name: "TestA", body: runs('a')},
		{name: "TestOnce", body: func(p *process) { p.failIf(p.Mutant == id('a') || len(p.ran) == 0 && p.mutated('a')) }},
		{name: "TestB", body: runs('b')},
		{name: "TestLater", body: func(p *process) { p.failIf(p.Mutant == id('b')) }},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestOnce")
	w.expect('b', "survived/not-caught p.TestB", "!TestB")
	w.expect('c', "survived/not-caught p.TestLater p.TestA p.TestOnce", "!all")
}

func TestLimits(t *testing.T) {
	body := func(p *process) {
		p.outcome.Memory, p.outcome.Disk, p.outcome.CPU = 1<<29, 1<<30, 200*ms
		p.stopIf(p.mutated('a'), result.Clock)
		p.stopIf(p.mutated('b') && !p.Watch, result.Clock)
		p.stopIf(p.mutated('c'), result.Steps)
	}
	for _, c := range []struct {
		judge                *world
		first, tests, second time.Duration
		memory               uint64
	}{{&world{}, 600 * ms, 597 * ms, 2500 * ms, 1 << 31}, {&world{judge: judge.Judge{Timeout: 7 * ms, Memory: 9}}, 7 * ms, 0, 14 * ms, 9}} {
		w := c.judge
		w.tests = []test{{name: "TestA", cost: 99 * ms, body: body}}
		w.start(t).expect('c', "timeout/steps p.TestA")
		w.expect('b', "survived/not-caught p.TestA", "!all*2")
		w.expect('a', "timeout/clock p.TestA", "!all*2")
		first, second := w.log[len(w.log)-2], w.log[len(w.log)-1]
		if l := first.Limits; l.Clock != c.first || second.Limits.Clock != c.second || l.Grace != 700*ms || l.TestClock != c.tests || second.Limits.TestClock > c.second || l.Memory != c.memory || l.Disk != 1<<32 ||
			!slices.Equal(l.Work, []trial.Work{{Steps: 10_000, CPU: 100 * ms}, {Steps: 10_000, CPU: 400 * ms}}) || !first.FailFast || first.Watch || !first.Expect.Ended {
			t.Errorf("got %+v, then %s", first, second.Limits.Clock)
		}
		if w.log[0].Limits.Clock != time.Hour || !strings.Contains(strings.Join(w.judge.Ledger.Lines(), ""), "timeouts (4)") {
			t.Errorf("unmutated: %+v; ledger: %q", w.log[0].Limits, w.judge.Ledger.Lines())
		}
	}
}

func TestWhatIsNoVerdict(t *testing.T) {
	w := (&world{main: checks('c'), tests: []test{{name: "TestA", body: func(p *process) {
		if p.mutated('a') {
			p.outcome.Activated = false
		}
		if p.failIf(p.mutated('b')); p.failure != "" {
			p.outcome.Denied, p.outcome.Output = "/etc/x", "denied"
			p.outcome.Inputs.Add(trial.Open, "/etc/x")
		}
	}}}}).start(t)
	w.expect('a', "undecided/error", "!all")
	w.expect('b', "undecided/sandbox", "!all")
	if r := w.last; r.Output != "denied" || !strings.Contains(r.Note, "outside the sandbox") || !r.Inputs.Has(trial.Open, "/etc/x") {
		t.Errorf("got %+v", r)
	}
	w.expect('c', "killed/test-failed p.TestMain", "!all")
}

func TestRebuilding(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: checks('z')}, {name: "TestB", body: runs('a')}}}).start(t)
	w.expect('z', "killed/test-failed p.TestA", "all !all all*19")
	if r := w.last; !r.Rebuilt || !strings.Contains(r.Note, "no schema") || w.log[22].Binary != "patched" || w.log[22].Harness {
		t.Errorf("got %+v by %+v", r, w.log[22])
	}
	for failure, want := range map[error]string{
		&gocmd.Failure{Output: "z.go:1:2: overflows"}: "not-viable", &gocmd.Failure{Output: "disk full"}: "undecided/error", build.ErrCannotPatch: "undecided/error",
	} {
		w.failure = failure
		if w.expect('z', want, ""); !strings.Contains(w.last.Output+w.last.Note, failure.Error()) {
			t.Errorf("%v is not in %+v", failure, w.last)
		}
	}
	w.failure = os.ErrClosed
	if _, err := w.judge.Rule(t.Context(), w, w.caseOf('z')); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
	w.failure, w.mutants['z'].Original = nil, "edited"
	w.expect('z', "undecided/error", "")

	w = (&world{noSchemata: true, tests: w.tests}).start(t)
	w.expect('a', "survived/not-caught", "!all")
	w.expect('z', "killed/test-failed p.TestA", "!all all*19")
}

func TestAProgramThatATestBuildsIsPatched(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: func(p *process) {
		p.outcome.Inputs.Add(trial.Open, "/bin/go")
		p.failIf(p.Patch != nil && p.mutated('a'))
	}}}}).start(t)
	w.expect('a', "not-covered", "")
	w.inProgram = true
	w.expect('a', "killed/test-failed p.TestA")
	w.expect('b', "survived/not-caught", "!all")
	if inputs, _ := w.suite.Evidence(); !inputs.Has(trial.Open, "/bin/go") || !strings.Contains(w.last.Note, "go command") {
		t.Errorf("got %v, %q", inputs, w.last.Note)
	}
}

func TestAKillByTheWholeSuiteIsLearnt(t *testing.T) {
	w := (&world{startup: 20 * ms, tests: []test{{name: "TestA", cost: ms, body: runs('a')}, {name: "TestB", cost: 60 * ms, body: idle},
		{name: "TestC", cost: ms, body: checks('a')}}}).start(t)
	w.expect('a', "killed/test-failed p.TestC", "!all all*18")
	w.expect('a', "killed/test-failed p.TestC", "!TestC+TestA TestC")
}

func TestQuickFallsBackOnTheWholeSuite(t *testing.T) {
	w := (&world{startup: 200 * ms, judge: judge.Judge{Quick: true}, tests: []test{
		{name: "TestA", body: idle},
		{name: "TestNeedsA", body: func(p *process) { p.mutated('a'); p.failIf(len(p.ran) == 0) }},
		{name: "TestB", body: func(p *process) { p.reach('b', p.number == 1) }},
		{name: "TestLater", body: func(p *process) { p.failIf(p.Mutant != "") }},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestLater") // its tests do not pass by themselves
	w.expect('b', "killed/test-failed p.TestLater") // its marks depend on chance
}

func TestEstimates(t *testing.T) {
	for sockets, want := range map[bool]time.Duration{false: 37 * ms, true: 49 * ms} {
		w := (&world{startup: 10 * ms, sockets: sockets, tests: []test{{name: "TestA", cost: 88 * ms, body: runs('a')}, {name: "TestB", cost: 2 * ms, body: runs('a')}}}).start(t)
		if got := judge.Estimate(w.caseOf('a')); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
