package judge

import (
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
)

// A Purpose says why a trial is run.
type Purpose int

// The purposes. The first five are the rounds that a mutant goes through in one suite, and the code relies on their order.
const (
	LikelyTests Purpose = iota // the few quick tests that are most likely to fail
	QuickTests                 // all other quick tests that may notice the mutant
	SlowTests                  // the most promising of the slow ones
	NeededTests                // the suite, less the tests that are shown to be unable to notice it
	WholeSuite
	NewTests   // the tests that a survivor of an earlier run has not passed yet; see earlier.go
	FlakyTests // a run that includes the flaky tests, which a survivor must pass once
	InOrder    // the failing test again, after the earlier tests that may affect it; see order.go
	Confirming // the failing test again, by itself, with the mutant
	Unmutated  // a run without any mutant
	AllKillers // a batch of the tests that may kill a mutant which is known to be detected
	Alone      // one such test, in a process of its own; see killers.go
)

// mayBeLast reports whether passing a trial with this purpose can be enough to make the mutant a survivor of the suite.
func (p Purpose) mayBeLast() bool { return NeededTests <= p && p <= NewTests }

func (p Purpose) String() string {
	return [...]string{
		"likely tests", "quick tests", "slow tests", "all needed tests", "whole suites", "new tests", "flaky tests",
		"tests in written order", "confirming failures", "unmutated checks", "batches of tests", "single tests",
	}[p]
}

// A Trial is one process to run.
type Trial struct {
	Suite   *Suite
	Purpose Purpose
	Plan    probe.Plan
	Request trial.Request
	Access  probe.Access
	// Expected is how long it takes unmutated.
	Expected time.Duration
	// Calm asks for a processor to be kept free while it runs, so that a test which depends on time is not kept waiting.
	Calm bool
	// Worker, unless it is nil, is the number of the worker that must run the trial.
	Worker *int
	// Prolonged says that the trial has the longer time limits of a second try; see limits.go.
	Prolonged bool
	// Again says that the trial repeats a failure, to see whether it recurs.
	Again bool
	// FailedTest is then the test that failed, or is empty for a failure outside the tests.
	FailedTest string

	epoch   int  // the epoch of the suite's Trust when the trial was asked for
	isEarly bool // its limits came from a partial profile
}

// A Check is an unmutated trial whose outcome goes to the suite's [Trust], and so serves all mutants.
type Check struct {
	Trial
	Times int // how many such runs are wanted
}

// Effort returns what the trial is expected to cost the run. Waiting costs little, since many trials can wait at once.
func (t Trial) Effort() time.Duration { return effort(t.Suite.Profile, t.Expected) }

// effort converts elapsed time in a suite to its cost for the run. It scales the time by the share of a processor that the suite
// keeps busy, but counts at least a sixteenth even of a suite that only waits.
func effort(p *probe.Profile, wall time.Duration) time.Duration {
	const shareOfWaiting = 1.0 / 16
	return time.Duration(float64(wall) * min(max(p.Busy(), shareOfWaiting), 1))
}

// unmutated returns a trial of a plan without any mutant.
func (r *rules) unmutated(s *Suite, plan probe.Plan) Trial {
	t := Trial{
		Suite: s, Purpose: Unmutated, Plan: plan, Request: s.Profile.Request(plan, s.Trust.excluded),
		Access: s.Trust.access, Expected: expectedWall(s, plan), epoch: s.Trust.epoch, isEarly: s.Profile.Partial,
	}
	t.Request.Limits = r.Unmutated
	if plan != nil {
		t.Request.Limits.Clock = s.Profile.PlanClock()
	}
	return t
}

// mutated returns a trial of an attempt's mutant.
func (r *rules) mutated(a attempt, prolonged bool) Trial {
	t := r.unmutated(a.suite, a.plan)
	t.Purpose, t.Prolonged = a.purpose, prolonged
	t.Request.Limits = r.limits(a.suite, a.plan, prolonged)
	t.Request.FailFast, t.Request.Watch = true, prolonged
	// A failed test that leaves its table early may skip its clean-up. That is harmless only in a Private suite, where all that
	// it leaves goes away with the process and the scratch copy.
	t.Request.LeavesLoops = t.Access == probe.Private
	// To find all the killers, the process must go on after a failure.
	if a.purpose >= AllKillers {
		t.Request.FailFast, t.Request.ListsSubtests, t.Request.Limits.Grace = false, true, 0
	}
	// A first try that is still computing when its time runs out goes on under the limits of a second try.
	if !prolonged {
		longer := r.limits(a.suite, a.plan, true)
		longer.Grace, t.Request.Limits.Longer = t.Request.Limits.Grace, &longer
	}
	r.watchLeftovers(&t.Request, a)
	if a.build != nil {
		t.Request.Binary, t.Request.Patch = a.build.Binary, a.build.Patch
	} else {
		t.Request.Mutant = r.Mutant.ID
	}
	return t
}

// expectedWall returns how long a plan takes unmutated. A test that the profile does not list may take all of the suite's time.
func expectedWall(s *Suite, plan probe.Plan) time.Duration {
	p := s.Profile
	if plan == nil {
		return p.Whole.Wall
	}
	wall := p.Startup.Wall
	for _, test := range plan {
		index, listed := s.Trust.indexOf[test]
		if !listed {
			return p.Whole.Wall
		}
		wall += p.Tests[index].Cost.Wall
	}
	return wall
}
