package search

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// setbacks keeps the search away from functions whose calls end the process, since each costs the start of another.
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

// note takes in how a program has ended, and returns the functions that it blames for a setback. The call that made an argument may be
// the cause, so it blames those that have never returned, and the last call only if there are none.
func (s setbacks) note(program value, status executor.Status) (blamed []int) {
	switch {
	case status == executor.Returned:
		for _, f := range functionsOf(program) {
			// Until now it has shared the blame of those that it was called with.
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
