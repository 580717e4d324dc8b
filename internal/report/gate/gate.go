// Package gate decides whether a run's report is good enough to pass.
package gate

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// Gates holds the gates to apply; a nil one is off.
type Gates struct {
	FailUnder *Percent
	Baseline  *result.Report
}

// An outcome is one gate's decision, with its reason for people.
type outcome struct {
	passed bool
	reason string
}

// Validate finds the mistakes that need no run to be seen. Check does so too.
func (g Gates) Validate() error {
	if g.Baseline == nil || len(g.Baseline.Mutants) == 0 {
		return nil
	}
	if !slices.ContainsFunc(g.Baseline.Mutants, func(m result.Mutant) bool { return m.Status != "" }) {
		return fault.Usage(result.CodeBadReportFile, "the --baseline file lists mutants without verdicts; write it with `gomut run --report json=FILE`")
	}
	return nil
}

// Check returns a line for each gate that holds, and a [fault.CheckFailed] that explains those that do not.
func (g Gates) Check(report *result.Report) (passes []string, err error) {
	if err := g.Validate(); err != nil {
		return nil, err
	}
	var failures []string
	record := func(gate string, o outcome) {
		if o.passed {
			passes = append(passes, gate+" passed: "+o.reason)
		} else {
			failures = append(failures, gate+" failed: "+o.reason)
		}
	}
	summary := result.Summarize(report.Mutants)
	if g.FailUnder != nil {
		record("--fail-under "+g.FailUnder.String(), checkScore(summary, *g.FailUnder))
	}
	if g.Baseline != nil {
		record("--baseline", checkBaseline(report.Mutants, summary, g.Baseline))
	}
	if len(failures) > 0 {
		return passes, fault.CheckFailed(result.CodeScoreTooLow, "%s", strings.Join(failures, "\n"))
	}
	return passes, nil
}
