// Package gate decides whether a run's report is good enough to pass.
// No gate passes on code that was not judged: an undecided mutant counts as if it might be a gap.
package gate

import (
	"fmt"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// Gates holds the gates to apply; a nil one is off.
type Gates struct {
	FailUnder *Percent
	Baseline  *Baseline
}

// A Position returns where a mutant is, as the user should read it.
type Position func(*result.Mutant) string

// An outcome is one gate's decision, with its reason for people.
type outcome struct {
	failure result.Code // empty if the gate holds
	reason  string
}

// Check returns a line for each gate that holds, and an error that explains those that do not.
// The error has the code of the first gate that fails.
func (g Gates) Check(report *result.Report, position Position) (passes []string, err error) {
	record := func(gate string, o outcome) {
		switch {
		case o.failure == "":
			passes = append(passes, gate+" passed: "+o.reason)
		case err == nil:
			err = fault.CheckFailed(o.failure, "%s failed: %s", gate, o.reason)
		default:
			err = fmt.Errorf("%w\n%s", err, o.failure.Label(gate+" failed: "+o.reason))
		}
	}
	summary := result.Summarize(report.Mutants)
	if g.FailUnder != nil {
		record("--fail-under "+g.FailUnder.String(), checkScore(summary, *g.FailUnder))
	}
	if g.Baseline != nil {
		record("--baseline", checkBaseline(report.Mutants, summary, g.Baseline, position))
	}
	return passes, err
}
