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

// A candidate is a test that infects the mutant, with the estimated chance that it kills the mutant.
type candidate struct {
	probe.Test
	chance float64
	before []int32 // its forerunners (see order.go), whose time is included in its Cost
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

// passedTests returns the tests that the mutant has passed in the rounds of likely, quick and slow tests.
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

// cheapestPlan returns the plan with the least expected time to a verdict, or nil if it is expected to be sooner to go straight
// to the whole suite. Passed is the number of tests that the mutant has passed already.
//
// It adds the candidates one by one, those with the best chance for their cost first. The expected time of each such plan is that
// of running it up to its first failure, plus that of the whole suite if it passes.
func cheapestPlan(s *Suite, candidates []candidate, passed int) probe.Plan {
	const (
		maxTests = 8
		// Tests that infect the same mutant are much alike, so each one that passes multiplies the chances of the rest by this.
		likeness = 0.6
	)
	startup, whole := s.Profile.Startup.Wall, s.Profile.Whole.Wall
	if whole < 2*startup {
		return nil // The whole suite costs little more than any part of it.
	}
	firstFade := math.Pow(likeness, float64(min(passed, 3)))

	// The time to beat is the expected time of the whole suite, which stops at its first failure too. Here and below, alive is
	// the chance that no test has failed so far, and fade is the factor by which the passes so far have lowered the next test's
	// chance.
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.End, b.End) })
	best, alive, fade := float64(startup), 1.0, firstFade
	for _, c := range candidates {
		best += alive * c.chance * fade * float64(c.End)
		alive *= 1 - c.chance*fade
		fade *= likeness
	}
	best += alive * float64(whole-startup)

	// Starting the process takes time whatever it runs. Counting some of that with each test favours a test that is sure to kill
	// over a slightly cheaper one.
	worth := func(c candidate) float64 { return c.chance / float64(c.Cost.Wall+startup/2+1) }
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(worth(b), worth(a)) })
	var plan, bestPlan probe.Plan
	spent, chosen := float64(startup), 0
	alive, fade = 1, firstFade
	for _, c := range candidates {
		if chosen == maxTests {
			break
		}
		// Skip a test that is in the plan as a forerunner, or that package testing would run before the plan's last test.
		if slices.Contains(plan, c.Name) || chosen > 0 && kindOf(c.Name) < kindOf(plan[len(plan)-1]) {
			continue
		}
		// A failure after the test's forerunners needs no second trial in written order; see order.go. Most kills are by the
		// first test chosen, so only that test's forerunners are worth adding.
		if chosen == 0 {
			plan = namesOf(s.Profile, func(index int32) bool { return slices.Contains(c.before, index) })
		}
		plan, chosen = append(plan, c.Name), chosen+1
		spent += alive * float64(c.Cost.Wall)
		// A kill by a later test costs one more process, to check that the tests pass unmutated in this new order.
		if chosen > 1 {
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

// kindOf ranks a test by its kind. Whatever a plan says, package testing runs tests first, then fuzz targets, then examples.
func kindOf(test string) int {
	return slices.IndexFunc([]string{"Test", "Fuzz", "Example"}, func(prefix string) bool { return strings.HasPrefix(test, prefix) })
}
