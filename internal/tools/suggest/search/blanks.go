package search

import (
	"context"
	"go/types"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// Shrinking takes every field out of a struct that the mutant can do without. That leaves holes in what the case expects, as in
// {"":1} for an entry without a key. This file puts back the fields whose absence shows in that way.

// fillBlanks returns a case in which the text fields that show in its checks are set, or else the case as it is.
func (s *searcher) fillBlanks(ctx context.Context, h *hunt, c *Case) (*Case, error) {
	filled := executor.Clone(c.Program)
	blanks := s.blanksIn(&filled)
	if len(blanks) == 0 || c.OnlyReturns() {
		return c, nil
	}
	programs := make([]value, len(blanks))
	for i := range blanks {
		programs[i] = executor.Clone(c.Program)
		s.fill(s.blanksIn(&programs[i])[i])
	}
	tried, _, err := s.observe(ctx, programs, 1, 1)
	if err != nil {
		return nil, err
	}
	// Filling a struct may move its items, so the structs inside it, which come later, are filled first.
	for i, b := range slices.Backward(blanks) {
		if tried[i] != nil && onlyGains(c.Checks, tried[i].Observations, b.text.Text) {
			s.fill(b)
		}
	}
	if isSame(filled, c.Program) || !s.isPresentable(filled) {
		return c, nil
	}
	better, err := s.caseOf(ctx, h, filled)
	if better == nil || !(bounds{c.awkwardness, c.doubts, c.isMakeshift()}).admit(better) {
		return c, err
	}
	return better, nil
}

// A blank is a string field that a struct leaves unset, with the placeholder for it.
type blank struct {
	in    *value
	field catalog.Field
	text  value
}

func (g *generator) fill(b blank) { g.setField(b.in, b.field, b.text) }

// blanksIn returns the blanks of a program, from the outside in. They point into the program.
func (g *generator) blanksIn(program *value) (blanks []blank) {
	for _, s := range slotsOf(g.Catalog, program, slot{}) {
		if s.Kind == executor.Struct || s.Kind == executor.Zero {
			blanks = append(blanks, g.blanksOf(s.value)...)
		}
	}
	return blanks
}

// blanksOf returns the blanks of one literal. A struct that a constructor should make has none.
func (g *generator) blanksOf(v *value) (blanks []blank) {
	t := g.Types[v.Type]
	for _, field := range t.Fields {
		if name := field.Var.Name(); g.Types[field.Type].Is(types.IsString) && !slices.Contains(v.Fields, name) && !g.isConstructed(t) {
			blanks = append(blanks, blank{v, field, value{Kind: executor.Literal, Type: field.Type, Text: placeholders(name)[0]}})
		}
	}
	return blanks
}

// onlyGains reports whether some observations have a word inserted into one of the texts that were checked before.
func onlyGains(checks, observations []executor.Observation, word string) bool {
	withoutWord := func(o executor.Observation) string { return strings.ReplaceAll(o.Value.Text, word, "") }
	return slices.ContainsFunc(checks, func(before executor.Observation) bool {
		return slices.ContainsFunc(observations, func(after executor.Observation) bool {
			return after.Aspect == before.Aspect && after.Path == before.Path && before.Value.Text != "" &&
				len(after.Value.Text) > len(before.Value.Text) && withoutWord(after) == withoutWord(before)
		})
	})
}
