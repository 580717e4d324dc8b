package search

import "slices"

// A Result is what a search has found.
type Result struct {
	// Cases are those that are chosen to become tests.
	Cases []*Case
	Bugs  []Bug
	// Left says, for the ID of each target that none of the first cases kills, how far the search came.
	Left map[string]Obstacle

	candidates []*Case
	choose     func([]*Case) []*Case
	choices    int // how often the cases have been chosen again
}

// Reject withdraws the claim that a case kills some mutants, which are given by ID, or any at all if ids is nil.
// [Result.ChooseAgain] must follow.
func (r *Result) Reject(c *Case, ids []string) {
	key := c.Key()
	for _, other := range slices.Concat(r.candidates, r.Cases) {
		// A test that has let a mutant pass with one row is likely to with any, so the mutant goes to a new test.
		isInSameTest := ids != nil && c.Row != nil && other.Row != nil && other.Row.Test == c.Row.Test
		if isInSameTest || other.Key() == key {
			other.Kills = slices.DeleteFunc(slices.Clone(other.Kills), func(kill Target) bool { return ids == nil || slices.Contains(ids, kill.ID) })
		}
	}
}

// ChooseAgain offers the mutants of rejected claims to other cases. Each new case must be proved, and may be rejected in turn. So
// after a few rounds it only drops the cases that have no mutant left.
func (r *Result) ChooseAgain() {
	const mostChoices = 5
	if r.choices++; r.choices <= mostChoices {
		r.Cases = r.choose(r.candidates)
	}
	r.Cases = slices.DeleteFunc(r.Cases, func(c *Case) bool { return len(c.Kills) == 0 })
}
