package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/probe"
)

// A test may fail with a mutant by itself, and yet pass in the whole suite, after the tests before it have filled a cache
// or advanced a counter. The reverse happens too. This file says which earlier tests a test must therefore be run after.

// confirmInOrder runs a test that has failed in a chosen plan again, after the earlier tests that may affect it. Known is what
// the failed plan does unmutated. If the plan had all those tests before it already, isInDoubt is false, and the failure can
// count as it is. Otherwise the new attempt decides, and next is its step.
func (r *rules) confirmInOrder(f failure, known planResult) (next Step, isInDoubt bool) {
	p := f.suite.Profile
	last, listed := f.suite.Trust.indexOf[f.test]
	if !listed {
		return nil, true // The test's place is unknown, so the later trial of the whole suite must decide.
	}
	site := p.Sites[r.Mutant.ID]
	infecting := site.MayInfect()
	infects := site.Unattributed || f.purpose == NeededTests || slices.Contains(infecting, int32(last))
	// If the test fails without infecting the mutant, or takes other paths in this plan, it is known to depend on other tests. It
	// then runs after every earlier test that may leave something behind or infects the mutant.
	dependsOnOthers := !infects || slices.Contains(known.paths.Other, f.test)
	state := stateIn(known, p.Tests[last])
	plan := namesOf(p, func(index int32) bool {
		test := p.Tests[index]
		switch {
		case int(index) == last:
			return true
		case int(index) > last && !p.Tests[last].Parallel, f.suite.Trust.excluded[test.Name] != 0:
			return false
		case dependsOnOthers:
			return !test.State.IsClean() || slices.Contains(infecting, index)
		}
		return mayAffect(p, test, state)
	})
	// The failure needs no second trial if the tests that ran up to it were just those of the new plan. Two kinds of further test
	// are harmless, and are left out of that comparison: one that comes earlier in the suite anyway, and one that leaves nothing behind.
	ran := slices.DeleteFunc(slices.Clone(f.plan[:slices.Index(f.plan, f.test)+1]), func(name string) bool {
		index, listed := f.suite.Trust.indexOf[name]
		return listed && !slices.Contains(plan, name) && (index < last || p.Tests[index].State.IsClean())
	})
	if infects && slices.Equal(plan, ran) {
		return nil, false
	}
	again := attempt{suite: f.suite, purpose: InOrder, plan: plan, earlier: f.records}
	// If the new plan takes at least half as long as the whole suite up to this test, the whole suite is run in its place. That
	// stops at the failure too, and unlike a new plan it is already known to pass unmutated.
	if wall := expectedWall(f.suite, plan); 2*wall >= p.Startup.Wall+p.Tests[last].End {
		again.purpose, again.plan = WholeSuite, nil
	}
	next, _ = r.try(again)
	return next, true
}

// mayAffect reports whether an earlier test may change the values that a later test computes, even though the later test takes
// the same paths either way. That is likely if both change the same state. But snapshots do not show reads, so any earlier test
// that changes something counts too, if it costs little to run: it is quick, or its suite mostly waits.
func mayAffect(p *probe.Profile, earlier probe.Test, later probe.State) bool {
	isCheap := isQuick(earlier) || p.MostlyWaits() && earlier.State.IsListed
	return earlier.State.Overlaps(later) || earlier.State.Sets && isCheap
}

// mayPrepare returns the earlier tests that may set something up for a test, whatever they cost to run. Without them, even a
// steady test may fail at random, as when one of them seeds a generator.
func (t *Trust) mayPrepare(test string) probe.Plan {
	last, listed := t.indexOf[test]
	return namesOf(t.profile, func(index int32) bool {
		earlier := t.profile.Tests[index]
		return listed && int(index) < last && t.excluded[earlier.Name] == 0 &&
			(earlier.State.Sets || earlier.State.Overlaps(t.profile.Tests[last].State))
	})
}

// stateIn returns what is known of a test's use of shared state. That comes from the probe if its list is complete, and else from
// the snapshots of a plan's check.
func stateIn(known planResult, test probe.Test) probe.State {
	if test.State.IsListed {
		return test.State
	}
	return probe.StateOf(known.leftovers.Of(test.Name))
}

// forerunners returns, for each test of a profile, the quick earlier tests that may affect it. If a plan runs those first, the
// test's failure needs no second trial from confirmInOrder.
func forerunners(p *probe.Profile) [][]int32 {
	var setters []int32
	before := make([][]int32, len(p.Tests))
	for i, test := range p.Tests {
		for _, setter := range setters {
			if mayAffect(p, p.Tests[setter], test.State) && (test.State.IsListed || p.Tests[setter].State.Sets) {
				before[i] = append(before[i], setter)
			}
		}
		if isQuick(test) && !test.Parallel && !test.State.IsClean() && p.Excluded[test.Name] == 0 {
			setters = append(setters, int32(i))
		}
	}
	return before
}
