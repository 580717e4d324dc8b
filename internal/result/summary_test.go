package result

import (
	"fmt"
	"testing"
)

func TestSummarize(t *testing.T) {
	var mutants []Mutant
	for i, status := range []Status{Killed, Timeout, Survived, NotCovered, Equivalent, NotViable, Ignored, Undecided} {
		for n := range 8 - i {
			mutants = append(mutants, Mutant{Verdict: Verdict{Status: status, Reused: n == 0, Rebuilt: n == 7}})
		}
	}
	s := Summarize(mutants)
	got := fmt.Sprintf("%v %d %d %.2f %.2f %.2f %v", s.Counts, s.Reused, s.Rebuilt, *s.Score, *s.Efficacy, *s.Coverage, s.Warnings)
	if want := "{36 8 7 6 5 4 3 2 1} 8 1 57.69 57.14 80.77 []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if s := Summarize(nil); s.Score != nil || s.Efficacy != nil || s.Coverage != nil {
		t.Errorf("no mutants have the figures %+v", s)
	}
}

func TestWarnings(t *testing.T) {
	for counts, want := range map[Counts][]Warning{
		{}: {NoEffective},
		{Killed: 9, Survived: 1, Timeout: 10, NotCovered: 10, Undecided: 10}: {},
		{Killed: 9, Survived: 1, Timeout: 11}:                                {TimedOutExceeds, PoorDenominator},
		{Killed: 9, Survived: 1, NotCovered: 11}:                             {NotCoveredExceeds, PoorDenominator},
		{Killed: 8, Survived: 1, NotCovered: 11}:                             {NotCoveredExceeds},
		{Timeout: 1, Undecided: 1}:                                           {NoEffective, TimedOutExceeds, UndecidedExceeds},
	} {
		if got := counts.Summary().Warnings; fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%+v: got %v, want %v", counts, got, want)
		}
	}
}
