package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// A Label says what a subject's rows may be used to claim.
type Label string

// These are the labels, from the weakest to the strongest.
const (
	NotComparable         Label = "not_comparable"            // the tools had different tasks, or a run is in doubt
	NotManifestEquivalent Label = "manifest_equivalent=false" // all had the same target, but not the one asked for
	ApplesToApples        Label = "apples_to_apples=true"     // all had the target asked for
)

const targetWarning = "diagnostic mode lets the targets differ, so this is no evidence that a tool is faster or better"

// A Summary says what the rows of one subject allow to be claimed.
type Summary struct {
	Subject string `json:"subject"`
	Label   Label  `json:"label"`
	Reason  string `json:"reason,omitempty"`
	// Warning is set in ModeDiagnostic, and repeated in every claim.
	Warning string `json:"warning,omitempty"`
	// Claims compare the wall time of the first tool with that of each other tool. There are none if a run is in doubt, or if
	// the tools had different targets outside ModeDiagnostic.
	Claims []string `json:"claims,omitempty"`
}

// Summarize labels rows, which are the runs on one subject, and derives the claims that they support.
func Summarize(subject string, rows []Row) Summary {
	s := Summary{Subject: subject, Label: ApplesToApples}
	mismatch, doubts := mismatches(rows), doubtsAbout(rows)
	if reasons := slices.Concat(mismatch, doubts); len(reasons) > 0 {
		s.Label, s.Reason = NotComparable, strings.Join(reasons, "; ")
	} else if i := slices.IndexFunc(rows, func(r Row) bool { return !r.ManifestEquivalent }); i >= 0 {
		s.Label = NotManifestEquivalent
		s.Reason = fmt.Sprintf("every tool was given %s where %s was asked", rows[i].EffectiveTarget, rows[i].Target)
	}
	diagnostic := slices.ContainsFunc(rows, func(r Row) bool { return r.TargetMode == ModeDiagnostic })
	if diagnostic {
		s.Warning = targetWarning
	}
	if len(doubts) == 0 && (diagnostic || len(mismatch) == 0) {
		for _, other := range rows[1:] {
			s.Claims = append(s.Claims, claim(rows[0], other, s.Warning))
		}
	}
	return s
}

// mismatches names the ways in which the tools were not set the same task.
func mismatches(rows []Row) []string {
	var reasons []string
	differ := func(what string, field func(Row) string) {
		if !slices.ContainsFunc(rows, func(r Row) bool { return field(r) != field(rows[0]) }) {
			return
		}
		each := make([]string, len(rows))
		for i, r := range rows {
			each[i] = r.Tool + ": " + field(r)
		}
		reasons = append(reasons, fmt.Sprintf("%s differ (%s)", what, strings.Join(each, ", ")))
	}
	differ("modes", func(r Row) string { return string(r.TargetMode) })
	differ("targets", func(r Row) string { return r.EffectiveTarget })
	for _, r := range rows {
		if r.OutsideTarget > 0 {
			reasons = append(reasons, fmt.Sprintf("targets differ (%s went beyond %s)", r.Tool, r.EffectiveTarget))
		}
	}
	return reasons
}

// doubtsAbout names the rows whose figures do not stand for a complete run.
func doubtsAbout(rows []Row) []string {
	var reasons []string
	if len(rows) < 2 {
		reasons = append(reasons, "fewer than two tools ran")
	}
	for _, r := range rows {
		if r.Status != StatusOK {
			reasons = append(reasons, fmt.Sprintf("%s failed (%s)", r.Tool, r.Status))
			continue
		}
		// Only these three warnings are about the run. Uncovered code is a fact about the subject, and the same for every tool.
		for _, w := range []result.Warning{result.NoEffective, result.TimedOutExceeds, result.UndecidedExceeds} {
			if slices.Contains(r.Warnings, w) {
				reasons = append(reasons, fmt.Sprintf("%s is in doubt (%s)", r.Tool, w))
			}
		}
	}
	return reasons
}

// claim states the ratio of wall times, with what a reader needs to weigh it.
func claim(a, b Row, warning string) string {
	if b.WallSeconds < a.WallSeconds {
		a, b = b, a
	}
	text := fmt.Sprintf("%s on %q took %.1f times as long as %s on %q, for %d mutants against %d",
		b.Tool, b.EffectiveTarget, b.WallSeconds/a.WallSeconds, a.Tool, a.EffectiveTarget, b.Total, a.Total)
	if a.Workers != b.Workers {
		text += fmt.Sprintf(", with workers %s against %s", workersText(b.Workers), workersText(a.Workers))
	}
	if warning != "" {
		text += " (warning: " + warning + ")"
	}
	return text + "."
}
