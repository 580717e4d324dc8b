package judge

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/probe"
)

// A suite is slow, and a unit is no longer quick, from these costs on.
const (
	slowSuite = time.Second
	slowUnit  = 250 * time.Millisecond
)

func isQuick(u probe.Unit) bool { return u.Cost.Wall < slowUnit }

// A candidate is a unit that infects the mutant, with the chance that it kills it.
type candidate struct {
	probe.Unit
	chance float64
}

// candidates returns the infecting units that are wanted, have not passed yet, and are not known to need other tests.
func (r *rules) candidates(s *Suite, wanted func(probe.Unit) bool) (candidates []candidate) {
	passed := r.passedUnits(s)
	for _, id := range s.Profile.Sites[r.Mutant.ID].Infecting {
		unit := s.Profile.Unit(id)
		if !wanted(unit) || !isUsable(s, unit.Name) || passed[unit.Name] || passed[probe.TestOf(unit.Name)] {
			continue
		}
		c := candidate{unit, s.Odds.chance(unit.Name, r.Mutant)}
		if r.LastKiller != "" && r.LastKiller == TestName(s, unit.Name) {
			c.chance = 0.95
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// passedUnits returns the units that the mutant has passed in chosen plans.
func (r *rules) passedUnits(s *Suite) (passed map[string]bool) {
	passed = map[string]bool{}
	for _, record := range r.History {
		if record.Suite == s && record.Purpose < NeededTests && record.Outcome.Passed() {
			for _, unit := range record.Plan {
				passed[unit] = true
			}
		}
	}
	return passed
}

// isUsable reports whether a unit is worth a place in a plan: it is not excluded, nor known to need other tests.
func isUsable(s *Suite, unit string) bool {
	alone, isKnown := s.Trust.plans[planKey(unit)]
	return s.Trust.excluded[probe.TestOf(unit)] == 0 && (alone.passes || !isKnown)
}

// cheapestPlan takes the most promising candidates for as long as each lowers the expected time to a verdict. It returns nil
// if going straight to the whole suite is expected to be sooner. Passed is the number of units that the mutant has passed already.
func cheapestPlan(s *Suite, candidates []candidate, passed int) probe.Plan {
	const (
		maxUnits = 8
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
	spent := float64(startup)
	alive, fade = 1, firstFade
	for _, c := range candidates {
		if len(plan) == maxUnits {
			break
		}
		if !canFollow(plan, c.Name) {
			continue
		}
		plan = append(plan, c.Name)
		spent += alive * float64(c.Cost.Wall)
		if len(plan) > 1 { // A kill in a new order must be checked unmutated.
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

// canFollow reports whether the harness could run a unit at the end of a plan. It runs each test once, so a test's
// subtests must stand together. And package testing runs tests, then fuzz targets, then examples, whatever the plan says.
func canFollow(plan probe.Plan, unit string) bool {
	if len(plan) == 0 {
		return true
	}
	kind := func(name string) int {
		return slices.IndexFunc([]string{"Test", "Fuzz", "Example"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	test, last := probe.TestOf(unit), plan[len(plan)-1]
	if slices.Contains(plan.Tests(), test) {
		return unit != test && last != test && probe.TestOf(last) == test
	}
	return kind(unit) >= kind(last)
}
