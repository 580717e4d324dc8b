package finding

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// NoMutants is all there is to say of the score of an empty run.
const NoMutants = "No mutants to judge."

// Number writes a count with its thousands separated.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes a count with its noun: "1 mutant", "2 mutants".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Percent writes a percentage rounded down, so that 100% means all and a score never seems to meet a gate that it fails.
func Percent(p *float64) string {
	if p == nil {
		return "n/a"
	}
	return fmt.Sprintf("%.1f%%", math.Floor(*p*10+1e-9)/10)
}

// Tally lists the statuses that occur: "8 killed, 2 survived".
func Tally(c result.Counts) string {
	var parts []string
	add := func(n int, label string) {
		if n > 0 {
			parts = append(parts, Number(n)+" "+label)
		}
	}
	add(c.Killed, "killed")
	add(c.Timeout, "timed out")
	add(c.Survived, "survived")
	add(c.NotCovered, "not covered")
	add(c.Equivalent, "equivalent")
	add(c.NotViable, "not viable")
	add(c.Ignored, "ignored")
	add(c.Undecided, "undecided")
	return strings.Join(parts, ", ")
}

// Score states the score with what it is made of.
func Score(s *result.Summary) string {
	return fmt.Sprintf("Score %s: %s of %s detected (efficacy %s, coverage %s)",
		Percent(s.Score), Number(s.Detected()), Number(s.Scored()), Percent(s.Efficacy), Percent(s.Coverage))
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
		Number(p.Total), Number(p.Detected()), Number(p.Survived), Number(p.NotCovered),
		Number(p.Total - p.Scored()), Percent(p.Summary().Score),
	}
}
