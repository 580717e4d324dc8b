package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// A Run is what a baseline file is brought up to date with.
type Run struct {
	Mutants []result.Mutant
	// WouldHold reports whether the run selected enough that Mutants would hold the entry's mutant, if that still existed. Only
	// then does its absence from Mutants show that it is gone from the code.
	WouldHold func(Entry) bool
}

// Changes counts what became of the entries of a baseline file.
type Changes struct {
	Added    int
	Detected int // removed, since the tests now detect them
	Exempt   int // removed, since they are now ignored, equivalent or not viable
	Gone     int // removed, since their code no longer exists
	Unjudged int // kept, since the run says nothing of them
}

// Prune removes the entries that the run shows to be detected or gone, and changes nothing else.
func (f *BaselineFile) Prune(run Run) Changes {
	return f.remove(run, result.Status.Detected)
}

// Update makes the file accept the run. Entries that the run did not judge stay as they are.
func (f *BaselineFile) Update(run Run) Changes {
	changes := f.remove(run, func(s result.Status) bool { return !s.Undetected() && s != result.Undecided })
	index := make(map[string]int, len(f.entries))
	for i, e := range f.entries {
		index[e.ID] = i
	}
	for i := range run.Mutants {
		m := &run.Mutants[i]
		if !m.Status.Undetected() && m.Status != result.Undecided || isUnjudged(m) {
			continue
		}
		now := entryOf(m)
		at, isListed := index[m.ID]
		if !isListed {
			f.entries = append(f.entries, now)
			changes.Added++
			continue
		}
		listed := &f.entries[at]
		listed.File = now.File // A function keeps its mutants' IDs when it moves within its package.
		if !accepts(listed.verdict(), m.Verdict) {
			listed.undecided = now.undecided
		}
	}
	f.sort()
	return changes
}

// remove takes out the entries whose mutants are gone or detected, or have a status for which needsNoEntry is true. It never
// takes out a comment: those above a removed entry move to the next one.
func (f *BaselineFile) remove(run Run, needsNoEntry func(result.Status) bool) (changes Changes) {
	byID := make(map[string]*result.Mutant, len(run.Mutants))
	for i := range run.Mutants {
		byID[run.Mutants[i].ID] = &run.Mutants[i]
	}
	var kept []Entry
	var comments []string
	for _, e := range f.entries {
		comments = append(comments, e.comments...)
		m := byID[e.ID]
		switch {
		case m == nil && run.WouldHold(e):
			changes.Gone++
			continue
		case m == nil, isUnjudged(m):
			changes.Unjudged++
		case m.Status.Detected():
			changes.Detected++
			continue
		case needsNoEntry(m.Status):
			changes.Exempt++
			continue
		}
		e.comments, comments = comments, nil
		kept = append(kept, e)
	}
	f.entries, f.tail = kept, slices.Concat(comments, f.tail)
	return changes
}

// isUnjudged reports whether the run did not get to m, and so says nothing of it.
func isUnjudged(m *result.Mutant) bool {
	return m.Status == "" || m.Status == result.Undecided && m.Reason == result.Interrupted
}

func entryOf(m *result.Mutant) Entry {
	e := Entry{
		File: m.File, Function: cmp.Or(m.Function, "_"), ID: m.ID, Operator: m.Operator,
		text: strings.Join(strings.Fields(m.Description), " "),
	}
	if m.Status == result.Undecided {
		e.undecided = cmp.Or(m.Reason, result.Error)
	}
	return e
}
