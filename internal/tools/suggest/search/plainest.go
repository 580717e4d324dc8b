package search

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// findPlainest returns, for each type, the least odd calls and literals by which some hunts' cases make an argument of it. Shrinking
// tries them in other cases, since no series of small steps leads from one constructor to another. Cases then tend to share a
// table, too.
func (g *generator) findPlainest(hunts []*hunt) map[int][]value {
	const kept = 4
	plainest, oddness := map[int][]value{}, map[string]int{}
	for _, h := range hunts {
		if h.found == nil {
			continue
		}
		for _, part := range slotsOf(g.Catalog, &h.found.Program, slot{}) {
			key := keyOf(*part.value)
			if _, isKnown := oddness[key]; isKnown || part.Kind != executor.Call && part.Kind != executor.Struct {
				continue
			}
			plainest[part.Type] = append(plainest[part.Type], *part.value)
			for _, s := range append(slotsOf(g.Catalog, part.value, part), part) {
				oddness[key] += g.oddnessOf(s)
			}
		}
	}
	for index, values := range plainest {
		slices.SortStableFunc(values, func(a, b value) int { return oddness[keyOf(a)] - oddness[keyOf(b)] })
		plainest[index] = values[:min(len(values), kept)]
	}
	return plainest
}
