package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

const mostListed = 20

// A Baseline says which gaps a project has accepted. It comes from a [BaselineFile] or from an earlier report.
type Baseline struct {
	verdicts map[string]result.Verdict // by mutant ID
	// listsDetected is set for a report. Only there is a mutant that is not listed known to be new.
	listsDetected bool
	isPartial     bool // it is the report of a shard or of a sample
}

// BaselineOf returns the baseline that accepts the gaps of an earlier report.
func BaselineOf(report *result.Report) *Baseline {
	b := &Baseline{
		verdicts:      make(map[string]result.Verdict, len(report.Mutants)),
		listsDetected: true,
		isPartial:     report.Shard != nil || report.Summary != nil && report.Summary.Sample != nil,
	}
	for i := range report.Mutants {
		b.verdicts[report.Mutants[i].ID] = report.Mutants[i].Verdict
	}
	return b
}

// Accepts reports whether the mutant, with the verdict that it has now, passes the gate.
// An undetected mutant that is not accepted is a new gap.
func (b *Baseline) Accepts(m *result.Mutant) bool {
	before, isListed := b.verdicts[m.ID]
	if isChance(m.Verdict) {
		// The same code may get a verdict in one run and none in the next, which must not fail the gate.
		// Code that is known to be new has no such excuse: nothing has ever shown that its mutants are detected.
		return isListed || !b.listsDetected
	}
	return accepts(before, m.Verdict)
}

// accepts reports whether a mutant may have the verdict now, given the one that it had in the baseline.
// A mutant that the baseline does not list has the zero verdict there.
func accepts(before, now result.Verdict) bool {
	switch {
	case !now.Status.Undetected() && now.Status != result.Undecided:
		return true
	case before.Status.Undetected(), isChance(before):
		return true // The gap is known, or may have been there all along, and no verdict could be worse.
	}
	// What cannot be judged, such as a test that the sandbox stops, is accepted by writing the baseline again.
	// An interrupted run only has to go on.
	return now.Status == result.Undecided && before.Label() == now.Label() && now.Reason != result.Interrupted
}

// isChance reports whether a mutant was left undecided by something that differs from run to run.
func isChance(v result.Verdict) bool {
	return v.Status == result.Undecided && (v.Reason == result.Flaky || v.Reason == result.SharedState)
}

// LostKills returns a notice for each mutant that was detected and no longer is, up to a limit. A [BaselineFile] lists only gaps,
// so there that is any new gap in code which has not changed.
func (b *Baseline) LostKills(mutants []result.Mutant, position Position) (notices []result.Notice) {
	lost := slices.DeleteFunc(slices.Clone(mutants), func(m result.Mutant) bool { return !m.Status.Undetected() || !b.hadDetected(&m) })
	for _, m := range lost[:min(len(lost), mostListed)] {
		by := ""
		if killer := b.verdicts[m.ID].KilledBy; killer != "" {
			by = " by " + killer
		}
		notices = append(notices, result.Noticef(result.CodeKillsLost, "%s: %s (%s) was killed before%s, and no longer is", position(&m), m.Description, m.ID, by))
	}
	if len(lost) > mostListed {
		notices = append(notices, result.Noticef(result.CodeKillsLost, "%d more mutants were killed before, and no longer are", len(lost)-mostListed))
	}
	return notices
}

func (b *Baseline) hadDetected(m *result.Mutant) bool {
	before, isListed := b.verdicts[m.ID]
	return before.Status.Detected() || !isListed && !b.listsDetected && m.ByChangedTest
}

func checkBaseline(mutants []result.Mutant, s result.Summary, baseline *Baseline, position Position) outcome {
	var undetected, undecided []string
	for i := range mutants {
		m := &mutants[i]
		switch {
		case baseline.Accepts(m):
		case m.Status == result.Undecided:
			undecided = append(undecided, baseline.describe(m, m.Label(), position))
		default:
			undetected = append(undetected, baseline.describe(m, string(m.Status), position))
		}
	}

	var lines []string
	code := result.CodeNotJudged
	if len(undetected) > 0 {
		code = result.CodeNewUndetected
		lines = append(list("undetected", undetected),
			"Add tests that detect them, or accept them with `gomut baseline FILE` after `gomut run`.")
	}
	if len(undecided) > 0 {
		lines = append(lines, list("undecided", undecided)...)
		lines = append(lines, "They may be new gaps. The report says why each has no verdict; remove that cause and run again.")
	}
	switch {
	case len(lines) > 0:
		if baseline.isPartial {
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

func (b *Baseline) describe(m *result.Mutant, verdict string, position Position) string {
	history := "new"
	if before, isListed := b.verdicts[m.ID]; isListed {
		history = "was " + string(before.Status)
	} else if b.hadDetected(m) {
		history = "was killed"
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
