package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// checkSharedState makes sure that a suite which shares state with other processes still passes unmutated, just after the failure.
// An earlier mutant may have left a row in a database, say, on which all tests now fail.
func (r *rules) checkSharedState(f failure) Step {
	const tries = 3 // A failing run may clean up after the mutant.
	s := f.suite
	if s.Trust.access == probe.Private {
		return nil
	}
	// By default the whole suite runs, which also lets its later tests clean up after the mutant.
	recheck := attempt{suite: s, purpose: Unmutated}
	// If other trials run beside this one, each further test could clash with theirs, so it stops at the failing test.
	// Only a binary with schemata has the harness that can stop it there.
	if s.Trust.access == probe.Shared && !s.Trust.hasOneWorker && s.Profile.Schemata {
		recheck.plan = testsUpTo(s, f.test)
	}
	// If the tests that led to the failure are known to pass unmutated, they are enough to tell whether it was the mutant's.
	if known := s.Trust.plans[keyOf(f.plan)]; f.plan != nil && known.passes {
		recheck.plan = f.plan
	}
	failed := 0
	// Only the unmutated runs since the first failure count. If one of them fails, the next runs the whole suite.
	for _, record := range r.History[slices.IndexFunc(r.History, func(h Record) bool { return h.Outcome == f.records[0].Outcome }):] {
		switch {
		case record.Suite != s || record.Purpose != Unmutated:
		case record.Outcome.Passed():
			return nil
		default:
			failed, recheck.plan = failed+1, nil
		}
	}
	if failed < tries {
		// This is a Trial and not a Check, since its outcome concerns only this failure, and must go into this mutant's history.
		t := r.unmutated(s, recheck.plan)
		t.Worker = &f.records[0].Outcome.Worker // Each worker may have a database of its own.
		return t
	}
	return stoppedPassing(s)
}

func stoppedPassing(s *Suite) Decision {
	return undecided(result.SharedState, "the tests of %s no longer pass unmutated: a mutant has damaged state outside the process, "+
		"such as a database or a shared file; restore it, and have the tests reset it when they start", s.Path)
}

// testsUpTo returns the suite's tests in written order, as far as the given one. It returns nil, which is the whole suite, if the
// test is the last, is parallel, or is not in the profile.
func testsUpTo(s *Suite, last string) (plan probe.Plan) {
	end, listed := s.Trust.indexOf[last]
	if !listed || s.Profile.Tests[end].Parallel || end == len(s.Profile.Tests)-1 {
		return nil
	}
	for _, test := range s.Profile.Tests[:end+1] {
		plan = append(plan, test.Name)
	}
	return plan
}
