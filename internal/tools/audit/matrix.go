package audit

import (
	"cmp"
	"slices"

	"github.com/gomut/gomut/internal/result"
)

// A killSet holds the indexes of some mutants, in ascending order.
type killSet []int32

func (s killSet) includes(other killSet) bool {
	return len(s) >= len(other) && !slices.ContainsFunc(other, func(mutant int32) bool {
		_, found := slices.BinarySearch(s, mutant)
		return !found
	})
}

// countKills records in each test which mutants it kills, and how many of those by crashing.
func countKills(tests []*Test, mutants []result.Mutant) {
	byName := make(map[string]*Test, len(tests))
	for _, test := range tests {
		byName[test.Name] = test
	}
	for i := range mutants {
		m := &mutants[i]
		for _, name := range slices.Compact(slices.Concat(m.Killers, m.KillingSubtests)) {
			if test := byName[name]; test != nil {
				test.kills, test.Kills = append(test.kills, int32(i)), test.Kills+1
			}
		}
		for _, name := range m.Crashed {
			if test := byName[name]; test != nil {
				test.crashes++
			}
		}
	}
}

// decide gives each test its verdict. To find the redundant ones, a top-level test is compared with all other top-level tests,
// and a subtest with its siblings.
func decide(tests []*Test) {
	families := map[*Test][]*Test{}
	for _, test := range tests {
		switch {
		case test.Verdict != "":
		case test.NeedsOthers || test.parent != nil && test.parent.NeedsOthers:
			test.Verdict, test.NeedsOthers = Needed, true
		case test.Kills == 0:
			test.Verdict = KillsNothing
		case test.Kills == test.crashes:
			test.Verdict = CrashOnly
		default:
			families[test.parent] = append(families[test.parent], test)
		}
	}
	for _, family := range families {
		// The tests with the most kills go first, since only a test with at least as many can have all of another's. The sort
		// is stable, so of two tests with the same kills, the one that is written first is needed.
		slices.SortStableFunc(family, func(a, b *Test) int { return cmp.Compare(b.Kills, a.Kills) })
		neededKillers := map[int32][]*Test{} // by mutant, the tests so far that kill it and are needed
		for _, test := range family {
			candidates := neededKillers[test.kills[0]]
			if i := slices.IndexFunc(candidates, func(other *Test) bool { return other.kills.includes(test.kills) }); i >= 0 {
				test.Verdict, test.CoveredBy = Redundant, candidates[i].Name
				continue
			}
			test.Verdict = Needed
			for _, mutant := range test.kills {
				neededKillers[mutant] = append(neededKillers[mutant], test)
			}
		}
	}
}
