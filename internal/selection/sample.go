package selection

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// A SampleSize is a number of mutants or a share of them. The zero value means no sampling.
type SampleSize struct {
	Count   int
	Percent float64
}

// UnmarshalText reads "N" or "N%".
func (s *SampleSize) UnmarshalText(text []byte) error {
	number, isShare := strings.CutSuffix(string(text), "%")
	if percent, err := strconv.ParseFloat(number, 64); isShare && err == nil && percent > 0 && percent <= 100 {
		*s = SampleSize{Percent: percent}
		return nil
	}
	if count, err := strconv.Atoi(number); !isShare && err == nil && count > 0 {
		*s = SampleSize{Count: count}
		return nil
	}
	return fault.Usage(result.CodeBadFlag, "%q is no sample size; give a count such as 200, or a share up to 100%% such as 10%%", text)
}

// of returns how many mutants to draw from a population. It rounds a share up, so that a sample of something is never empty.
func (s SampleSize) of(population int) int {
	if s.Count > 0 {
		return min(s.Count, population)
	}
	const roundingError = 1 - 1e-12 // 1.1% of 3000 is 33.00000000000001
	return int(math.Ceil(s.Percent * float64(population) / 100 * roundingError))
}

// draw takes a sample of the mutants that are not ignored: those whose IDs, hashed with the seed, are lowest. So a larger sample
// holds a smaller one, and after an edit the sample is mostly the same mutants, whose stored verdicts can be reused.
func draw(mutants []result.Mutant, size SampleSize, seed uint64) ([]result.Mutant, *result.Sample) {
	type candidate struct {
		hash  uint64
		index int
	}
	var candidates []candidate
	for i := range mutants {
		if mutants[i].Status != result.Ignored {
			candidates = append(candidates, candidate{xxhash.Sum64(fmt.Appendf(nil, "%d %s", seed, mutants[i].ID)), i})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.hash, b.hash) })
	drawn := []result.Mutant{}
	for _, c := range candidates[:size.of(len(candidates))] {
		drawn = append(drawn, mutants[c.index])
	}
	slices.SortFunc(drawn, result.Compare)
	return drawn, &result.Sample{Seed: seed, Generated: len(candidates)}
}

// summarize computes the figures of a run and, if the run is a sample, those of the sample too. It reads only Seed and Generated
// from drawnFrom, which is nil without a sample.
func summarize(judged []result.Mutant, drawnFrom *result.Sample) result.Summary {
	summary := result.Summarize(judged)
	if drawnFrom == nil {
		return summary
	}
	summary.Sample = &result.Sample{
		Seed:      drawnFrom.Seed,
		Generated: drawnFrom.Generated,
		Sampled:   summary.Total,
		Covered:   summary.Detected() + summary.Survived + summary.Equivalent,
	}
	if summary.Scored() > 0 {
		low, high := interval(summary.Counts, drawnFrom.Generated)
		summary.Sample.Low, summary.Sample.High = &low, &high
	}
	return summary
}

// interval returns Wilson's 95% interval for the score of the whole population, in percent. It is corrected for a finite
// population, and so shrinks to the sample's score as the sample nears the whole.
func interval(sample result.Counts, population int) (low, high float64) {
	n := float64(sample.Scored())
	score := 100 * float64(sample.Detected()) / n
	unseen := population - (sample.Total - sample.Undecided)
	if unseen <= 0 {
		return score, score
	}
	const z = 1.959964 // 95% of a normal distribution lies within this many standard deviations.
	p := score / 100
	// k is the z²/n of Wilson's formula, times the correction for a finite population.
	k := z * z / n * float64(unseen) / float64(population-1)
	centre := (p + k/2) / (1 + k)
	margin := math.Sqrt(k*p*(1-p)+k*k/4) / (1 + k)
	return max(0, min(score, 100*(centre-margin))), min(100, max(score, 100*(centre+margin)))
}
