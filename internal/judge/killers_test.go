package judge_test

import (
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// expectKillers judges the mutant a with steady tests. A crash is marked by "!", and runs lists the mutant's trials after its first kill.
func expectKillers(t *testing.T, w *world, want, runs string) judge.Decision {
	t.Helper()
	w.options.AllKillers = true
	w.start(t).suite.Trust.Adopt(judge.Experience{Passes: map[string]int{"": probe.SteadyRuns}})
	c := w.caseOf('a')
	d := w.decide(c)
	got := strings.Join(d.Killers, " ")
	for _, test := range d.Crashed {
		got = strings.Replace(got, test, "!"+test, 1)
	}
	var plans []string
	for _, record := range c.History {
		if record.Purpose >= judge.AllKillers {
			plans = append(plans, strings.Join(record.Plan, "+"))
		}
	}
	if got = strings.ReplaceAll(got, "p.", ""); got != want || strings.Join(plans, " ") != runs {
		t.Errorf("got %q after %q, want %q after %q", got, plans, want, runs)
	}
	return d
}

func TestTestsThatShareNothingRunInOneBatch(t *testing.T) {
	d := expectKillers(t, &world{tests: []test{
		{name: "TestA", body: clean(checks('a'))}, {name: "TestRuns", body: runsClean('a')}, {name: "TestOther", body: runsClean('b')}, {name: "TestB", body: clean(checks('a'))},
	}}, "TestA TestB", "TestA+TestRuns+TestB")
	if d.KilledTogether {
		t.Error("it is said to need several tests")
	}
}

func TestACrashNeitherHidesNorBlamesAnotherTest(t *testing.T) {
	crashes := clean(func(p *process) { p.stopIf(p.mutated('a'), result.Panic) })
	expectKillers(t, &world{tests: []test{{name: "TestCrash", body: crashes}, {name: "TestNext", body: clean(checks('a'))}}},
		"!TestCrash TestNext", "TestCrash+TestNext TestNext")
	secondHangs := clean(func(p *process) { p.stopIf(p.mutated('a') && len(p.ran) > 0, result.Deadlock) })
	expectKillers(t, &world{tests: []test{{name: "TestLocks", body: runsClean('a')}, {name: "TestWaits", body: secondHangs}, {name: "TestZ", body: clean(checks('a'))}}},
		"TestZ", "TestLocks+TestWaits+TestZ TestZ TestWaits")
}

func TestAFailureAfterALeakIsTriedAlone(t *testing.T) {
	leaks := clean(func(p *process) {
		if p.mutated('a') {
			p.left["p.v"] = 1
		}
	})
	notices := clean(func(p *process) { p.failIf(p.mutated('a') && len(p.ran) > 0) })
	d := expectKillers(t, &world{tests: []test{{name: "TestLeaks", body: leaks}, {name: "TestNotices", body: notices}}},
		"TestNotices", "TestLeaks+TestNotices TestLeaks TestNotices")
	if !d.KilledTogether {
		t.Error("one test is said to be enough")
	}
}

func TestTestsThatShareAVariableRunApart(t *testing.T) {
	checksA := clean(checks('a'))
	expectKillers(t, &world{
		tests:  []test{{name: "TestA", body: checksA}, {name: "TestB", body: checksA}, {name: "TestC", body: checksA}},
		bodies: map[string]string{"TestA": "v++", "TestB": "_ = v"},
	}, "TestA TestB TestC", "TestA+TestC TestB")
}

func TestATestThatFailsAloneAnywayIsNoKiller(t *testing.T) {
	needsOthers := clean(func(p *process) { p.failIf(p.mutated('a') || len(p.ran) == 0) })
	w := &world{tests: []test{{name: "TestA", body: clean(checks('a'))}, {name: "TestNeedy", body: needsOthers}}}
	expectKillers(t, w, "TestA", "TestA+TestNeedy")
	if tests := w.suite.Profile.Tests; tests[0].FailsAlone || !tests[1].FailsAlone {
		t.Errorf("the profile has %+v", tests)
	}
}

func TestAFailureAtTheStartIsEveryTests(t *testing.T) {
	nothing := clean(func(*process) {})
	for _, reason := range []result.Reason{result.Panic, result.Clock} {
		expectKillers(t, &world{
			main:  func(p *process) { p.stopIf(p.mutated('a'), reason) },
			tests: []test{{name: "TestA", body: nothing}, {name: "TestB", body: nothing}},
		}, "!TestA !TestB", "")
	}
}

func TestASensitiveTestKillsInAPlainBuild(t *testing.T) {
	sensitive := func(p *process) { p.failIf(p.Harness || p.mutated('a')) }
	expectKillers(t, &world{tests: []test{{name: "TestA", body: clean(checks('a'))}, {name: "TestAllocs", body: sensitive}}},
		"TestA TestAllocs", "TestA TestAllocs")
}

func TestSubtestsAreNamed(t *testing.T) {
	table := clean(func(p *process) {
		if p.mutated('a') {
			p.failure, p.outcome.FailedSubtests = result.Panic, []string{"TestTable/checks", "TestTable/crashes", "TestTableToo/other"}
		}
	})
	w := (&world{tests: []test{{name: "TestTable", body: table}}, options: judge.Options{AllKillers: true}}).start(t)
	d := w.decide(w.caseOf('a'))
	if got := strings.Join(d.KillingSubtests, " ") + "; " + strings.Join(d.Crashed, " "); got != "p.TestTable/checks p.TestTable/crashes; p.TestTable p.TestTable/crashes" {
		t.Errorf("got %s", got)
	}
}
