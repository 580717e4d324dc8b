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
	// Only the tests that had begun matter. The plan may also list excluded ones, which did not count as begun.
	begun := upTo(a.plan, f.records[0].Outcome.Started+len(s.Trust.excluded))
	switch known, ok := s.Trust.plans[keyOf(begun)]; {
	case !ok:
		return r.firstCheck(s, begun)
	case !known.passes:
		return nil
	case a.plan != nil && a.purpose != InOrder && r.mayBeMasked(f, known):
		return r.confirmInOrder(f, known)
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

// mayBeMasked reports whether a test that failed in a chosen plan might pass in the whole suite, after the tests before it
// have filled a cache or set a variable. There are three signs of that.
func (r *rules) mayBeMasked(f failure, known planResult) bool {
	p := f.suite.Profile
	index, listed := f.suite.Trust.indexOf[f.test]
	if !listed || slices.Contains(known.paths.Other, f.test) {
		return true
	}
	if f.purpose != NeededTests && !r.mayInfect(p, index) {
		return true
	}
	return slices.ContainsFunc(p.Tests[:index], func(earlier probe.Test) bool {
		return earlier.Leaves == probe.Changes && isQuick(earlier.Unit) && !slices.Contains(f.plan, earlier.Name)
	})
}

// confirmInOrder runs the failing test after those that the whole suite runs before it, less the ones that cannot affect it.
func (r *rules) confirmInOrder(f failure, known planResult) Step {
	p := f.suite.Profile
	last, listed := f.suite.Trust.indexOf[f.test]
	if !listed {
		return nil // The whole suite comes soon enough.
	}
	infecting, takesOtherPaths := p.Sites[r.Mutant.ID].MayInfect(), slices.Contains(known.paths.Other, f.test)
	plan := namesOf(p, func(index int32) bool {
		test := p.Tests[index]
		if int(index) == last || int(index) > last && !p.Tests[last].Parallel {
			return int(index) == last
		}
		if takesOtherPaths || !r.mayInfect(p, last) {
			return test.Leaves != probe.Nothing || slices.Contains(infecting, index)
		}
		return test.Leaves == probe.Changes && isQuick(test.Unit)
	})
	step, _ := r.try(attempt{suite: f.suite, purpose: InOrder, plan: plan})
	return step
}

// mayInfect reports whether a test, in the whole suite, infects the mutant or may see what an initialiser has made of it.
func (r *rules) mayInfect(p *probe.Profile, test int) bool {
	site := p.Sites[r.Mutant.ID]
	return site.Unattributed || slices.Contains(site.MayInfect(), int32(test))
}
