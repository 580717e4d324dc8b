package audit

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gomut/gomut/internal/result"
)

func TestVerdictsAndTheSmallSetFollowFromAnyMatrix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tests, mutants := make([]*Test, rapid.IntRange(1, 8).Draw(t, "tests")), make([]result.Mutant, 6)
		byName := map[string]*Test{}
		for i := range tests {
			tests[i] = &Test{Name: fmt.Sprint("p.Test", i), Seconds: rapid.Float64Range(0, 1).Draw(t, "seconds")}
			byName[tests[i].Name] = tests[i]
			for j := range mutants {
				if rapid.IntRange(0, 2).Draw(t, "kills") == 0 {
					mutants[j].Killers = append(mutants[j].Killers, tests[i].Name)
				}
			}
		}
		countKills(tests, mutants)
		decide(tests)
		for _, test := range tests {
			isCovered := slices.ContainsFunc(tests, func(other *Test) bool {
				return other != test && other.Verdict == Needed && other.kills.includes(test.kills)
			})
			switch cover := byName[test.CoveredBy]; {
			case (test.Verdict == KillsNothing) != (test.Kills == 0), test.Verdict == Needed && isCovered:
				t.Fatalf("%+v", test)
			case test.Verdict == Redundant && (cover.Verdict != Needed || !cover.kills.includes(test.kills)):
				t.Fatalf("%+v is covered by %+v", test, cover)
			}
		}
		small, isNeeded := smallSet(tests, mutants), map[*Test]bool{}
		for _, m := range mutants {
			killers := slices.DeleteFunc(slices.Clone(small), func(test *Test) bool { return !slices.Contains(m.Killers, test.Name) })
			if len(killers) == 0 && len(m.Killers) > 0 {
				t.Fatalf("the kill by %s is lost", m.Killers)
			} else if len(killers) == 1 {
				isNeeded[killers[0]] = true
			}
		}
		if len(isNeeded) != len(small) {
			t.Fatalf("%d of %d tests are needed", len(isNeeded), len(small))
		}
	})
}
