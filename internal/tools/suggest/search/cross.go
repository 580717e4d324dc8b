package search

import (
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// noteUseful keeps the texts of a program that is the simplest to do something, for [generator.cross].
func (g *generator) noteUseful(program value) {
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		if text := (example{s.key(), s.Text}); s.Kind == executor.Literal && g.Types[s.Type].IsText() && !g.isUseful[text] {
			g.useful[s.key()], g.isUseful[text] = append(g.useful[s.key()], *s.value), true
		}
	}
}

// cross replaces one text of a program by one that has been of use in another, or by a splice of the two. Where two arguments must
// suit each other, as a query and a document do, small changes to one seldom get there.
func (g *generator) cross(program value) value {
	program = executor.Clone(program)
	s, ok := pickWhere(g, slotsOf(g.Catalog, &program, slot{}), func(s slot) bool {
		return s.Kind == executor.Literal && g.Types[s.Type].IsText() && len(g.useful[s.key()]) > 0
	})
	if !ok {
		return g.vary(program)
	}
	first, second := pick(g, g.useful[s.key()]).Text, pick(g, g.useful[s.key()]).Text
	if len(second) < len(first) {
		first = second
	}
	s.Text = pick(g, []string{first, first, g.splice(s.Text, first), g.splice(first, s.Text)})
	return program
}
