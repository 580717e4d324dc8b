package emi

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// An Aspect is a way in which a variant can differ from the original.
type Aspect string

// These are the aspects.
const (
	Crash   Aspect = "crash"   // of the build
	Outcome Aspect = "outcome" // of a test, or of the whole binary
	Output  Aspect = "output"
)

// A Difference is one thing that a variant does otherwise than the original.
type Difference struct {
	Aspect            Aspect
	Test              string // empty for the binary as a whole
	Original, Variant string
}

// isLike reports whether two differences concern the same aspect of the same test, whatever the values are.
func (d Difference) isLike(other Difference) bool {
	return d.Aspect == other.Aspect && d.Test == other.Test
}

// An expectation is what all passing runs of the original have had in common: the outcome and the output of each test, by name.
// A test is missing from a map if its runs differed in that respect. An expectation is safe for concurrent use.
type expectation struct {
	mu       sync.Mutex
	outcomes map[string]string
	outputs  map[string]string
}

// narrow takes in a passing run of the original. The first run sets the expectation, and each later one removes the outcomes
// and outputs in which it differs.
func (e *expectation) narrow(o observation) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.outcomes == nil {
		e.outcomes, e.outputs = map[string]string{}, map[string]string{}
		for name, r := range o.tests {
			e.outcomes[name], e.outputs[name] = r.outcome, r.output
		}
	}
	maps.DeleteFunc(e.outcomes, func(name, outcome string) bool { return o.tests[name].outcome != outcome })
	maps.DeleteFunc(e.outputs, func(name, output string) bool {
		_, isSteady := e.outcomes[name]
		return !isSteady || o.tests[name].output != output
	})
}

// steady counts the tests whose outcome is compared, and those whose output is too.
func (e *expectation) steady() (outcomes, outputs int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for name := range e.outcomes {
		if name != "" {
			outcomes++
			if _, ok := e.outputs[name]; ok {
				outputs++
			}
		}
	}
	return outcomes, outputs
}

// compare returns the ways in which a run differs from the expectation. After a failure, the failed tests come first.
func (e *expectation) compare(o observation) (differences []Difference) {
	if o.failure != "" {
		// Other differences are not listed, since they may merely follow from the failure: the tests after a panic never start.
		variant := o.failure + "\n" + o.excerpt
		for _, name := range o.failed {
			differences = append(differences, Difference{Outcome, name, "pass", variant})
		}
		return append(differences, Difference{Outcome, "", "pass", variant})
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(e.outcomes)) {
		r := o.tests[name]
		output, isSteady := e.outputs[name]
		switch {
		case r.outcome != e.outcomes[name]:
			differences = append(differences, Difference{Outcome, name, e.outcomes[name], cmp.Or(r.outcome, "not run")})
		case isSteady && r.output != output:
			differences = append(differences, Difference{Output, name, output, r.output})
		}
	}
	return differences
}
