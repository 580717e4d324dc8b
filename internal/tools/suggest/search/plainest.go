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
	type scored struct {
		value
		oddness int
	}
	byType, seen := map[int][]scored{}, map[string]bool{}
	for _, h := range hunts {
		if h.found == nil {
			continue
		}
		for _, part := range slotsOf(g.Catalog, &h.found.Program, slot{}) {
			key := keyOf(*part.value)
			if seen[key] || part.Kind != executor.Call && part.Kind != executor.Struct {
				continue
			}
			made := scored{value: *part.value}
			for _, s := range append(slotsOf(g.Catalog, part.value, part), part) {
				made.oddness += g.oddnessOf(s)
			}
			byType[part.Type], seen[key] = append(byType[part.Type], made), true
		}
	}
	plainest := map[int][]value{}
	for index, all := range byType {
		slices.SortStableFunc(all, func(a, b scored) int { return a.oddness - b.oddness })
		for _, made := range all[:min(len(all), kept)] {
			plainest[index] = append(plainest[index], made.value)
		}
	}
	return plainest
}
