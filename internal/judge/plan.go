package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

type candidate struct {
	*probe.Unit
	chance float64
}

// plan returns the units to run before the whole suite, or none if that is not expected to save time.
func (h *history) plan(s *probe.Suite, m *result.Mutant, lastKiller string) []*probe.Unit {
	if s.Whole.Wall < 2*s.Startup.Wall {
		return nil // the whole suite costs little more than any part of it
	}
	var candidates []candidate
	h.mu.Lock()
	for _, unit := range s.Reach(m).Infecting {
		c := candidate{unit, h.chance(unit, m)}
		if unit.Name == lastKiller {
			c.chance = 0.95
		}
		candidates = append(candidates, c)
	}
	h.mu.Unlock()
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !s.Usable(c.Unit) })
	return cheapestPlan(candidates, s.Startup.Wall, s.Whole.Wall)
}

// cheapestPlan takes the most promising candidates for as long as each lowers the expected time to a verdict.
func cheapestPlan(candidates []candidate, startup, whole time.Duration) []*probe.Unit {
	const (
		maxUnits = 8
		// Tests that infect the same mutant are much alike: after one has passed, the next is less likely to fail.
		likeness = 0.6
	)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.End, b.End) })
	best, alive, fade := float64(startup), 1.0, 1.0
	for _, c := range candidates {
		best += alive * c.chance * fade * float64(c.End)
		alive *= 1 - c.chance*fade
		fade *= likeness
	}
	best += alive * float64(whole-startup)

	// A process costs its start whatever it runs, so a sure test beats a slightly cheaper one.
	worth := func(c candidate) float64 { return c.chance / float64(c.Cost.Wall+startup/2+1) }
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(worth(b), worth(a)) })
	var plan, bestPlan []*probe.Unit
	spent := float64(startup)
	alive, fade = 1, 1
	for _, c := range candidates {
		if len(plan) == maxUnits {
			break
		}
		// The harness runs a test once, so its subtests must stand together.
		if i := slices.IndexFunc(plan, func(u *probe.Unit) bool { return u.Test == c.Test }); i >= 0 && (c.Test == c.Unit || plan[i] == c.Test || plan[len(plan)-1].Test != c.Test) ||
			len(plan) > 0 && kindOf(c.Unit) < kindOf(plan[len(plan)-1]) {
			continue
		}
		plan = append(plan, c.Unit)
		spent += alive * float64(c.Cost.Wall)
		if len(plan) > 1 { // a kill in a new order must be checked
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

// kindOf orders units as package testing does, whatever the plan says: tests, fuzz targets, examples.
func kindOf(u *probe.Unit) int {
	return slices.IndexFunc([]string{"Test", "Fuzz", "Example"}, func(prefix string) bool { return strings.HasPrefix(u.Name, prefix) })
}
