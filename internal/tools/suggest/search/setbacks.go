package search

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// setbacks keeps the search away from functions whose calls end the process. Each hang, crash or escape is a setback, since it
// costs the start of another process.
type setbacks struct {
	counts, returns map[int]int // for each function, how many programs that call it have been a setback, and how many have returned
}

func functionsOf(program value) (functions []int) {
	program.Walk(func(v *value) {
		if v.Kind == executor.Call {
			functions = append(functions, v.Func)
		}
	})
	return functions
}

// note takes in how a program has ended. Any of its calls may be the cause of a setback, so it counts for them all.
func (s setbacks) note(program value, status executor.Status) {
	for _, f := range functionsOf(program) {
		if status == executor.Returned {
			s.returns[f]++
		} else if status >= executor.Hangs {
			s.counts[f]++
		}
	}
}

// isSoleSuspect reports whether the last call of a program is the only one that has never returned.
func (s setbacks) isSoleSuspect(program value) bool {
	return slices.Equal(slices.DeleteFunc(functionsOf(program), func(f int) bool { return s.returns[f] > 0 }), []int{program.Func})
}

// afford reports whether to run a program. One that calls a function with many setbacks is run less and less, unless the function
// has returned often enough to show that the fault lay elsewhere.
func (s setbacks) afford(g *generator, program value) bool {
	const forgiven, returnsPerSetback = 4, 100
	return !slices.ContainsFunc(functionsOf(program), func(f int) bool { return g.IntN(s.counts[f]+1) >= forgiven+s.returns[f]/returnsPerSetback })
}
