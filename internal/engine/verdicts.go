package engine

import "github.com/gomut/gomut/internal/result"

// verdicts is the listener that gathers a report: it keeps each mutant's current verdict, and the notices.
type verdicts struct {
	mutants []result.Mutant
	indexOf map[string]int // from a mutant's ID to its index in mutants and isSettled
	// isSettled is false while a mutant has no verdict, or only a provisional one.
	isSettled []bool
	notices   []result.Notice
}

// newVerdicts returns a listener that fills in the verdicts of mutants.
func newVerdicts(mutants []result.Mutant) *verdicts {
	v := &verdicts{}
	v.track(mutants)
	return v
}

func (v *verdicts) track(mutants []result.Mutant) {
	v.mutants, v.indexOf, v.isSettled = mutants, make(map[string]int, len(mutants)), make([]bool, len(mutants))
	for i := range mutants {
		v.indexOf[mutants[i].ID], v.isSettled[i] = i, mutants[i].Status != ""
	}
}

func (v *verdicts) clear() {
	for i := range v.mutants {
		v.set(i, result.Verdict{}, false)
	}
}

func (v *verdicts) set(i int, verdict result.Verdict, isSettled bool) {
	v.mutants[i].Verdict, v.isSettled[i] = verdict, isSettled
}

func (v *verdicts) listen(event Event) {
	switch event := event.(type) {
	case Noticed:
		if !event.Transient {
			v.notices = append(v.notices, event.Notice)
		}
	case Judged:
		v.set(v.indexOf[event.Mutant.ID], event.Mutant.Verdict, event.Mutant.Provisional == "")
	case Distrusted:
		for i := range v.mutants {
			if event.Covers(v.mutants[i].ID, v.mutants[i].Verdict) {
				v.set(i, result.Verdict{}, false)
			}
		}
	}
}

// pending returns copies of the mutants that need a verdict, by package.
func (v *verdicts) pending() map[string][]*result.Mutant {
	pending := map[string][]*result.Mutant{}
	for i, m := range v.mutants {
		if !v.isSettled[i] {
			pending[m.Package] = append(pending[m.Package], new(v.mutants[i]))
		}
	}
	return pending
}

// leaveUndecided marks every unsettled mutant as undecided, with a note that says why. It keeps the field Provisional.
func (v *verdicts) leaveUndecided(note string) {
	for i := range v.mutants {
		m := &v.mutants[i]
		if !v.isSettled[i] {
			m.Status, m.Reason, m.Note = result.Undecided, result.Interrupted, note
		}
	}
}
