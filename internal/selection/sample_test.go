package selection

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gomut/gomut/internal/result"
)

func TestSampleSize(t *testing.T) {
	for text, want := range map[string]int{"7": 7, "5000": 3000, "10%": 300, "1.1%": 33, "0.001%": 1, "100%": 3000} {
		var size SampleSize
		if err := size.UnmarshalText([]byte(text)); err != nil || size.of(3000) != want {
			t.Errorf("%s of 3000 = %d, %v; want %d", text, size.of(3000), err, want)
		}
	}
	for _, text := range []string{"", "0", "-1", "0.5", "0%", "101%", "NaN%", "ten"} {
		expectUsage(t, new(SampleSize).UnmarshalText([]byte(text)), "is no sample size")
	}
}

func TestSampleIsTheSameEverywhere(t *testing.T) {
	for seed, want := range map[uint64][]string{0: {"id-7", "id-12", "id-24"}, 1: {"id-6", "id-12", "id-48"}} {
		if got := ids(mustSelect(t, Options{Sample: SampleSize{Count: 3}, Seed: seed}, population(50)).Mutants); !slices.Equal(got, want) {
			t.Errorf("seed %d draws %#v, want %v", seed, got, want)
		}
	}
}

func TestLargerSampleHoldsSmallerAndNoIgnoredMutant(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mutants := population(40)
		for i := range 10 {
			mutants[4*i].Status = result.Ignored
		}
		seed, n := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 40).Draw(t, "n")
		small := mustSelect(t, Options{Sample: SampleSize{Count: n}, Seed: seed}, mutants)
		large := mustSelect(t, Options{Sample: SampleSize{Count: n + 1}, Seed: seed}, mutants)
		if s := small.Summarize(small.Mutants); s.Ignored != 0 || s.Sample.Generated != 30 || s.Sample.Sampled != min(n, 30) {
			t.Fatalf("got %+v, %+v", s, s.Sample)
		}
		for _, id := range ids(small.Mutants) {
			if !slices.Contains(ids(large.Mutants), id) {
				t.Fatalf("the larger sample lacks %s", id)
			}
		}
	})
}

func TestInterval(t *testing.T) {
	for _, tt := range []struct{ killed, survived, undecided, population, low, high float64 }{
		{80, 20, 0, 1e9, 71.12, 86.66}, // Wilson's, uncorrected
		{10, 0, 0, 1e9, 72.25, 100},
		{0, 10, 0, 1e9, 0, 27.75},
		{80, 20, 0, 200, 73.90, 84.97},
		{80, 20, 100, 200, 73.90, 84.97},
		{80, 20, 0, 100, 80, 80},
	} {
		counts := result.Counts{Killed: int(tt.killed), Survived: int(tt.survived), Undecided: int(tt.undecided)}
		counts.Total = counts.Killed + counts.Survived + counts.Undecided
		if low, high := interval(counts, int(tt.population)); math.Abs(low-tt.low) > 0.01 || math.Abs(high-tt.high) > 0.01 {
			t.Errorf("%+v: got %.2f to %.2f", tt, low, high)
		}
	}
}

func TestIntervalHoldsTheTrueScoreNineteenTimesInTwenty(t *testing.T) {
	mutants := population(300)
	for i := range mutants {
		mutants[i].Status = result.Killed
		if i >= 210 {
			mutants[i].Status = result.Survived
		}
	}
	held := 0
	for seed := range uint64(1000) {
		if s := summarize(draw(mutants, SampleSize{Count: 100}, seed)).Sample; *s.Low <= 70 && 70 <= *s.High {
			held++
		}
	}
	if held < 930 || held > 975 {
		t.Errorf("%d of 1000 intervals hold the true score", held)
	}
}

func TestSampleFigures(t *testing.T) {
	selection := mustSelect(t, Options{Sample: SampleSize{Percent: 50}, Seed: 9}, population(8))
	if s := selection.Summarize(selection.Mutants).Sample; s.Low != nil || s.High != nil {
		t.Errorf("an interval without a score: %+v", s)
	}
	for i, status := range []result.Status{result.Killed, result.Timeout, result.Survived, result.NotCovered} {
		selection.Mutants[i].Status = status
	}
	if s := selection.Summarize(selection.Mutants).Sample; s.Seed != 9 || s.Generated != 8 || s.Sampled != 4 || s.Covered != 3 {
		t.Errorf("got %+v", s)
	}
}
