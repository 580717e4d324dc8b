package finding

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// NoMutants is what reports print in place of the score if the run has no mutants.
const NoMutants = "No mutants to judge."

// Percent writes a percentage rounded down, so that 100% means all and a score never seems to meet a gate that it fails.
func Percent(p *float64) string {
	if p == nil {
		return "n/a"
	}
	// The 1e-9 keeps a floating-point error, as in 57.99999999999999 for 58, from costing a whole tenth.
	return fmt.Sprintf("%.1f%%", math.Floor(*p*10+1e-9)/10)
}

// Tally lists the statuses that occur: "8 killed, 2 survived".
func Tally(s *result.Summary) string {
	var counts humanize.Counts
	counts.Add(s.Killed, "killed")
	counts.Add(s.Timeout, "timed out")
	counts.Add(s.Survived, "survived")
	counts.Add(s.NotCovered, "not covered")
	counts.Add(s.Equivalent, "equivalent")
	counts.Add(s.NotViable, "not viable")
	counts.Add(s.Ignored, "ignored")
	if s.Provisional > 0 {
		counts.Add(s.Undecided, "undecided ("+humanize.Number(s.Provisional)+" survived so far)")
	} else {
		counts.Add(s.Undecided, "undecided")
	}
	return counts.String()
}

// Score returns a line such as "Score 80.0%: 8 of 10 detected (efficacy 88.8%, coverage 90.0%)".
func Score(s *result.Summary) string {
	return fmt.Sprintf("Score %s: %s of %s detected (efficacy %s, coverage %s)",
		Percent(s.Score), humanize.Number(s.Detected()), humanize.Number(s.Scored()), Percent(s.Efficacy), Percent(s.Coverage))
}

// A Package is the figures of one package.
type Package struct {
	Path string
	result.Counts
}

// Packages returns the figures of each package, sorted by path.
func Packages(mutants []result.Mutant) []Package {
	byPath := map[string]Package{}
	for i := range mutants {
		p := byPath[mutants[i].Package]
		p.Path = mutants[i].Package
		p.Add(mutants[i].Status)
		byPath[p.Path] = p
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b Package) int { return cmp.Compare(a.Path, b.Path) })
}

// Figures returns the cells of a table's row: mutants, detected, survived, not covered, all others, and the score.
func (p Package) Figures() []string {
	return []string{
		humanize.Number(p.Total), humanize.Number(p.Detected()), humanize.Number(p.Survived), humanize.Number(p.NotCovered),
		humanize.Number(p.Total - p.Scored()), Percent(p.Summary().Score),
	}
}
