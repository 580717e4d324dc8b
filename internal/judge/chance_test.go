package judge

import (
	"math"
	"testing"

	"github.com/gomut/gomut/internal/probe"
)

func TestPassesNeeded(t *testing.T) {
	for failures, want := range map[int]int{1: probe.SteadyRuns, 2: 7, 3: 4, 4: 3, 7: 2} {
		if got := passesNeeded(failures, 0); got != want {
			t.Errorf("%d failures need %d passes, want %d", failures, got, want)
		}
	}
	if with, without := passesNeeded(3, 1), passesNeeded(3, 0); with <= without {
		t.Errorf("a run that passed with the mutant makes it %d passes, not more than %d", with, without)
	}
}

func TestNoRateOfFailureBeatsTheBound(t *testing.T) {
	for failures := 1; failures < 10; failures++ {
		passes := passesNeeded(failures, 0)
		for p := 0.001; p < 1; p += 0.001 {
			if chance := math.Pow(p, float64(failures)) * math.Pow(1-p, float64(passes)); chance > maxChance {
				t.Fatalf("%d failures and %d passes have the chance %g at the rate %g", failures, passes, chance, p)
			}
		}
	}
}
