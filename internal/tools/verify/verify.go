// Package verify checks gomut against itself. It judges each mutant in three ways: by its schema, as a normal run does; by
// running the tests that a normal run would skip ([judge.Crosscheck]); and by rebuilding it with its patch. A mutant's schema
// must do what its patch does, and a mutant that the probe calls not infected, or that was proved equivalent, must change no
// test's result.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// A Judge gives mutants their verdicts by a method, as an engine does.
type Judge func(ctx context.Context, mutants []result.Mutant, method judge.Method) error

// An Agreement says how the verdicts from the different ways of judging a mutant compare.
type Agreement int

// The agreements. Disagreed and those after it show a fault in gomut.
const (
	Agreed       Agreement = iota
	Undecided              // one way gave no verdict
	Flaky                  // judging the mutant again gave another result
	Disagreed              // the schema and the patch gave different verdicts
	Contradicted           // a test detects it, although the probe's marks said that the test could be skipped
	Refuted                // it was proved equivalent, and a test detects it
)

// A Check is the result for one mutant. If the agreement is Contradicted, Rebuild holds the crosscheck's verdict instead.
type Check struct {
	Mutant            *result.Mutant
	Schemata, Rebuild result.Verdict
	Agreement         Agreement
	Inert             bool // the crosscheck ran tests that the marks said it could not affect
}

// repeats is how often a disagreement must recur to be gomut's fault.
const repeats = 5

// Run judges mutants in all three ways, and compares the verdicts. Where they differ, it judges the mutant again several times,
// to tell gomut's faults from mutants whose behaviour depends on chance. If it is interrupted, it returns both the error and a
// report of the mutants that it has compared so far.
func Run(ctx context.Context, judgeBy Judge, mutants []result.Mutant) (*Report, error) {
	mutants = slices.DeleteFunc(slices.Clone(mutants), func(m result.Mutant) bool { return m.Status != "" && m.Reason != result.SameBehaviour })
	checks, err := compare(ctx, judgeBy, mutants)
	for i := 0; i < repeats && err == nil; i++ {
		var suspects []result.Mutant
		firstCheck := map[string]*Check{}
		for i := range checks {
			if c := &checks[i]; c.Agreement >= Disagreed {
				suspects, firstCheck[c.Mutant.ID] = append(suspects, *c.Mutant), c
			}
		}
		var again []Check
		again, err = compare(ctx, judgeBy, suspects)
		for _, c := range again {
			if first := firstCheck[c.Mutant.ID]; c.Agreement != first.Agreement || c.Schemata.Status.Detected() != first.Schemata.Status.Detected() {
				first.Agreement = Flaky
			}
		}
	}
	if len(checks) == 0 && err != nil {
		return nil, err
	}
	return &Report{checks}, err
}

// compare returns a Check for each mutant that every way has finished with.
func compare(ctx context.Context, judgeBy Judge, mutants []result.Mutant) (checks []Check, err error) {
	unjudged := slices.Clone(mutants)
	for i := range unjudged {
		unjudged[i].Verdict = result.Verdict{}
	}
	bySchema, crosschecked, byRebuild := unjudged, slices.Clone(unjudged), slices.Clone(unjudged)
	if err := judgeBy(ctx, bySchema, judge.BySchema); err != nil {
		return nil, err
	}
	if err := judgeBy(ctx, crosschecked, judge.Crosscheck); err != nil {
		return nil, err
	}
	err = judgeBy(ctx, byRebuild, judge.ByRebuild)
	for i := range mutants {
		schema, crosscheck, rebuild := bySchema[i].Verdict, crosschecked[i].Verdict, byRebuild[i].Verdict
		check := Check{Mutant: &mutants[i], Schemata: schema, Rebuild: rebuild, Inert: crosscheck.Status != ""}
		switch a, b := schema.Status, rebuild.Status; {
		case b == "" || rebuild.Provisional != "":
			continue
		case mutants[i].Status == result.Equivalent && (a.Detected() || b.Detected() || crosscheck.Status.Detected()):
			check.Agreement = Refuted
		case crosscheck.Status.Detected():
			check.Agreement, check.Rebuild = Contradicted, crosscheck
		case a == result.Undecided || b == result.Undecided:
			check.Agreement = Undecided
		case a.Detected() != b.Detected() || a.Undetected() != b.Undetected():
			check.Agreement = Disagreed
		}
		checks = append(checks, check)
	}
	return checks, err
}

// A Report is the outcome of 'gomut verify'.
type Report struct{ Checks []Check }

// Write lists each mutant on which the ways do not agree, and then the counts. It returns a [fault.CheckFailed] if any of them
// shows a fault in gomut.
func (r *Report) Write(w io.Writer) error {
	counts, inert, proved := map[Agreement]int{}, 0, 0
	for _, c := range r.Checks {
		counts[c.Agreement]++
		if c.Inert {
			inert++
		}
		if c.Mutant != nil && c.Mutant.Status == result.Equivalent {
			proved++
		}
		if c.Agreement != Agreed {
			m := c.Mutant
			fmt.Fprintln(w, terminal.Line(fmt.Sprintf("%s:%d:%d: %s (%s): %s", m.File, m.Line, m.Column, m.ID, m.Description, c.explain())))
		}
	}
	faults := counts[Disagreed] + counts[Contradicted]
	_, err := fmt.Fprintf(w, "%d mutants judged both ways: %d agree, %d disagree, %d flaky, %d undecided\n"+
		"%d activated where the probe saw no infection: %d changed a result\n",
		len(r.Checks), counts[Agreed], faults+counts[Refuted], counts[Flaky], counts[Undecided], inert, counts[Contradicted])
	if proved > 0 && err == nil {
		_, err = fmt.Fprintf(w, "%d proved equivalent and run all the same: %d detected\n", proved, counts[Refuted])
	}
	if counts[Refuted] > 0 {
		return errors.Join(err, fault.CheckFailed(result.CodeWrongProof,
			"the tests detect %s that gomut proved equivalent; please report that", humanize.Count(counts[Refuted], "mutant")))
	}
	if faults > 0 {
		return errors.Join(err, fault.CheckFailed(result.CodeBackendsDiffer, "%d mutants show a fault in gomut; please report them, and use --backend rebuild meanwhile", faults))
	}
	return err
}

func (c Check) explain() string {
	both := fmt.Sprintf("%s by schemata, %s by rebuild", c.Schemata.Label(), c.Rebuild.Label())
	switch c.Agreement {
	case Contradicted:
		return fmt.Sprintf("DISAGREE: the probe saw no infection, yet activating it gives %s in %s, %d times over", c.Rebuild.Label(), c.Rebuild.KilledBy, repeats+1)
	case Refuted:
		return fmt.Sprintf("WRONG PROOF: %s, yet a test detects it %d times over: %s", c.Mutant.Note, repeats+1, both)
	case Disagreed:
		return fmt.Sprintf("DISAGREE: %s, %d times over", both, repeats+1)
	case Flaky:
		return "flaky: " + both + ", but not every time; the mutant's own behaviour depends on chance"
	}
	return "undecided: " + both + ": " + cmp.Or(c.Schemata.Note, c.Rebuild.Note)
}
