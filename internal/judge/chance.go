package judge

import "math"

// maxChance bounds the chance that a flaky test's random failures are taken for a kill.
const maxChance = 0.01

// chanceOfFlake returns the greatest chance that a test which fails at random, whatever the mutant, would show the given record:
// passes unmutated runs without a failure and, with the mutant, failures runs that failed and lapses runs that passed.
//
// If the test fails with probability p, that chance is C(failures+lapses, lapses) × p^failures × (1-p)^(passes+lapses). Nobody
// knows p, so this takes the p for which the chance is greatest.
func chanceOfFlake(passes, failures, lapses int) float64 {
	p := float64(failures) / float64(passes+failures+lapses)
	orders := 1.0
	for i := 1; i <= lapses; i++ {
		orders *= float64(failures+i) / float64(i)
	}
	return orders * math.Pow(p, float64(failures)) * math.Pow(1-p, float64(passes+lapses))
}

// passesNeeded returns how often a test must have passed unmutated for its failures to count as a kill:
// 37 times for one failure, 7 for two, 4 for three, and 3 for four.
func passesNeeded(failures, lapses int) int {
	passes := 1
	for chanceOfFlake(passes, failures, lapses) > maxChance {
		passes++
	}
	return passes
}
