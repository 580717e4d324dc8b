package probe

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// A test may kill once it has passed unmutated this often, or for this long.
const (
	steadyRuns = 20
	steadyTime = 3 * time.Second
)

type tally struct {
	runs  int
	spent time.Duration
}

func (t *tally) add(wall time.Duration) { t.runs, t.spent = t.runs+1, t.spent+wall }

// ErrErratic is the error for a failure outside the tests, in a suite that has also failed so unmutated.
var ErrErratic = errors.New("fails now and then outside its tests, without any mutant")

// distrust draws the consequence of an unmutated failure that does not always happen. Exclusive describes that run's turn.
func (s *Suite) distrust(failure *trial.Outcome, exclusive bool) {
	switch {
	case s.Stateful && !exclusive:
		s.GoSerial()
	case len(failure.Failed) == 0:
		s.mu.Lock()
		s.erratic = true
		s.mu.Unlock()
	case s.setAside(Flaky, failure.Failed):
		s.notify(result.CodeFlakyTest, "flaky: %s fails now and then without any mutant, and is not trusted to kill", s.name(failure.Failed))
	}
}

// Vouch repeats a test unmutated until it has earned trust. If it reports false, the suite has changed
// (the test is set aside, say) and the mutant must be tried again. The caller must have a Turn.
func (s *Suite) Vouch(ctx context.Context, w trial.Runner, name string, exclusive bool) (bool, error) {
	test := &Unit{}
	if i := slices.IndexFunc(s.Tests, func(t *Unit) bool { return t.Name == name }); i >= 0 {
		test = s.Tests[i]
	}
	for {
		s.mu.Lock()
		isAside, isErratic := s.aside[name] != 0, s.erratic && name == ""
		isSteady := s.wholeRuns.runs+test.aloneRuns.runs >= steadyRuns || s.wholeRuns.spent+test.aloneRuns.spent >= steadyTime
		passesAlone, tried := s.orders[name]
		s.mu.Unlock()
		switch {
		case isErratic:
			return false, ErrErratic
		case isAside || isSteady:
			return !isAside, nil
		}
		plan, runs := []*Unit(nil), &s.wholeRuns
		if test.Name != "" && (passesAlone || !tried) && s.Whole.Wall > 4*(s.Startup.Wall+test.Cost.Wall) {
			plan, runs = []*Unit{test}, &test.aloneRuns
		}
		outcome, err := s.Unmutated(ctx, w, s.Request(plan))
		if err != nil {
			return false, err
		}
		if !outcome.Passed() && (plan == nil || tried) {
			s.distrust(outcome, exclusive)
			return false, nil
		}
		s.mu.Lock()
		if outcome.Passed() {
			runs.add(outcome.Wall)
		}
		if plan != nil {
			s.orders[name] = outcome.Passed()
		}
		s.mu.Unlock()
	}
}

// Passes reports whether a plan passes unmutated within the given limits, which it finds out only once.
// The caller must Hold the suite.
func (s *Suite) Passes(ctx context.Context, w trial.Runner, plan []*Unit, limits trial.Limits) (bool, error) {
	r := s.Request(plan)
	r.Limits, r.FailFast = limits, true
	key := strings.Join(r.Plan, "\n")
	s.mu.Lock()
	passes, known := s.orders[key]
	s.mu.Unlock()
	if known {
		return passes, nil
	}
	outcome, err := s.Unmutated(ctx, w, r)
	if err != nil {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.orders[key] = outcome.Passed()
	return outcome.Passed(), nil
}

// Usable reports whether a unit is worth a place in a plan: it is not set aside, nor known to need other tests.
func (s *Suite) Usable(unit *Unit) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	passes, known := s.orders[unit.Name]
	return s.aside[unit.Test.Name] == 0 && (passes || !known)
}
