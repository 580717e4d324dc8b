package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
)

const mostListed = 20

func checkBaseline(mutants []result.Mutant, s result.Summary, baseline *result.Report) outcome {
	before := make(map[string]result.Status, len(baseline.Mutants))
	for i := range baseline.Mutants {
		before[baseline.Mutants[i].ID] = baseline.Mutants[i].Status
	}
	var gaps []string
	for i := range mutants {
		if m := &mutants[i]; m.Status.Undetected() && !before[m.ID].Undetected() {
			gaps = append(gaps, describeGap(m, before[m.ID]))
		}
	}
	switch {
	case len(gaps) > 0:
		return outcome{false, listGaps(gaps, baseline)}
	case slices.Contains(s.Warnings, result.UndecidedExceeds):
		return outcome{false, fmt.Sprintf("%d of %d mutants are undecided, so new gaps may have gone unseen; run again to judge them", s.Undecided, s.Total)}
	case s.Total == 0:
		return outcome{true, noMutants}
	}
	return outcome{true, fmt.Sprintf("no new undetected mutants (%d known)%s", s.Survived+s.NotCovered, undecidedNote(s))}
}

func describeGap(m *result.Mutant, before result.Status) string {
	history := "new"
	if before != "" {
		history = "was " + string(before)
	}
	return fmt.Sprintf("  %s:%d:%d: %s: %s (%s) %s", m.File, m.Line, m.Column, m.Description, m.Status, history, m.ID)
}

func listGaps(gaps []string, baseline *result.Report) string {
	heading := fmt.Sprintf("%d undetected mutants are not accepted by the baseline:", len(gaps))
	if len(gaps) == 1 {
		heading = "1 undetected mutant is not accepted by the baseline:"
	}
	lines := append([]string{heading}, gaps[:min(len(gaps), mostListed)]...)
	if len(gaps) > mostListed {
		lines = append(lines, fmt.Sprintf("  and %d more", len(gaps)-mostListed))
	}
	if baseline.Shard != nil || baseline.Summary != nil && baseline.Summary.Sample != nil {
		lines = append(lines, "The baseline is from a shard or a sample, so it lacks the other mutants.")
	}
	lines = append(lines, "Add tests that detect them, or accept them by writing the baseline again with `gomut run --report json=FILE`.")
	return strings.Join(lines, "\n")
}
