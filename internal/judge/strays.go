package judge

import (
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
)

// A stray is a function that a test runs with a mutant, and does not run in the profile. All that is known of how tests affect
// each other comes from the profile, so through a stray a test may read or leave state that none of it shows.

// straysOf returns, sorted, the functions that some tests of a trial strayed into. The empty name stands for the code between and
// after the tests, as in [trial.Entered].
func straysOf(s *Suite, outcome *trial.Outcome, tests []string) (strays Functions) {
	p := s.Profile
	for _, test := range tests {
		usual := p.Outside
		switch index, listed := s.Trust.indexOf[test]; {
		case test == trial.BeforeTests: // No test has left anything yet, and each of them sees what this code leaves.
			continue
		case listed:
			usual = p.Tests[index].Entered
		default:
			// What runs while several tests do is recorded as outside them, and every parallel test's list has it. That list is
			// all that counts: what ran only before the tests has not made any of them a reader.
			if index := slices.IndexFunc(p.Tests, func(t probe.Test) bool { return t.Parallel }); index >= 0 {
				usual = p.Tests[index].Entered
			}
		}
		for function := range outcome.Entered.By(test) {
			if _, isUsual := slices.BinarySearch(usual, function); !isUsual && 0 <= function && int(function) < len(p.Functions) {
				strays = append(strays, function)
			}
		}
	}
	return setOf(strays)
}

// setOf sorts numbers in place, and drops the duplicates.
func setOf(numbers []int32) Functions {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// hasStray reports whether any test of a trial strayed into a function for which is reports true.
func hasStray(s *Suite, outcome *trial.Outcome, is func(outline.Key) bool) bool {
	strays := straysOf(s, outcome, slices.Collect(maps.Keys(outcome.Entered)))
	return slices.ContainsFunc(strays, func(function int32) bool { return is(s.Profile.Functions[function]) })
}

// leaks reports whether a passing trial may have left something behind that its tests do not leave unmutated.
// With --quick, the user has said that no test sees what another leaves.
func (r *rules) leaks(s *Suite, pass *trial.Outcome) bool {
	if r.Quick {
		return false
	}
	// Snapshots do not show who has changed what some test changes anyway, nor a change that a later test has undone. So the code
	// is asked too. The variables that the mutant's own function assigns to already count for each test that runs it.
	mayLeave := func(function outline.Key) bool {
		return len(s.Code.Writes(function)) > 0 || s.Code.ChangesProcess(function) || s.Sharing.isBlind() && s.Code.Unlocks(function)
	}
	return !s.Sharing.leavesOnly(r.Mutant, pass.Leftovers, s.Sharing.usual) || hasStray(s, pass, mayLeave) ||
		s.Code.ChangesProcess(outline.KeyOf(r.Mutant.Package, r.Mutant.Function))
}

// isSelfContained reports whether a pass of some tests holds in the whole suite too. The plan must have the tests that they are
// known to share state with. It is then enough that the mutant has not made them read or leave any other.
func (r *rules) isSelfContained(s *Suite, plan probe.Plan, pass *trial.Outcome) bool {
	if r.Quick {
		return true
	}
	var planned []string
	for _, test := range plan {
		planned = append(planned, s.Sharing.tests[s.Trust.indexOf[test]].State.Touches...)
	}
	return pass.Entered != nil && !r.leaks(s, pass) && s.Sharing.leavesOnly(r.Mutant, pass.Leftovers, planned) &&
		!hasStray(s, pass, mayUse(s, slices.Collect(maps.Keys(s.Sharing.readers))))
}

// mayUse returns a function which reports whether a function's text names any of some state: one of the user's variables, or a
// package with hidden state. Other state, such as the environment, is taken to be read by every test anyway.
func mayUse(s *Suite, state []string) func(outline.Key) bool {
	var identifiers []string
	for _, name := range state {
		if identifier, ok := ownVariable(s.Code, name); ok {
			identifiers = append(identifiers, identifier)
		} else if s.Links[name] != nil {
			identifiers = append(identifiers, name)
		}
	}
	slices.Sort(identifiers)
	identifiers = slices.Compact(identifiers)
	return func(function outline.Key) bool {
		return slices.ContainsFunc(identifiers, func(identifier string) bool { return s.Code.Mentions(function, identifier) })
	}
}
