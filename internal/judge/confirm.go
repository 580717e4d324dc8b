package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/probe"
)

// A failure is all that a mutant's trials have shown of one test that did not pass.
type failure struct {
	attempt
	test    string     // empty if it lay outside the tests
	units   probe.Plan // the test, or those of its subtests that the attempt runs
	records []Record   // the trials in which it failed
	passes  int        // the trials in which it did not
}

// confirm takes an attempt's failures through the checks that make them a kill. It returns the next step, or nil
// if they turn out to prove nothing. docs/safety.md explains each check.
func (r *rules) confirm(a attempt, failures []Record, passes int) Step {
	s, f := a.suite, r.commonest(a, failures, passes)
	if step := r.awaitProfile(s); step != nil {
		return step
	}
	if known, ok := s.Trust.plans[keyOf(nil)]; ok && !known.passes {
		return stoppedPassing(s)
	}
	if step := r.checkSharedState(f); step != nil {
		return step
	}
	// What failed must pass without the mutant. A plan may not, as tests can depend on those that it leaves out.
	begun := upTo(a.plan, f.records[0].Outcome.Started+len(s.Trust.excluded))
	switch known, ok := s.Trust.plans[keyOf(begun)]; {
	case !ok:
		return r.firstCheck(s, begun)
	case !known.passes:
		return nil
	case a.plan != nil && a.purpose != NeededTests && r.mayBeMasked(f, known):
		return r.confirmInOrder(f)
	}
	if step := r.checkChance(f); step != nil {
		return step
	}
	return detected(s, f.records[len(f.records)-1].Outcome)
}

// commonest returns the test that failed first most often, with the trials in which it failed again by itself.
func (r *rules) commonest(a attempt, failures []Record, passes int) failure {
	f, counts := failure{attempt: a, passes: passes}, map[string]int{}
	for i, record := range failures {
		test := record.Outcome.Culprit()
		counts[test]++
		if i == 0 || counts[test] > counts[f.test] {
			f.test = test
		}
	}
	f.units = slices.DeleteFunc(slices.Clone(a.plan), func(unit string) bool { return probe.TestOf(unit) != f.test })
	if len(f.units) == 0 {
		f.units = probe.Plan{f.test}
	}
	f.records = slices.DeleteFunc(slices.Concat(failures, r.recordsOf(f.alone())), func(record Record) bool {
		return record.Outcome.Passed() || record.Outcome.RanShort || record.Outcome.Culprit() != f.test
	})
	return f
}

// alone returns the attempt that runs only what failed.
func (f failure) alone() attempt { return attempt{f.suite, Confirming, f.units, f.build} }

// firstCheck is the first unmutated run of a plan. It is traced, to see whether its tests do what they do in the whole suite.
func (r *rules) firstCheck(s *Suite, plan probe.Plan) Check {
	check := Check{r.unmutated(s, plan), 1}
	if plan != nil && s.Profile.Schemata {
		check.Request.Probe, check.Request.Trace, check.Request.FailFast = true, true, true
	}
	return check
}

// upTo returns the start of a plan that holds its first n tests, and at least one.
func upTo(plan probe.Plan, n int) probe.Plan {
	tests := plan.Tests()
	if n >= len(tests) {
		return plan
	}
	firstLeftOut := tests[max(n, 1):]
	end := slices.IndexFunc(plan, func(unit string) bool { return len(firstLeftOut) > 0 && probe.TestOf(unit) == firstLeftOut[0] })
	if end < 0 {
		return plan
	}
	return slices.Clip(plan[:end])
}

// testsUpTo returns the suite's tests in written order, as far as the given one. It returns the whole suite if that is no shorter.
func (*rules) testsUpTo(s *Suite, last string) (plan probe.Plan) {
	end, listed := s.Trust.indexOf[last]
	if !listed || s.Profile.Tests[end].Parallel || end == len(s.Profile.Tests)-1 {
		return nil
	}
	for _, test := range s.Profile.Tests[:end+1] {
		plan = append(plan, test.Name)
	}
	return plan
}

// mayBeMasked reports whether a test that failed in a chosen order might pass in the written one, after the tests before it
// have filled a cache or set a variable.
func (r *rules) mayBeMasked(f failure, known planResult) bool {
	index, listed := f.suite.Trust.indexOf[f.test]
	site := f.suite.Profile.Sites[r.Mutant.ID]
	return !listed || slices.Contains(known.unusual, f.test) || !slices.Contains(site.Infecting, probe.UnitID{Test: int32(index)})
}

// confirmInOrder runs the failing test after the ones that the whole suite runs before it.
func (r *rules) confirmInOrder(f failure) Step {
	plan := r.testsUpTo(f.suite, f.test)
	if plan == nil {
		return nil // The whole suite comes soon enough.
	}
	step, _ := r.try(attempt{suite: f.suite, purpose: NeededTests, plan: plan})
	return step
}

