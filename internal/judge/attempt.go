package judge

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// An attempt is a mutant's run of some tests, with the checks that a failure must pass to count.
type attempt struct {
	*hearing
	suite  *probe.Suite
	plan   []*probe.Unit        // nil for the whole suite
	mutate func(*trial.Request) // makes an unmutated request the mutant's
}

// A finding is what an attempt has shown.
type finding int

const (
	settled      finding = iota // the tests pass, or the ruling is set
	inconclusive                // the plan does not pass unmutated either
	outdated                    // the suite has changed meanwhile
)

// maxAttempts bounds the tries at one suite; each follows a change such as a flaky test set aside.
const maxAttempts = 10

// schema returns the attempt that activates the mutant in a suite's own binary.
func (h *hearing) schema(s *probe.Suite, plan []*probe.Unit) attempt {
	return attempt{h, s, plan, func(r *trial.Request) { r.Mutant = h.Mutant.ID }}
}

func (a attempt) conduct(ctx context.Context) (conclusive bool, err error) {
	for range maxAttempts {
		if found, err := a.once(ctx); found != outdated || err != nil {
			return found == settled, err
		}
	}
	a.leaveOpen(result.Flaky, "the tests of %s keep failing at random", a.suite.Path)
	return true, nil
}

func (a attempt) once(ctx context.Context) (finding, error) {
	s := a.suite
	release, exclusive := s.Turn()
	defer release()
	outcome, err := a.runMutant(ctx)
	if err != nil {
		return 0, err
	}
	if s.Harness {
		a.history.learn(s, a.Mutant, a.plan, outcome)
	}
	switch {
	case outcome.Passed() && s.Harness && !outcome.Activated:
		a.leaveOpen(result.Error, "the test binary of %s did not activate it", s.Path)
		return settled, nil
	case outcome.Passed():
		return settled, nil
	case outcome.Denied != "":
		a.leaveOpen(result.Sandbox, "it makes the tests of %s write outside the sandbox", s.Path)
		a.ruling.Output = outcome.Output
		return settled, nil
	}
	defer a.Ledger.spend(Checking, time.Now())
	if found, err := a.checkUnmutated(ctx, outcome, exclusive); found != settled || a.ruling.Status != "" || err != nil {
		return found, err
	}
	if steady, err := s.Vouch(ctx, a.worker, outcome.Culprit(), exclusive); !steady || err != nil {
		return outdated, err
	}
	// Another worker, or an earlier mutant, may have been in the way at just that moment.
	if s.Stateful && (exclusive || outcome.Wall < time.Second/4) {
		if outcome, err = a.runMutant(ctx); err != nil {
			return 0, err
		}
		if outcome.Passed() {
			if !exclusive {
				s.GoSerial()
			}
			return settled, nil
		}
	}
	a.convict(s, outcome)
	return settled, nil
}

// runMutant gives a process that runs out of time a second, longer try.
func (a attempt) runMutant(ctx context.Context) (*trial.Outcome, error) {
	request := a.request(a.suite, a.plan)
	a.mutate(&request)
	outcome, err := a.run(ctx, request)
	if err != nil || outcome.Failure != result.Clock {
		return outcome, err
	}
	a.prolong(&request, a.suite, a.plan)
	request.Watch = true
	return a.run(ctx, request)
}

func (h *hearing) run(ctx context.Context, request trial.Request) (*trial.Outcome, error) {
	began := time.Now()
	outcome, err := h.worker.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	h.Ledger.spend(activityOf(request, outcome), began)
	maps.Copy(h.ruling.Inputs, outcome.Inputs)
	return outcome, nil
}

// checkUnmutated makes sure that what failed passes without the mutant.
func (a attempt) checkUnmutated(ctx context.Context, failure *trial.Outcome, exclusive bool) (finding, error) {
	s := a.suite
	started := failure.Started + s.NumAside() // a plan may list tests that are set aside
	if a.plan != nil {
		begun := upTo(a.plan, started)
		if passes, err := s.Passes(ctx, a.worker, begun, a.request(s, begun).Limits); !passes || err != nil {
			return inconclusive, err
		}
	}
	if !s.Stateful {
		return settled, nil
	}
	if !exclusive {
		plan := a.plan
		if plan == nil && s.Harness {
			plan = s.Tests
		}
		outcome, err := s.Unmutated(ctx, a.worker, s.Request(upTo(plan, started)))
		if err != nil || outcome.Passed() && !strings.Contains(failure.Output, "address already in use") {
			return settled, err
		}
		s.GoSerial()
		return outdated, nil
	}
	for range 3 { // a failing run may clean up after the mutant
		if outcome, err := s.Unmutated(ctx, a.worker, s.Request(nil)); err != nil || outcome.Passed() {
			return settled, err
		}
	}
	a.leaveOpen(result.SharedState, "the tests of %s no longer pass unmutated: a mutant has damaged state outside the process, "+
		"such as a database or a shared file; restore it, and have the tests reset it when they start", s.Path)
	return settled, nil
}

// upTo returns the start of a plan that holds its first n tests, and at least one.
func upTo(plan []*probe.Unit, n int) []*probe.Unit {
	for i, unit := range plan {
		if i == 0 || unit.Test != plan[i-1].Test {
			if n--; n < 0 && i > 0 {
				return slices.Clip(plan[:i])
			}
		}
	}
	return plan
}
