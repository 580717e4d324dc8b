package judge_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

func TestMarksSettleWhatTheyCanWithoutARun(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: func(p *process) { p.mutated('a'); p.reach('b', false) }}}}).start(t)
	if got := w.trials(0); got != "all*37" {
		t.Errorf("the probe took %s", got)
	}
	w.expect('a', "survived/not-caught p.TestA", "!all")
	w.expect('b', "survived/not-infected p.TestA", "")
	w.expect('c', "not-covered", "")
	w.expectNotices()
}

func TestChosenTestsKillAndWholeSuitesConfirm(t *testing.T) {
	w := (&world{options: judge.Options{WholeSuite: true}, tests: []test{
		slow(), {name: "TestA", body: checks('a')}, {name: "TestB", body: runs('b')},
		{name: "TestLeak", body: runs('c')}, {name: "TestLater", body: func(p *process) { p.failIf(p.Mutant == id('c')) }},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestA", "!TestA TestA TestA+TestB+TestLeak+TestLater*33")
	w.expect('a', "killed/test-failed p.TestA", "!TestA")
	w.expect('b', "survived/not-caught p.TestB", "!TestB !all")
	w.expect('c', "killed/test-failed p.TestLater", "!TestLeak !all*3")
	if a, z := judge.Estimate(w.caseOf('a'), w.suite), judge.Estimate(w.caseOf('z'), w.suite); a != ms+51*ms/4 || z != time.Second+51*ms {
		t.Errorf("the estimates are %s and %s", a, z)
	}
}

func TestNextChangesNothing(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", body: checks('a')}}}).start(t)
	c := w.caseOf('a')
	first, second := judge.Next(w.options, c).(judge.Trial), judge.Next(w.options, c).(judge.Trial)
	if !slices.Equal(first.Plan, second.Plan) || len(c.History) > 0 || first.Request.Mutant != id('a') {
		t.Errorf("got %+v, and then %+v", first, second)
	}
}

func TestATestThatNeedsAnotherCannotKillAlone(t *testing.T) {
	w := (&world{tests: []test{{name: "TestSlow", cost: 50 * ms, body: idle}, {name: "TestA", body: func(p *process) { p.mutated('a'); p.failIf(p.mutated('b') || len(p.ran) == 0) }}}}).start(t)
	w.expect('a', "survived/not-caught p.TestA", "!TestA TestA !all")
	w.expect('b', "killed/test-failed p.TestA", "!all*3 all")
	w.expectNotices()
}

func TestAKillThatAnEarlierTestMasksIsNone(t *testing.T) {
	// TestA finds a cached value if TestSlow has run, and then does not use what it has computed.
	cached := func(p *process) {
		wrong := p.mutated('a')
		p.failIf(p.mutated('c'))
		if len(p.ran) == 0 {
			p.reach('b', false)
			p.failIf(wrong)
		}
	}
	w := (&world{tests: []test{{name: "TestSlow", cost: 50 * ms, body: idle}, {name: "TestA", body: cached}, {name: "TestLast", cost: 50 * ms, body: idle}}}).start(t)
	w.expect('a', "survived/not-caught p.TestA", "!TestA TestA !all")
	w.expect('c', "killed/test-failed p.TestA")
}

func TestOrderIsLearntAndTheLastKillerComesFirst(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", body: clean(runs('a'))}, {name: "TestB", body: checks('a')}}}).start(t)
	c := w.caseOf('a')
	c.LastKiller = "p.TestB"
	if plan := judge.Next(w.options, c).(judge.Trial).Plan; plan[0] != "TestB" {
		t.Errorf("with a hint: %s", plan)
	}
	w.expect('a', "killed/test-failed p.TestB", "!TestA+TestB TestA+TestB*34")
	w.expect('a', "killed/test-failed p.TestB", "!TestB+TestA TestB")
}

func TestAKillByTheWholeSuiteIsLearnt(t *testing.T) {
	w := (&world{startup: 20 * ms, tests: []test{
		{name: "TestA", cost: ms, body: runs('a')}, {name: "TestB", cost: 60 * ms, body: idle}, {name: "TestC", cost: ms, body: checks('a')},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestC")
	if plan := judge.Next(w.options, w.caseOf('a')).(judge.Trial).Plan; !slices.Equal(plan, []string{"TestC", "TestA"}) {
		t.Errorf("got %s", plan)
	}
}

func TestParallelTestsAreProbedAlone(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", parallel: true, body: checks('a')}, {name: "TestB", parallel: true, body: clean(runs('b'))}}}).start(t)
	w.expect('a', "killed/test-failed p.TestA", "!TestA TestA*34")
	w.expect('b', "survived/not-caught p.TestB", "!TestB !all")
}

func TestQuickTestsComeBeforeSlowOnesAndEarnAProvisionalVerdict(t *testing.T) {
	w := (&world{tests: []test{
		{name: "TestIdle", cost: 9 * time.Second, body: idle},
		{name: "TestDear", cost: time.Second, body: func(p *process) { p.mutated('b'); p.failIf(p.mutated('a')) }},
		{name: "TestQuick", body: runs('a')},
	}}).start(t)
	c := w.caseOf('a')
	if _, ok := judge.Provisional(c, judge.Next(w.options, c).(judge.Trial)); ok {
		t.Error("provisional before any trial")
	}
	w.decide(c)
	if got := w.trials(2); !strings.HasPrefix(got, "!TestQuick !TestDear") {
		t.Errorf("got %s", got)
	}
	c.History = c.History[:1]
	if v, ok := judge.Provisional(c, judge.Next(w.options, c).(judge.Trial)); !ok || v.Provisional != result.Survived || v.Status != result.Undecided {
		t.Errorf("after its quick tests: %+v", v)
	}
	next := judge.Next(w.options, c).(judge.Trial)
	c.History[0].Outcome.Failure = result.TestFailed
	if _, ok := judge.Provisional(c, next); ok {
		t.Error("provisional after a failure")
	}
	c.History, c.PassedLikely = nil, true
	if next := judge.Next(w.options, c).(judge.Trial); next.Purpose != judge.SlowTests {
		t.Errorf("a later run starts with %s", next.Purpose)
	}
	onlySlow := w.caseOf('b')
	if _, ok := judge.Provisional(onlySlow, judge.Next(w.options, onlySlow).(judge.Trial)); ok {
		t.Error("provisional without having passed a test")
	}
}

func TestMarksThatDependOnChanceProveNothing(t *testing.T) {
	w := (&world{tests: []test{
		{name: "TestA", body: func(p *process) { p.failIf(p.reach('a', !p.Probe)); p.reach('b', false) }},
		{name: "TestB", body: func(p *process) {
			if p.number == 5 {
				p.reach('c', false)
			}
		}},
	}}).start(t)
	w.expect('c', "survived/not-infected", "!all")

	// The probe was wrong about a, which only 'gomut verify' can show.
	w.method = judge.Crosscheck
	w.expect('a', "killed/test-failed p.TestA")
	w.expect('b', "survived/not-infected p.TestA", "!all")
	w.expect('c', "", "")
	w.expect('z', "", "")
}

func TestQuickRunsOnlyInfectingTests(t *testing.T) {
	w := (&world{startup: 60 * ms, options: judge.Options{Quick: true}, main: runs('c'), tests: []test{
		{name: "TestA", body: runs('a')},
		{name: "TestOnce", body: func(p *process) { p.failIf(p.Mutant == id('a') || len(p.ran) == 0 && p.mutated('a')) }},
		{name: "TestB", body: runs('b')},
		{name: "TestLater", body: func(p *process) { p.failIf(p.Mutant == id('b')) }},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestOnce")
	w.expect('b', "survived/not-caught p.TestB", "!TestB")
	w.expect('c', "survived/not-caught p.TestLater p.TestA p.TestOnce", "!all")
}

func TestQuickFallsBackOnTheWholeSuite(t *testing.T) {
	w := (&world{startup: 200 * ms, options: judge.Options{Quick: true}, tests: []test{
		{name: "TestA", body: idle},
		{name: "TestNeedsA", body: func(p *process) { p.mutated('a'); p.failIf(len(p.ran) == 0) }},
		{name: "TestB", body: func(p *process) { p.reach('b', p.number == 1) }},
		{name: "TestLater", body: func(p *process) { p.failIf(p.Mutant != "") }},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestLater") // Its tests do not pass by themselves.
	w.expect('b', "killed/test-failed p.TestLater") // Its marks depend on chance.
}

func TestLimits(t *testing.T) {
	body := func(p *process) {
		p.outcome.Memory, p.outcome.Disk = 1<<29, 1<<30
		p.stopIf(p.mutated('a'), result.Clock)
		p.stopIf(p.mutated('b') && !p.Watch, result.Clock)
		p.stopIf(p.mutated('c'), result.Steps)
	}
	for _, c := range []struct {
		options judge.Options
		first   trial.Limits
		second  time.Duration
	}{
		{judge.Options{}, trial.Limits{
			Clock: 600 * ms, TestClocks: []time.Duration{597 * ms}, Memory: 1 << 31,
			Work: []trial.Work{{Steps: 10_000, CPU: 100 * ms}, {Steps: 10_000, CPU: 200 * ms}},
		}, 7000 * ms},
		{judge.Options{Timeout: 7 * ms, Memory: 9}, trial.Limits{Clock: 7 * ms, Memory: 9}, 14 * ms}, // The user's limit lifts all others on time.
	} {
		w := (&world{options: c.options, tests: []test{{name: "TestA", cost: 99 * ms, body: body}}}).start(t)
		w.expect('c', "timeout/steps p.TestA")
		w.expect('b', "survived/not-caught p.TestA")
		before := len(w.log)
		w.expect('a', "timeout/clock p.TestA")
		first, second := w.log[before], w.log[len(w.log)-1]
		if l := first.Limits; l.Clock != c.first.Clock || l.Memory != c.first.Memory || l.Grace != 700*ms || l.Disk != 1<<32 ||
			!slices.Equal(l.TestClocks, c.first.TestClocks) || !slices.Equal(l.Work, c.first.Work) || !first.FailFast || first.Watch || !first.Expect.Ended {
			t.Errorf("the first try is %+v", first)
		}
		if first.Limits.Longer.Clock != c.second || second.Limits.Longer != nil || second.Limits.Clock != c.second || !second.Watch || w.log[0].Limits.Clock != time.Hour {
			t.Errorf("the second try is %+v, and the probe had %+v", second, w.log[0].Limits)
		}
	}
}

func TestWhatIsNoVerdict(t *testing.T) {
	w := (&world{main: checks('c'), tests: []test{{name: "TestA", body: func(p *process) {
		p.outcome.Activated = !p.mutated('a') && p.outcome.Activated
		p.outcome.RanShort = p.mutated('z')
		if p.mutated('b') {
			p.failIf(true)
			p.outcome.Denied, p.outcome.Output = "/etc/x", "denied"
			p.outcome.Inputs.Add(trial.Open, "/etc/x")
		}
	}}}}).start(t)
	w.expect('a', "undecided/error", "!all")
	w.expect('b', "undecided/sandbox", "!all")
	if d := w.last; d.Output != "denied" || !d.Inputs.Has(trial.Open, "/etc/x") {
		t.Errorf("got %+v", d)
	}
	w.expect('c', "killed/test-failed p.TestMain", "!all")
	w.expect('z', "undecided/error", "all !all")
}

func TestRebuilding(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: checks('z')}, {name: "TestB", body: runs('a')}}}).start(t)
	w.expect('z', "killed/test-failed p.TestA", "all !all")
	if d, r := w.last, w.log[len(w.log)-1]; !d.Rebuilt || !strings.Contains(d.Note, "no schema") || r.Binary != "patched" || r.Harness {
		t.Errorf("got %+v by %+v", d, r)
	}
	w.unbuildable = result.Verdict{Status: result.NotViable}
	w.expect('z', "not-viable", "")

	w = (&world{method: judge.ByRebuild, tests: w.tests}).start(t)
	w.expect('a', "survived/not-caught", "!all")
	w.expect('z', "killed/test-failed p.TestA", "!all all*36")
}

func TestAProgramThatATestBuildsIsPatched(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: func(p *process) {
		p.outcome.Effects.RunsGo = true
		p.failIf(p.Patch != nil && p.mutated('a'))
	}}}}).start(t)
	w.expect('a', "not-covered", "")
	w.inProgram = true
	w.expect('a', "killed/test-failed p.TestA")
	w.expect('b', "survived/not-caught", "!all")
}

func TestAnySuiteMayDetect(t *testing.T) {
	own := (&world{startup: 9 * ms, tests: []test{{name: "TestOwn", body: func(p *process) {
		p.failIf(p.mutated('a'))
		p.reach('c', false)
		p.outcome.Activated = !p.mutated('b') && p.outcome.Activated
	}}}}).start(t)
	other := (&world{name: "q", tests: []test{{name: "TestOther", body: func(p *process) {
		p.failIf(p.mutated('a') || p.mutated('b'))
		p.mutated('c')
	}}}}).start(t)
	own.others = []*world{other}
	own.expect('a', "killed/test-failed p.TestOwn")
	own.expect('b', "killed/test-failed q.TestOther")
	own.expect('c', "survived/not-caught q.TestOther", "")

	c := own.caseOf('a')
	c.LastKiller = "q.TestOther"
	if d := own.decide(c); d.KilledBy != c.LastKiller {
		t.Errorf("the last killer did not come first: %s", d.KilledBy)
	}

	// A kill need not wait for the other suite's probe, but a survivor must.
	other.suite.Profile, other.suite.Trust = nil, nil
	own.expect('a', "killed/test-failed p.TestOwn")
	if step := judge.Next(own.options, own.caseOf('c')); step != (judge.NeedProfile{Suite: other.suite}) {
		t.Errorf("got %+v", step)
	}
}

func TestNoVerdictRestsOnAPartialProfile(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestA", body: checks('a')}}}).start(t)
	full, partial := w.suite.Profile, *w.suite.Profile
	partial.Partial, w.suite.Profile = true, &partial
	c := w.caseOf('a')
	first := judge.Next(w.options, c).(judge.Trial)
	c.History = []judge.Record{{Trial: first, Outcome: &trial.Outcome{Failure: result.Steps, Failed: []string{"TestA"}}}}
	for _, c := range []*judge.Case{c, w.caseOf('b')} {
		if step := judge.Next(w.options, c); step != (judge.NeedProfile{Suite: w.suite}) {
			t.Errorf("%s: got %+v", c.Mutant.ID, step)
		}
	}
	w.suite.Profile = full
	if d := w.decide(c); d.Status != result.Killed {
		t.Errorf("a timeout under guessed limits gave %s", d.Label())
	}
}

func TestAnEarlyFailureOfATestThatProvesFlakyCountsForNothing(t *testing.T) {
	w := (&world{tests: []test{slow(), {name: "TestFlaky", body: func(p *process) { p.mutated('a'); p.failIf(p.number == 2) }}}}).start(t)
	full, trust, partial := w.suite.Profile, w.suite.Trust, *w.suite.Profile
	partial.Partial, partial.Excluded = true, nil
	w.suite.Profile, w.suite.Trust = &partial, judge.NewTrust(&partial, 2)
	c := w.caseOf('a')
	c.History = []judge.Record{{Trial: judge.Next(w.options, c).(judge.Trial), Outcome: &trial.Outcome{Failure: result.TestFailed, Failed: []string{"TestFlaky"}}}}
	w.suite.Profile, w.suite.Trust = full, trust
	if d := w.decide(c); d.Status != result.Survived {
		t.Errorf("got %s", d.Label())
	}
}
