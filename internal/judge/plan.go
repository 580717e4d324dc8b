package judge

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/probe"
)

// A suite is slow, and a test is no longer quick, from these costs on.
const (
	slowSuite = time.Second
	slowTest  = 250 * time.Millisecond
)

func isQuick(t probe.Test) bool { return t.Cost.Wall < slowTest }

// A candidate is a test that infects the mutant, with the chance that it kills it.
type candidate struct {
	probe.Test
	chance float64
	before []int32 // the tests that must run first, whose time counts towards its Cost
}

// candidates returns the infecting tests that are wanted, have not passed yet, and are not known to need other tests.
func (r *rules) candidates(s *Suite, wanted func(probe.Test) bool) (candidates []candidate) {
	passed := r.passedTests(s)
	for _, index := range s.Profile.Sites[r.Mutant.ID].Infecting {
		test := s.Profile.Tests[index]
		if !wanted(test) || !isUsable(s, test.Name) || passed[test.Name] {
			continue
		}
		c := candidate{test, s.Odds.chance(test.Name, r.Mutant), s.Trust.before[index]}
		for _, earlier := range c.before {
			c.Cost.Wall += s.Profile.Tests[earlier].Cost.Wall
		}
		if r.LastKiller != "" && r.LastKiller == TestName(s, test.Name) {
			c.chance = 0.95
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// passedTests returns the tests that the mutant has passed in chosen plans.
func (r *rules) passedTests(s *Suite) (passed map[string]bool) {
	passed = map[string]bool{}
	for _, record := range r.History {
		if record.Suite == s && record.Purpose < NeededTests && record.Outcome.Passed() {
			for _, test := range record.Plan {
				passed[test] = true
			}
		}
	}
	return passed
}

// isUsable reports whether a test is worth a place in a plan: it is not excluded, nor known to need other tests.
func isUsable(s *Suite, test string) bool {
	alone, isKnown := s.Trust.plans[planKey(test)]
	return s.Trust.excluded[test] == 0 && (alone.passes || !isKnown)
}

// cheapestPlan takes the most promising candidates for as long as each lowers the expected time to a verdict. It returns nil
// if going straight to the whole suite is expected to be sooner. Passed is the number of tests that the mutant has passed already.
func cheapestPlan(s *Suite, candidates []candidate, passed int) probe.Plan {
	const (
		maxTests = 8
		// Tests that infect the same mutant are much alike: after one has passed, the next is less likely to fail.
		likeness = 0.6
	)
	startup, whole := s.Profile.Startup.Wall, s.Profile.Whole.Wall
	if whole < 2*startup {
		return nil // The whole suite costs little more than any part of it.
	}
	firstFade := math.Pow(likeness, float64(min(passed, 3)))

	// The whole suite stops at its first failure too, so it costs less than its length.
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.End, b.End) })
	best, alive, fade := float64(startup), 1.0, firstFade
	for _, c := range candidates {
		best += alive * c.chance * fade * float64(c.End)
		alive *= 1 - c.chance*fade
		fade *= likeness
	}
	best += alive * float64(whole-startup)

	// A process costs its start whatever it runs, so a sure test beats a slightly cheaper one.
	worth := func(c candidate) float64 { return c.chance / float64(c.Cost.Wall+startup/2+1) }
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(worth(b), worth(a)) })
	var plan, bestPlan probe.Plan
	spent, chosen := float64(startup), 0
	alive, fade = 1, firstFade
	for _, c := range candidates {
		if chosen == maxTests {
			break
		}
		if slices.Contains(plan, c.Name) || chosen > 0 && kindOf(c.Name) < kindOf(plan[len(plan)-1]) {
			continue
		}
		// Most kills are by the first test, so only that one's are spared a second trial.
		if chosen == 0 {
			plan = namesOf(s.Profile, func(index int32) bool { return slices.Contains(c.before, index) })
		}
		plan, chosen = append(plan, c.Name), chosen+1
		spent += alive * float64(c.Cost.Wall)
		if chosen > 1 { // A kill in a new order must be checked unmutated.
			spent += alive * c.chance * fade * float64(startup)
		}
		alive *= 1 - c.chance*fade
		fade *= likeness
		if expected := spent + alive*float64(whole); expected < best {
			best, bestPlan = expected, plan
		}
	}
	return bestPlan
}

// kindOf orders tests as package testing does, whatever a plan says: tests, then fuzz targets, then examples.
func kindOf(test string) int {
	return slices.IndexFunc([]string{"Test", "Fuzz", "Example"}, func(prefix string) bool { return strings.HasPrefix(test, prefix) })
}
