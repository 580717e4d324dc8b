// Package gate decides whether a run's report is good enough to pass. There are two gates: --fail-under asks for a lowest score,
// and --baseline allows no gaps but those that the project has accepted. A gap is an undetected mutant.
//
// An undecided mutant counts as if it might be a gap, so that a gate does not pass on code that was not judged.
// [Baseline.Accepts] describes the exceptions.
package gate

import (
	"fmt"
	"iter"
	"strings"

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

// decisions yields the name and the outcome of each gate that is on.
func (g Gates) decisions(report *result.Report, position Position) iter.Seq2[string, outcome] {
	return func(yield func(string, outcome) bool) {
		summary := result.Summarize(report.Mutants)
		if g.FailUnder != nil && !yield("--fail-under "+g.FailUnder.String(), checkScore(summary, *g.FailUnder)) {
			return
		}
		if g.Baseline != nil {
			yield("--baseline", checkBaseline(report.Mutants, summary, g.Baseline, position))
		}
	}
}

// Decide returns each gate's decision for a report to show, with the first line of its reason.
func (g Gates) Decide(report *result.Report, position Position) (gates []result.Gate) {
	for name, o := range g.decisions(report, position) {
		reason, _, _ := strings.Cut(o.reason, "\n")
		gates = append(gates, result.Gate{Name: name, Passed: o.failure == "", Reason: strings.TrimSuffix(reason, ":")})
	}
	return gates
}

// Check returns a line for each gate that holds, and an error that explains those that do not.
// The error has the code of the first gate that fails.
func (g Gates) Check(report *result.Report, position Position) (passes []string, err error) {
	for gate, o := range g.decisions(report, position) {
		switch {
		case o.failure == "":
			passes = append(passes, gate+" passed: "+o.reason)
		case err == nil:
			err = fault.CheckFailed(o.failure, "%s failed: %s", gate, o.reason)
		default:
			err = fmt.Errorf("%w\n%s", err, o.failure.Label(gate+" failed: "+o.reason))
		}
	}
	return passes, err
}
