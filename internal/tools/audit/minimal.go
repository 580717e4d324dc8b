package audit

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/result"
)

// A Stage is the part of the small set (see [Audit.Minimal]) that lies in one package.
type Stage struct {
	Package string  `json:"package"`
	Run     string  `json:"run"` // the value for go test's -run
	Seconds float64 `json:"seconds"`
}

// smallSet returns top-level tests, in their original order, that together kill every mutant that any test kills. Finding the
// smallest such set takes exponential time, so the search is greedy: it adds the test with the most new kills per second until
// no kill is missing, and then drops each test that later additions have made unnecessary.
func smallSet(all []*Test, mutants []result.Mutant) []*Test {
	// Below this, the time of a test is noise, and fewer tests are better than quicker ones.
	const leastSeconds = 0.01
	tests := slices.DeleteFunc(slices.Clone(all), func(test *Test) bool { return test.parent != nil || test.Verdict == Flaky })
	killers := make([]int, len(mutants)) // for each mutant, how many of the chosen tests kill it
	count := func(test *Test, change int) {
		for _, mutant := range test.kills {
			killers[mutant] += change
		}
	}
	isChosen := neededTogether(tests, mutants)
	for test := range isChosen {
		count(test, 1)
	}
	var added []*Test
	for {
		best, bestWorth := (*Test)(nil), 0.0
		for _, test := range tests {
			newKills := 0
			for _, mutant := range test.kills {
				newKills += 1 - min(killers[mutant], 1)
			}
			if worth := float64(newKills) / max(test.Seconds, leastSeconds); worth > bestWorth {
				best, bestWorth = test, worth
			}
		}
		if best == nil {
			break
		}
		added, isChosen[best] = append(added, best), true
		count(best, 1)
	}
	for _, test := range slices.Backward(added) {
		if !slices.ContainsFunc(test.kills, func(mutant int32) bool { return killers[mutant] == 1 }) {
			isChosen[test] = false
			count(test, -1)
		}
	}
	return slices.DeleteFunc(tests, func(test *Test) bool { return !isChosen[test] })
}

// neededTogether returns the tests that are needed for the mutants which no test kills when it runs alone. Such a kill needs
// the test that fails, and each test before it that may have caused the failure: one that infects the mutant, or that may leave
// something behind.
func neededTogether(tests []*Test, mutants []result.Mutant) map[*Test]bool {
	needed := map[*Test]bool{}
	for i := range mutants {
		m := &mutants[i]
		if !m.KilledTogether {
			continue
		}
		for _, test := range tests {
			if !strings.HasPrefix(m.KilledBy, test.suite.Path+".") {
				continue
			}
			p := test.suite.Profile
			site, index, last := p.Sites[m.ID], p.Index(test.local), p.Index(strings.TrimPrefix(m.KilledBy, test.suite.Path+"."))
			mayRunBefore := index < 0 || last < 0 || index <= last || p.Tests[last].Parallel
			mayPrepare := index < 0 || test.suite.Sharing.MayLeave(index) || slices.Contains(site.MayInfect(), int32(index))
			if test.Name == m.KilledBy || mayRunBefore && mayPrepare {
				needed[test] = true
			}
		}
	}
	return needed
}

// stagesOf returns the names of some tests, and a stage for each package. The tests of one package must be adjacent.
func stagesOf(tests []*Test) (names []string, stages []Stage) {
	names, stages = []string{}, []Stage{}
	for len(tests) > 0 {
		suite := tests[0].suite
		stage := Stage{Package: suite.Path, Seconds: suite.Profile.Startup.Wall.Seconds()}
		var locals []string
		for ; len(tests) > 0 && tests[0].suite == suite; tests = tests[1:] {
			names, locals, stage.Seconds = append(names, tests[0].Name), append(locals, tests[0].local), stage.Seconds+tests[0].Seconds
		}
		stage.Run = gocmd.Exactly(locals)
		stages = append(stages, stage)
	}
	return names, stages
}
