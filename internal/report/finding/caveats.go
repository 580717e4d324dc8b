package finding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// Warnings explains why the score cannot be taken at face value. A run without mutants has no score to warn of.
func Warnings(rep *result.Report) []string {
	if len(rep.Mutants) == 0 {
		return nil
	}
	var warnings []string
	for _, w := range rep.Summary.Warnings {
		warnings = append(warnings, w.Explain())
	}
	return warnings
}

// Notes says what the run left out and where its verdicts came from.
func Notes(rep *result.Report) []string {
	var notes []string
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if shard := rep.Shard; shard != nil {
		add("this is shard %d of %d; gomut merge joins the shards' JSON reports", shard.Index, shard.Count)
	}
	if s := rep.Summary.Sample; s != nil {
		note := fmt.Sprintf("this is a sample of %s out of %s (seed %d), of which tests reach %s",
			humanize.Number(s.Sampled), humanize.Count(s.Generated, "mutant"), s.Seed, humanize.Number(s.Covered))
		if s.Low != nil && s.High != nil {
			note += fmt.Sprintf("; the score of all is %s to %s, with 95%% confidence", Percent(s.Low), Percent(s.High))
		}
		notes = append(notes, note)
	}
	if rep.Quick {
		add("--quick: survivors were not confirmed on the whole suite, which may detect some of them")
	}
	if n := rep.GeneratedFiles; n > 0 {
		add("%s left out", humanize.Count(n, "generated file"))
	}
	if n := rep.Summary.Reused; n > 0 {
		add("%s reused from earlier runs (--fresh judges all again)", humanize.Count(n, "verdict"))
	}
	if n := rep.Summary.Rebuilt; n > 0 {
		add("%s judged by rebuilding", humanize.Count(n, "mutant"))
	}
	for _, notice := range rep.Notices {
		notes = append(notes, notice.String())
	}
	return notes
}

// An Undecided is a group of mutants that are undecided for the same cause.
type Undecided struct {
	Reason result.Reason
	Cause  string
	// SurvivedSoFar is set if the mutants have passed the tests most likely to kill them, and so will probably survive the rest.
	SurvivedSoFar bool
	Mutants       []*result.Mutant
}

// String returns a line such as "3 mutants undecided (flaky): TestRetry fails at random".
func (u Undecided) String() string {
	line := humanize.Count(len(u.Mutants), "mutant") + " undecided"
	if u.Reason != "" {
		line += " (" + string(u.Reason) + ")"
	}
	if u.SurvivedSoFar {
		line += ", survived so far"
	}
	return line + ": " + u.Cause
}

// GroupUndecided groups the undecided mutants by their note, the largest group first.
func GroupUndecided(mutants []result.Mutant) []Undecided {
	var groups []Undecided
	type cause struct {
		reason        result.Reason
		note          string
		survivedSoFar bool
	}
	index := map[cause]int{}
	for i := range mutants {
		m := &mutants[i]
		if m.Status != result.Undecided {
			continue
		}
		key := cause{m.Reason, m.Note, m.SurvivedSoFar()}
		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, Undecided{Reason: m.Reason, SurvivedSoFar: m.SurvivedSoFar(), Cause: cmp.Or(m.Note, Meaning(m.Verdict), "no cause recorded")})
		}
		groups[index[key]].Mutants = append(groups[index[key]].Mutants, m)
	}
	slices.SortStableFunc(groups, func(a, b Undecided) int { return cmp.Compare(len(b.Mutants), len(a.Mutants)) })
	return groups
}

// Caveats returns the notes and the causes of undecided mutants, for formats that keep them in one list.
func Caveats(rep *result.Report) []string {
	const shown = 10
	caveats := Notes(rep)
	groups := GroupUndecided(rep.Mutants)
	for _, group := range groups[:min(len(groups), shown)] {
		caveats = append(caveats, group.String())
	}
	if len(groups) > shown {
		caveats = append(caveats, "mutants are undecided for "+humanize.Count(len(groups)-shown, "other cause"))
	}
	return caveats
}
