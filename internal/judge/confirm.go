package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/probe"
)

// A failure collects what a mutant's trials have shown of one test that failed.
type failure struct {
	attempt
	test    string   // empty for a failure outside the tests, as in TestMain
	records []Record // the trials in which the test failed
	passes  int      // how many of the attempt's trials passed
}

// confirm takes an attempt's failures through the checks that make them a kill. It returns the next step, or nil
// if they turn out to prove nothing. docs/safety.md explains each check.
func (r *rules) confirm(a attempt, failures []Record, passes int) Step {
	s, f := a.suite, r.mostFrequentFailure(a, failures, passes)
	if step := r.awaitProfile(s); step != nil {
		return step
	}
	if known, ok := s.Trust.plans[keyOf(nil)]; ok && !known.passes {
		return stoppedPassing(s)
	}
	if step := r.checkSharedState(f); step != nil {
		return step
	}
	// The plan that failed must pass without the mutant. It might not, since its tests can depend on others that it leaves out.
	// Only the part of the plan that had begun matters. Outcome.Started does not count the excluded tests that the plan may list,
	// so that many more are taken.
	begun := a.plan[:min(len(a.plan), max(f.records[0].Outcome.Started+len(s.Trust.excluded), 1))]
	switch known, ok := s.Trust.plans[keyOf(begun)]; {
	case !ok:
		return r.firstCheck(s, begun)
	case !known.passes:
		return nil
	case a.plan != nil && a.purpose != InOrder && a.purpose != Alone:
		if step, isInDoubt := r.confirmInOrder(f, known); isInDoubt {
			return step
		}
	}
	if step := r.checkChance(f); step != nil {
		return step
	}
	// The verdict is taken from a second, longer try if there was one, since that sees a failure even in a test that then hangs.
	best := max(slices.IndexFunc(f.records, func(record Record) bool { return record.Prolonged }), 0)
	return detected(s, f.records[best].Outcome)
}

// mostFrequentFailure picks the test that was most often the first to fail in a trial. It collects that test's failures from the
// given trials, from the attempt's earlier ones, and from the repeats in which the test ran by itself.
func (r *rules) mostFrequentFailure(a attempt, failures []Record, passes int) failure {
	f, counts := failure{attempt: a, passes: passes}, map[string]int{}
	for i, record := range failures {
		test := record.Outcome.Culprit()
		counts[test]++
		if i == 0 || counts[test] > counts[f.test] {
			f.test = test
		}
	}
	f.records = slices.DeleteFunc(slices.Concat(failures, a.earlier, r.recordsOf(f.alone())), func(record Record) bool {
		return record.Outcome.Passed() || record.Outcome.RanShort || record.Outcome.Culprit() != f.test
	})
	return f
}

// alone returns the attempt that runs only the test that failed.
func (f failure) alone() attempt {
	return attempt{suite: f.suite, purpose: Confirming, plan: probe.Plan{f.test}, build: f.build}
}

// firstCheck is the first unmutated run of a plan. It is traced, to see whether its tests do what they do in the whole suite.
func (r *rules) firstCheck(s *Suite, plan probe.Plan) Check {
	check := Check{r.unmutated(s, plan), 1}
	if plan != nil && s.Profile.Schemata {
		check.Request.Probe, check.Request.Trace, check.Request.FailFast = true, true, true
		// The probe may not have learnt which package-level state a test touches, because an earlier test had left a goroutine running,
		// say, which spoils all later snapshots. This plan may leave that earlier test out, so it is worth taking them again.
		check.Request.Leftovers = slices.ContainsFunc(testsOf(s, plan), func(test *probe.Test) bool { return !test.State.IsListed })
	}
	return check
}
