package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// mostListed is how many mutants a message names before it counts the rest.
const mostListed = 20

// A Baseline says which gaps a project has accepted. It comes from a [BaselineFile] or from an earlier report.
type Baseline struct {
	verdicts map[string]result.Verdict // by mutant ID
	// listsDetected is set if the baseline comes from a report, which lists the detected mutants too. A mutant that it lacks is
	// then known to be new. A baseline file lists only gaps, so a mutant that it lacks may be new or may have been detected.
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
	if isUndecidedByChance(m.Verdict) {
		// Such a mutant may be detected in one run and undecided in the next with no change to the code, which must not fail the
		// gate. But if the mutant is known to be new, no run has ever detected it, and so it fails.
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
	case before.Status.Undetected(), isUndecidedByChance(before):
		return true // The baseline has accepted a gap here, or a possible one, and no verdict is worse than that.
	}
	// A mutant that can never be judged, as when the sandbox stops its test, passes once the baseline lists it with the same
	// reason. An interrupted mutant does not, since another run would judge it.
	return now.Status == result.Undecided && before.Label() == now.Label() && now.Reason != result.Interrupted
}

// isUndecidedByChance reports whether a mutant was left undecided by something that differs from run to run.
func isUndecidedByChance(v result.Verdict) bool {
	return v.Status == result.Undecided && (v.Reason == result.Flaky || v.Reason == result.SharedState)
}

// LostKills returns a notice for each mutant that was detected when the baseline was made and no longer is, up to a limit.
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

// hadDetected reports whether m was detected when the baseline was made. A [BaselineFile] does not list detected mutants, so
// there it is inferred: if --diff-tests selected m, its own lines are unchanged, and if it had been a gap the file would list it.
func (b *Baseline) hadDetected(m *result.Mutant) bool {
	before, isListed := b.verdicts[m.ID]
	return before.Status.Detected() || !isListed && !b.listsDetected && m.ByChangedTest
}

// checkBaseline is the gate --baseline. It fails if the baseline does not accept some mutant, and lists those mutants.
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
