package judge

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// Odds learns, during a run, which of a suite's tests kill the mutants of which code. The zero value knows nothing.
type Odds struct{ tallies map[place]tally }

// A place is a unit and some code: a line, a function or, with neither, any.
type place struct {
	unit, pkg, function string
	line                int
}

type tally struct{ tries, kills float64 }

func places(unit string, m *result.Mutant) [3]place {
	return [3]place{{unit: unit}, {unit, m.Package, m.Function, 0}, {unit, m.Package, m.Function, m.Line}}
}

// chance estimates whether a unit that infects m kills it. What is known of the wider code is the prior for the nearer.
func (o *Odds) chance(unit string, m *result.Mutant) float64 {
	const weightOfPrior = 1.5
	p := 0.4
	for _, at := range places(unit, m) {
		t := o.tallies[at]
		p = (t.kills + weightOfPrior*p) / (t.tries + weightOfPrior)
	}
	return p
}

// Learn credits the unit that failed in a trial, and debits those that passed before it.
// A survivor's pass of the whole suite says more about the mutant than about the tests, so it teaches nothing.
func (o *Odds) Learn(m *result.Mutant, record Record) {
	profile, plan, outcome := record.Suite.Profile, record.Plan, record.Outcome
	if record.Again || record.Purpose > WholeSuite || record.Purpose >= NeededTests && outcome.Passed() {
		return
	}
	if record.Purpose >= NeededTests {
		plan = nil
		for _, id := range slices.SortedStableFunc(slices.Values(profile.Sites[m.ID].Infecting), byTest) {
			plan = append(plan, profile.Unit(id).Name)
		}
	}
	// The harness reports only top-level tests. Reading the subtest from the output is safe here, as it only orders later trials.
	killer := slices.IndexFunc(plan, func(unit string) bool {
		return unit != probe.TestOf(unit) && strings.Contains(outcome.Output, "--- FAIL: "+unit+" ")
	})
	if killer < 0 {
		killer = slices.IndexFunc(plan, func(unit string) bool { return probe.TestOf(unit) == outcome.Culprit() })
	}
	if killer < 0 && !outcome.Passed() {
		return
	}
	if killer >= 0 {
		plan = plan[:killer+1]
	}
	if o.tallies == nil {
		o.tallies = map[place]tally{}
	}
	for i, unit := range plan {
		for _, at := range places(unit, m) {
			t := o.tallies[at]
			t.tries++
			if killer >= 0 && (i == killer || unit == probe.TestOf(plan[killer])) {
				t.kills++
			}
			o.tallies[at] = t
		}
	}
}

func byTest(a, b probe.UnitID) int { return int(a.Test - b.Test) }
