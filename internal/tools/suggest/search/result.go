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
	choices    int            // how often the cases have been chosen again
	refusedIn  map[string]int // for each existing test that has failed with a row, the first choice in which it has
}

// Reject withdraws the claim that a case kills some mutants, which are given by ID, or any at all if ids is nil.
// [Result.ChooseAgain] must follow.
func (r *Result) Reject(c *Case, ids []string) {
	key := c.Key()
	// A test that has let a mutant pass with one row is likely to with any, so the mutant goes to a new test. And one that has
	// failed with a row and then with its substitute has been misread, so it gets no more.
	isOfAllRows := c.Row != nil && (ids != nil || r.refusesAgain(c.Row.Test))
	for _, other := range slices.Concat(r.candidates, r.Cases) {
		if isOfAllRows && other.Row != nil && other.Row.Test == c.Row.Test || other.Key() == key {
			other.Kills = slices.DeleteFunc(slices.Clone(other.Kills), func(kill Target) bool { return ids == nil || slices.Contains(ids, kill.ID) })
		}
	}
}

// refusesAgain notes that a test has failed with a row, and reports whether it has with an earlier choice too.
func (r *Result) refusesAgain(test string) bool {
	if _, hasRefused := r.refusedIn[test]; !hasRefused {
		r.refusedIn[test] = r.choices
	}
	return r.refusedIn[test] < r.choices
}

// ChooseAgain offers the mutants of rejected claims to other cases. Each new case must be proved, and may be rejected in turn. So
// after a few rounds it only drops the cases that have no mutant left.
func (r *Result) ChooseAgain() {
	const mostChoices = 8
	if r.choices++; r.choices <= mostChoices {
		r.Cases = r.choose(r.candidates)
	}
	r.Cases = slices.DeleteFunc(r.Cases, func(c *Case) bool { return len(c.Kills) == 0 })
}
