package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/result"
)

// Odds learns, during a run, which of a suite's tests kill the mutants of which code. The zero value knows nothing.
type Odds struct{ tallies map[place]tally }

// A place is the key of a tally: a test, and the code whose mutants it was tried on. That is one line, or a whole function if
// line is zero, or all code if function and pkg are empty too.
type place struct {
	test, pkg, function string
	line                int
}

type tally struct{ tries, kills float64 }

// places returns the three places that a test and a mutant belong to, the widest first.
func places(test string, m *result.Mutant) [3]place {
	return [3]place{{test: test}, {test, m.Package, m.Function, 0}, {test, m.Package, m.Function, m.Line}}
}

// chance estimates the probability that a test which infects m kills it. It starts from a fixed guess, and refines that by the
// test's record on all code, then on m's function, then on m's line. Each estimate is the prior of the next, where it weighs as
// much as weightOfPrior tries.
func (o *Odds) chance(test string, m *result.Mutant) float64 {
	const weightOfPrior = 1.5
	p := 0.4
	for _, at := range places(test, m) {
		t := o.tallies[at]
		p = (t.kills + weightOfPrior*p) / (t.tries + weightOfPrior)
	}
	return p
}

// Learn counts a kill for the test that failed in a trial, and a try without a kill for the infecting tests that passed before
// it. A survivor's pass of the whole suite says more about the mutant than about the tests, so it teaches nothing.
func (o *Odds) Learn(m *result.Mutant, record Record) {
	profile, plan, outcome := record.Suite.Profile, record.Plan, record.Outcome
	if record.Again || record.Purpose > WholeSuite || record.Purpose >= NeededTests && outcome.Passed() {
		return
	}
	if record.Purpose >= NeededTests {
		plan = nil
		for _, index := range profile.Sites[m.ID].MayInfect() {
			plan = append(plan, profile.Tests[index].Name)
		}
	}
	// A plan may begin with forerunners, which only set up state for a later test. They do not count.
	infecting := profile.Sites[m.ID].MayInfect()
	plan = slices.DeleteFunc(slices.Clone(plan), func(test string) bool { return !slices.Contains(infecting, int32(record.Suite.Trust.indexOf[test])) })
	killer := slices.Index(plan, outcome.Culprit())
	if killer < 0 && !outcome.Passed() {
		return
	}
	if killer >= 0 {
		plan = plan[:killer+1]
	}
	if o.tallies == nil {
		o.tallies = map[place]tally{}
	}
	for i, test := range plan {
		for _, at := range places(test, m) {
			t := o.tallies[at]
			t.tries++
			if i == killer {
				t.kills++
			}
			o.tallies[at] = t
		}
	}
}
