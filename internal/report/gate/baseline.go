package gate

import (
	"fmt"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

const mostListed = 20

// accepts reports whether a mutant may have the verdict now, given the one that it had in the baseline.
// A mutant that the baseline does not list has the zero verdict there.
func accepts(before, now result.Verdict) bool {
	switch {
	case !now.Status.Undetected() && now.Status != result.Undecided:
		return true
	case before.Status.Undetected():
		return true // The gap is known, and no verdict could be worse.
	case isChance(before), isChance(now) && before.Status != "":
		// The same code may get a verdict in one run and none in the next, which must not fail the gate.
		// New code has no such excuse: nothing has ever shown that its mutants are detected.
		return true
	}
	// What cannot be judged, such as a test that the sandbox stops, is accepted by writing the baseline again.
	// An interrupted run only has to go on.
	return now.Status == result.Undecided && before.Label() == now.Label() && now.Reason != result.Interrupted
}

// isChance reports whether a mutant was left undecided by something that differs from run to run.
func isChance(v result.Verdict) bool {
	return v.Status == result.Undecided && (v.Reason == result.Flaky || v.Reason == result.SharedState)
}

func checkBaseline(mutants []result.Mutant, s result.Summary, baseline *result.Report, position Position) outcome {
	before := make(map[string]result.Verdict, len(baseline.Mutants))
	for i := range baseline.Mutants {
		before[baseline.Mutants[i].ID] = baseline.Mutants[i].Verdict
	}
	var undetected, undecided []string
	for i := range mutants {
		m := &mutants[i]
		switch {
		case accepts(before[m.ID], m.Verdict):
		case m.Status == result.Undecided:
			undecided = append(undecided, describe(m, m.Label(), before[m.ID], position))
		default:
			undetected = append(undetected, describe(m, string(m.Status), before[m.ID], position))
		}
	}

	var lines []string
	code := result.CodeNotJudged
	if len(undetected) > 0 {
		code = result.CodeNewUndetected
		lines = append(list("undetected", undetected),
			"Add tests that detect them, or accept them by writing the baseline again with `gomut run --report json=FILE`.")
	}
	if len(undecided) > 0 {
		lines = append(lines, list("undecided", undecided)...)
		lines = append(lines, "They may be new gaps. The report says why each has no verdict; remove that cause and run again.")
	}
	switch {
	case len(lines) > 0:
		if baseline.Shard != nil || baseline.Summary != nil && baseline.Summary.Sample != nil {
			lines = append(lines, "The baseline is from a shard or a sample, so it lacks the other mutants.")
		}
		return outcome{code, strings.Join(lines, "\n")}
	case s.Total == 0:
		return outcome{reason: noMutants}
	}
	reason := fmt.Sprintf("no new undetected mutants (%d known)", s.Survived+s.NotCovered)
	if s.Undecided > 0 {
		reason += fmt.Sprintf(", leaving out %d undecided", s.Undecided)
	}
	return outcome{reason: reason}
}

func describe(m *result.Mutant, verdict string, before result.Verdict, position Position) string {
	history := "new"
	if before.Status != "" {
		history = "was " + string(before.Status)
	}
	return fmt.Sprintf("  %s: %s: %s (%s) %s", position(m), m.Description, verdict, history, m.ID)
}

// list returns a heading, and the first of the described mutants.
func list(kind string, mutants []string) []string {
	verb := "are"
	if len(mutants) == 1 {
		verb = "is"
	}
	lines := []string{fmt.Sprintf("%s %s not accepted by the baseline:", humanize.Count(len(mutants), kind+" mutant"), verb)}
	lines = append(lines, mutants[:min(len(mutants), mostListed)]...)
	if len(mutants) > mostListed {
		lines = append(lines, fmt.Sprintf("  and %d more", len(mutants)-mostListed))
	}
	return lines
}
