package search

import (
	"slices"
	"testing"
)

func TestCrossingBringsInATextOfAnotherProgram(t *testing.T) {
	g := newGenerator(testCatalog(t, documents), Seeds{}, 1, false)
	g.noteUseful(g.callWith("Find", literal("[true]"), literal("zero")))
	from, want := g.callWith("Find", literal("{}"), literal("one")), g.callWith("Find", literal("[true]"), literal("one"))
	var crossed []value
	for range 50 {
		crossed = append(crossed, g.cross(from))
	}
	if !slices.ContainsFunc(crossed, func(v value) bool { return isSame(v, want) }) {
		t.Error("the other program's document was never tried")
	}
	if slices.ContainsFunc(crossed, func(v value) bool { return v.Items[0].Text == "zero" }) {
		t.Error("a text has moved to another parameter")
	}
}
