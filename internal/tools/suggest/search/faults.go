package search

import (
	"context"
	"regexp"
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file finds what is wrong with a text for which a call fails, by mending it and calling again.

var overlongNumber = regexp.MustCompile(`\d{19,}`)

// hasTwoFaults reports whether a case's call refuses a text with a number that may overflow, and would refuse it with a small
// number too. The case then shows only which of two faults is found first. That cannot be so if the hunt's mutant accepts the text.
func (s *searcher) hasTwoFaults(ctx context.Context, h *hunt, c *Case) (bool, error) {
	errorSubject := ErrorSubject(s.Options.Catalog, c.Program)
	if !c.Fails(errorSubject) || !c.hasOtherFault && !h.changesText() {
		return false, nil
	}
	mended := s.withTexts(c.Program, func(text string) string { return overlongNumber.ReplaceAllString(text, "1") })
	if isSame(mended, c.Program) {
		return false, nil
	}
	cases, _, err := s.observe(ctx, []value{mended}, 1, 1)
	return err == nil && cases[0] != nil && cases[0].Fails(errorSubject), err
}

// typosIn returns the [Case.Typos] of a case. Tests pass malformed texts too, so an example counts only if the call accepts it.
func (s *searcher) typosIn(ctx context.Context, c *Case) (map[string]int, error) {
	errorSubject, typos := ErrorSubject(s.Options.Catalog, c.Program), map[string]int{}
	for _, place := range slotsOf(s.Options.Catalog, &c.Program, slot{}) {
		if !c.Fails(errorSubject) || len(place.Text) <= longestAtAGlance || !s.Types[place.Type].IsText() {
			continue
		}
		near := slices.DeleteFunc(slices.Clone(s.examples[place.key()]), func(example value) bool {
			return len(example.Text) != len(place.Text) || editsBetween(example.Text, place.Text) != 1
		})
		for _, example := range near {
			mended, _, err := s.observe(ctx, []value{s.withTexts(c.Program, func(text string) string {
				if text == place.Text {
					return example.Text
				}
				return text
			})}, 1, 1)
			if err != nil {
				return nil, err
			}
			if mended[0] != nil && !mended[0].Fails(errorSubject) {
				typos[place.Text] = firstDifference(place.Text, example.Text)
				break
			}
		}
	}
	return typos, nil
}

// withTexts returns a copy of a program in which each text is rewritten.
func (g *generator) withTexts(program value, rewrite func(string) string) value {
	program = executor.Clone(program)
	program.Walk(func(v *value) {
		if v.Kind == executor.Literal && g.Types[v.Type].IsText() {
			v.Text = rewrite(v.Text)
		}
	})
	return program
}

// firstDifference returns the offset of the first byte in which two different texts of one length differ.
func firstDifference(a, b string) (at int) {
	for a[at] == b[at] {
		at++
	}
	return at
}
