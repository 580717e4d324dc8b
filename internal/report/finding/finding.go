// Package finding turns verdicts into what every report says: which tests to write, in what order, and how far to trust the score.
package finding

import (
	"cmp"
	"slices"

	"github.com/gomut/gomut/internal/result"
)

// Kind is the sort of gap that a finding shows.
type Kind string

// These are the kinds of finding.
const (
	// Survivor is one mutant that tests reach and do not notice.
	Survivor Kind = "survivor"
	// Unchecked is a function whose whole body can be replaced unnoticed.
	Unchecked Kind = "unchecked"
	// Unreached is the part of a function that no test runs.
	Unreached Kind = "unreached"
	// Uncalled is a function in which no test reaches any mutant.
	Uncalled Kind = "uncalled"
)

// A Finding is one test to write. Each undetected mutant belongs to exactly one.
type Finding struct {
	Kind Kind
	// Mutants is never empty, and starts with the one that stands for the finding.
	Mutants []*result.Mutant
	worth   float64
}

// Lead returns the mutant that stands for the finding.
func (f Finding) Lead() *result.Mutant { return f.Mutants[0] }

// Collect returns the findings among mutants, the most useful first.
func Collect(mutants []result.Mutant) []Finding {
	var findings []Finding
	for _, function := range byFunction(mutants) {
		findings = append(findings, rank(fold(function))...)
	}
	slices.SortStableFunc(findings, moreUseful)
	return findings
}

func moreUseful(a, b Finding) int { return cmp.Compare(b.worth, a.worth) }

func byFunction(mutants []result.Mutant) [][]*result.Mutant {
	type key struct{ module, file, function string }
	var functions [][]*result.Mutant
	index := map[key]int{}
	for i := range mutants {
		m := &mutants[i]
		k := key{m.Module, m.File, m.Function}
		if _, ok := index[k]; !ok {
			index[k] = len(functions)
			functions = append(functions, nil)
		}
		functions[index[k]] = append(functions[index[k]], m)
	}
	return functions
}

// fold groups the undetected mutants of one function.
func fold(function []*result.Mutant) []Finding {
	var findings []Finding
	for _, m := range function {
		if isSurvivingBody(m) && enclosing(findings, m) == nil {
			findings = append(findings, Finding{Kind: Unchecked, Mutants: []*result.Mutant{m}})
		}
	}
	bodies := len(findings)
	uncovered := Finding{Kind: Uncalled}
	for _, m := range function {
		if m.Status != result.NotCovered && m.Status != result.Ignored && m.Status != result.NotViable {
			uncovered.Kind = Unreached
		}
		if !m.Status.Undetected() {
			continue
		}
		switch body := enclosing(findings[:bodies], m); {
		case body != nil && body.Lead() == m:
		case body != nil:
			body.Mutants = append(body.Mutants, m)
		case m.Status == result.Survived:
			findings = append(findings, Finding{Kind: Survivor, Mutants: []*result.Mutant{m}})
		default:
			uncovered.Mutants = append(uncovered.Mutants, m)
		}
	}
	if len(uncovered.Mutants) == 0 {
		return findings
	}
	// A selection such as --diff or --sample may hold only the cold lines of a function that does run.
	if !slices.ContainsFunc(uncovered.Mutants, isBody) {
		uncovered.Kind = Unreached
	}
	return append(findings, uncovered)
}

func isBody(m *result.Mutant) bool { return m.Operator == "body" }

func isSurvivingBody(m *result.Mutant) bool { return isBody(m) && m.Status == result.Survived }

// enclosing finds a mutant's function by position and not by name, since several functions of a file may be named init.
func enclosing(bodies []Finding, m *result.Mutant) *Finding {
	for i := range bodies {
		if body := bodies[i].Lead().Plain; body.Start <= m.Plain.Start && m.Plain.End <= body.End {
			return &bodies[i]
		}
	}
	return nil
}

// rank values the findings of one function. Each after the first is worth less, and more so on a line that
// already has one: the test for the first often settles them, and one function should not fill the report.
func rank(findings []Finding) []Finding {
	for i := range findings {
		findings[i].worth = findings[i].worthAlone()
	}
	slices.SortStableFunc(findings, moreUseful)
	onLine := map[int]int{}
	for i := range findings {
		line := findings[i].Lead().Line
		findings[i].worth /= 1 + float64(i)/4 + 2*float64(onLine[line])
		onLine[line]++
	}
	return findings
}

func (f Finding) worthAlone() float64 {
	size := float64(len(f.Mutants))
	switch f.Kind {
	case Unchecked:
		return 100 + size
	case Uncalled, Unreached:
		return 3 + 9*size/(size+10)
	}
	worth := 5.0
	switch f.Lead().Operator {
	case "error", "negate", "condition", "logical", "statement", "arithmetic", "assign", "incdec":
		worth = 8
	case "literal", "constant", "variable", "argument":
		worth = 3 // A literal is often a size hint or a message, which no test should pin down.
	}
	if missingInput(f.Lead()) != "" {
		worth += 4
	}
	return worth
}
