package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/result"
)

// Odds learns, during a run, which of a suite's tests kill the mutants of which code. The zero value knows nothing.
type Odds struct{ tallies map[place]tally }

// A place is a test and some code: a line, a function or, with neither, any.
type place struct {
	test, pkg, function string
	line                int
}

type tally struct{ tries, kills float64 }

func places(test string, m *result.Mutant) [3]place {
	return [3]place{{test: test}, {test, m.Package, m.Function, 0}, {test, m.Package, m.Function, m.Line}}
}

// chance estimates whether a test that infects m kills it. What is known of the wider code is the prior for the nearer.
func (o *Odds) chance(test string, m *result.Mutant) float64 {
	const weightOfPrior = 1.5
	p := 0.4
	for _, at := range places(test, m) {
		t := o.tallies[at]
		p = (t.kills + weightOfPrior*p) / (t.tries + weightOfPrior)
	}
	return p
}

// Learn credits the test that failed in a trial, and debits those that passed before it.
// A survivor's pass of the whole suite says more about the mutant than about the tests, so it teaches nothing.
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
	// A plan may begin with tests that only set the scene for another.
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
