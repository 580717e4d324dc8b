package search

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// setbacks keeps the search away from functions whose calls end the process. Each hang, crash or escape is a setback, since it
// costs the start of another process.
type setbacks struct {
	counts      map[int]int  // by function
	hasReturned map[int]bool // in some program
}

func functionsOf(program value) (functions []int) {
	program.Walk(func(v *value) {
		if v.Kind == executor.Call {
			functions = append(functions, v.Func)
		}
	})
	return functions
}

// note takes in how a program has ended, and returns the functions that it blames for a setback. A call that made an argument may
// be the cause, so it blames the functions that have never returned, and the last call only if there are none.
func (s setbacks) note(program value, status executor.Status) (blamed []int) {
	switch {
	case status == executor.Returned:
		for _, f := range functionsOf(program) {
			// At its first return a function is cleared, since its setbacks so far may have been caused by other calls in the
			// same programs.
			if !s.hasReturned[f] {
				s.hasReturned[f], s.counts[f] = true, 0
			}
		}
	case status >= executor.Hangs:
		blamed = slices.DeleteFunc(functionsOf(program), func(f int) bool { return s.hasReturned[f] })
		if len(blamed) == 0 {
			blamed = []int{program.Func}
		}
	}
	for _, f := range blamed {
		s.counts[f]++
	}
	return blamed
}

// afford reports whether to run a program. One that calls a function with many setbacks is run less and less.
func (s setbacks) afford(g *generator, program value) bool {
	const forgiven = 8
	return !slices.ContainsFunc(functionsOf(program), func(f int) bool { return g.IntN(s.counts[f]+1) >= forgiven })
}
