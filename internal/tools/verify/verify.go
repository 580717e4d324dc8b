// Package verify checks gomut against itself: a mutant's schema must do what its patch does,
// and a mutant that the probe calls not infected must change no test's result.
package verify

import (
	"errors"
	"fmt"
	"io"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Ways are the ways to judge one mutant.
type Ways struct {
	Schemata, Rebuild func() (judge.Ruling, error)
	Contradict        func() (ruling judge.Ruling, checked bool, err error)
}

// An Agreement says how the ways compare.
type Agreement int

// The agreements.
const (
	Agreed    Agreement = iota
	Undecided           // one way gave no verdict
	Flaky               // one way does not agree with itself
	Disagreed
	Contradicted // activating it changed a result, against the probe's marks
)

// A Check is the outcome for one mutant.
type Check struct {
	Mutant            *result.Mutant
	Schemata, Rebuild result.Verdict
	Agreement         Agreement
	Inert             bool // it was activated where the marks say that it does nothing
}

// repeats is how often a disagreement must recur to be gomut's fault.
const repeats = 5

// Mutant compares the ways.
func Mutant(ways Ways) (Check, error) {
	first, err := compare(ways)
	for i := 0; i < repeats && err == nil && first.Agreement >= Disagreed; i++ {
		var again Check
		again, err = compare(ways)
		if again.Agreement != first.Agreement || again.Schemata.Status.Detected() != first.Schemata.Status.Detected() {
			first.Agreement = Flaky
		}
	}
	return first, err
}

func compare(ways Ways) (Check, error) {
	schemata, err := ways.Schemata()
	if err != nil {
		return Check{}, err
	}
	contradiction, inert, err := ways.Contradict()
	if err != nil {
		return Check{}, err
	}
	rebuild, err := ways.Rebuild()
	check := Check{Schemata: schemata.Verdict, Rebuild: rebuild.Verdict, Inert: inert}
	switch a, b := schemata.Status, rebuild.Status; {
	case contradiction.Status != "":
		check.Agreement, check.Rebuild = Contradicted, contradiction.Verdict
	case a == result.Undecided || b == result.Undecided:
		check.Agreement = Undecided
	case a.Detected() != b.Detected() || a.Undetected() != b.Undetected():
		check.Agreement = Disagreed
	}
	return check, err
}

// A Report is the outcome of 'gomut verify'.
type Report struct{ Checks []Check }

// Write lists each mutant on which the ways do not agree, and then the counts.
// It returns a [fault.CheckFailed] if that is gomut's fault.
func (r *Report) Write(w io.Writer) error {
	counts, inert := map[Agreement]int{}, 0
	for _, c := range r.Checks {
		if counts[c.Agreement]++; c.Inert {
			inert++
		}
		if c.Agreement != Agreed {
			m := c.Mutant
			fmt.Fprintln(w, terminal.Line(fmt.Sprintf("%s:%d:%d: %s (%s): %s", m.File, m.Line, m.Column, m.ID, m.Description, c.explain())))
		}
	}
	faults := counts[Disagreed] + counts[Contradicted]
	_, err := fmt.Fprintf(w, "%d mutants judged both ways: %d agree, %d disagree, %d flaky, %d undecided\n"+
		"%d activated where the probe saw no infection: %d changed a result\n",
		len(r.Checks), counts[Agreed], faults, counts[Flaky], counts[Undecided], inert, counts[Contradicted])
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
	case Disagreed:
		return fmt.Sprintf("DISAGREE: %s, %d times over", both, repeats+1)
	case Flaky:
		return "flaky: " + both + ", but not every time; the mutant's own behaviour depends on chance"
	}
	return "undecided: " + both + ": " + c.Schemata.Note + c.Rebuild.Note
}
