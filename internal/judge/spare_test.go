package judge_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/judge"
)

// clean makes a test that snapshots show to leave nothing behind.
func clean(body func(*process)) func(*process) {
	return func(p *process) { p.left = map[string]uint64{}; body(p) }
}

// sets makes a test that leaves a variable with some value.
func sets(value uint64, body func(*process)) func(*process) {
	return func(p *process) { p.left = map[string]uint64{"p.v": value}; body(p) }
}

func TestWhichTestsASurvivorIsSpared(t *testing.T) {
	const long = 300 * ms
	leaks := func(p *process) {
		if p.mutated('a') {
			p.left["p.v"]++
		}
	}
	afterSetter := func(p *process) { p.mutated('a'); p.reach('b', slices.Contains(p.ran, "B")) }
	for name, c := range map[string]struct {
		a, b, c func(*process)
		costOfB time.Duration
		options judge.Options
		want    string // the trials after those of likely tests
	}{
		"it leaves nothing":              {a: clean(runs('a')), b: clean(idle), c: clean(idle), costOfB: long, want: "!A"},
		"the user wants the whole suite": {a: clean(runs('a')), b: clean(idle), c: clean(idle), costOfB: long, options: judge.Options{WholeSuite: true}, want: "!all"},
		"too little would be saved":      {a: clean(runs('a')), b: clean(idle), c: clean(idle), costOfB: 40 * ms, want: "!all"},
		"the mutant leaves something":    {a: clean(leaks), b: clean(idle), c: clean(idle), costOfB: long, want: "!A !all"},
		"it leaves what it always does":  {a: sets(1, runs('a')), b: clean(idle), c: clean(idle), costOfB: long, want: "!A A"},
		"it leaves something else":       {a: sets(1, leaks), b: clean(idle), c: clean(idle), costOfB: long, want: "!A A !all"},
		"it leaves what cannot be seen":  {a: runs('a'), b: clean(idle), c: clean(idle), costOfB: long, want: "!all"},
		"only the mutant does": {a: clean(func(p *process) {
			if p.mutated('a') {
				p.left = nil
			}
		}), b: clean(idle), c: clean(idle), costOfB: long, want: "!A !all"},
		"nothing comes after that":        {a: clean(idle), b: clean(idle), c: runs('a'), costOfB: long, want: "!C"},
		"a quick test sets state":         {a: sets(1, idle), b: clean(idle), c: clean(runs('a')), costOfB: long, want: "!A+C"},
		"a slow one does, to no effect":   {a: clean(idle), b: sets(1, idle), c: clean(runs('a')), costOfB: long, want: "C !C"},
		"both work on one variable":       {a: clean(idle), b: sets(1, idle), c: sets(2, runs('a')), costOfB: long, want: "C !all"},
		"a slow one does, and it matters": {a: clean(idle), b: sets(1, idle), c: clean(afterSetter), costOfB: long, want: "C !all"},
	} {
		w := (&world{options: c.options, tests: []test{{name: "A", body: c.a}, {name: "B", cost: c.costOfB, body: c.b}, {name: "C", body: c.c}}}).start(t)
		mutant, before := w.caseOf('a'), len(w.log)
		mutant.PassedLikely = true
		if d := w.decide(mutant); d.Label() != "survived/not-caught" || w.trials(before) != c.want {
			t.Errorf("%s: %s after %q, want %q", name, d.Label(), w.trials(before), c.want)
		}
	}
}

func TestALeakIsKilledByTheTestThatWouldHaveBeenSpared(t *testing.T) {
	w := (&world{tests: []test{
		{name: "TestLeak", body: clean(func(p *process) {
			if p.mutated('a') {
				p.left["p.lock"] = 1
			}
		})},
		{name: "TestSlow", cost: 90 * ms, body: clean(func(p *process) { p.failIf(p.hasMutant() && len(p.ran) > 0) })},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestSlow")
}

func TestAKillIsConfirmedAfterTheTestsThatSetState(t *testing.T) {
	w := (&world{tests: []test{
		{name: "TestSetsUp", body: sets(1, idle)}, {name: "TestSlow", cost: 90 * ms, body: clean(idle)},
		{name: "TestA", body: clean(func(p *process) {
			masked, plain := p.mutated('a'), p.mutated('b')
			p.failIf(plain || masked && !slices.Contains(p.ran, "TestSetsUp"))
		})},
	}}).start(t)
	w.expect('a', "survived/not-caught p.TestA")
	before := len(w.log)
	w.expect('b', "killed/test-failed p.TestA")
	if got := w.trials(before); !strings.HasPrefix(got, "!TestSetsUp+TestA ") || strings.Count(got, "!") != 1 {
		t.Errorf("got %s", got)
	}
}

func TestAnyQuickTestMayNoticeWhatAnInitialiserComputed(t *testing.T) {
	w := (&world{main: runs('a'), tests: []test{
		{name: "TestSlow", cost: 9 * time.Second, body: clean(idle)}, {name: "TestTable", body: func(p *process) { p.failIf(p.hasMutant()) }},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestTable", "!TestTable TestTable*5 !TestTable*2")
}

func TestAKillAfterSlowTestsIsConfirmedOnceByTheWholeSuite(t *testing.T) {
	w := (&world{waits: true, tests: []test{
		{name: "TestFills", cost: 9 * time.Second, body: sets(1, idle)}, {name: "TestA", cost: 90 * ms, body: sets(2, checks('a'))},
	}}).start(t)
	w.expect('a', "killed/test-failed p.TestA", "!TestA TestA !all TestA !TestA")
}
