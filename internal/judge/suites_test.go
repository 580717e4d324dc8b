package judge_test

import (
	"context"
	"errors"
	"testing"

	"github.com/gomut/gomut/internal/judge"
)

func TestAnySuiteMayDetect(t *testing.T) {
	own := (&world{startup: 9 * ms, tests: []test{{name: "TestOwn", body: func(p *process) {
		p.failIf(p.mutated('a'))
		p.reach('c', false)
		if p.mutated('b') {
			p.outcome.Activated = false
		}
	}}}}).start(t)
	own.other = (&world{name: "q", mutants: own.mutants, tests: []test{{name: "TestOther", body: func(p *process) {
		p.failIf(p.mutated('a') || p.mutated('b'))
		p.mutated('c')
	}}}}).start(t)
	own.expect('a', "killed/test-failed p.TestOwn")
	own.expect('b', "killed/test-failed q.TestOther")
	own.expect('c', "survived/not-caught q.TestOther", "")

	c := own.caseOf('a')
	c.LastKiller = "q.TestOther"
	if ruling, err := own.judge.Rule(t.Context(), own, c); ruling.KilledBy != c.LastKiller || err != nil {
		t.Errorf("the last killer did not come first: %s, %v", ruling.KilledBy, err)
	}
	if got := judge.Estimate(c); got != 10*ms+10*ms/4 {
		t.Errorf("the estimate is %s", got)
	}
}

// A trial that is cut short must never be taken for a pass or a failure.
func TestAnInterruptAtAnyMomentGivesNoVerdict(t *testing.T) {
	flaky := test{name: "TestFlaky", body: func(p *process) { p.mutated('b'); p.failIf(p.number == 1) }}
	sensitive := test{name: "TestAllocs", body: func(p *process) { p.failIf(p.Harness) }}
	killer := test{name: "TestA", parallel: true, body: func(p *process) { p.failIf(p.mutated('a') || p.mutated('z') || p.reach('c', !p.Probe)) }}
	for _, model := range []*world{
		{startup: 400 * ms, tests: []test{{name: "TestSlow", cost: 900 * ms, body: idle}, killer, {name: "TestB", parallel: true, body: runs('b')}}},
		{startup: 200 * ms, tests: []test{flaky, sensitive, killer}},
		{startup: 200 * ms, sockets: true, tests: []test{killer}},
		{startup: 900 * ms, sockets: true, workers: 1, tests: []test{killer}},
		{startup: 90 * ms, judge: judge.Judge{Quick: true}, tests: []test{{name: "TestA", body: checks('a')}}},
	} {
		for moment := 1; ; moment++ {
			w, trials := &world{startup: model.startup, tests: model.tests, sockets: model.sockets, workers: model.workers}, 0
			w.judge.Quick, w.interrupt = model.judge.Quick, func() error {
				if trials++; trials == moment {
					return context.Canceled
				}
				return nil
			}
			err := w.probe(t)
			for _, site := range []byte(sites) {
				if err == nil {
					_, err = w.judge.Rule(t.Context(), w, w.caseOf(site))
				}
				if err == nil {
					_, _, err = w.judge.Contradict(t.Context(), w, w.caseOf(site))
				}
			}
			if trials < moment && err == nil {
				break
			}
			if !errors.Is(err, context.Canceled) || trials != moment {
				t.Fatalf("interrupted at trial %d of %s: got %v", moment, w.trials(0), err)
			}
		}
	}
}
