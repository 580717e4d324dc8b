package search

import (
	"slices"
	"testing"
)

func TestShrinkingTriesTheConstructorOfAnotherCase(t *testing.T) {
	g := newGenerator(testCatalog(t, documents), Seeds{}, 1, false)
	plain := g.callWith("Node.Size", g.callWith("Parse", literal("7")))
	g.plainest = g.findPlainest([]*hunt{{}, {found: &Case{Program: plain}}})
	long := g.callWith("Node.Size", g.callWith("Find", literal("doc"), literal("key")))
	if !slices.ContainsFunc(g.simpler(long, nil), func(v value) bool { return isSame(v, plain) }) {
		t.Error("it never does")
	}
}

func TestShrinkingPutsWordsAroundThePunctuation(t *testing.T) {
	g := newGenerator(testCatalog(t, documents), Seeds{}, 1, false)
	program, want := g.callWith("Parse", literal("0=zq=")), "abc=def=xyz"
	if !slices.ContainsFunc(g.simpler(program, nil), func(v value) bool { return v.Items[0].Text == want }) {
		t.Errorf("it never tries %q", want)
	}
	if g.oddness(g.callWith("Parse", literal(want))) >= g.oddness(g.callWith("Parse", literal("0=1=2"))) {
		t.Error("digits would take the place of the words")
	}
}
