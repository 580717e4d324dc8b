package search

import (
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

func TestWrappingIsCheckedOnlyWhereThePackageWraps(t *testing.T) {
	s := testSearcher(t)
	d := &difference{in: []executor.Observation{{Subject: -2, Aspect: executor.Wraps, Value: literal("true")}}}
	for original, want := range map[string]bool{"%w": true, "err != nil": false} {
		if _, got := s.checkFor(s.failing("1"), Target{Mutant: &result.Mutant{Original: original}}, d); got != want {
			t.Errorf("for a mutant of %q, got %t", original, got)
		}
	}
}

func TestAMutantThatSpoilsAnyPlainArgumentIsSeenRoundabout(t *testing.T) {
	s := &searcher{generator: newGenerator(testCatalog(t, documents+"func Show(label string, n Node) string { return label }"), Seeds{}, 1, false)}
	s.Options.Catalog = s.generator.Catalog
	parse := s.callWith("Parse", literal("doc"))
	show := s.callWith("Show", literal("label"), parse)
	observations := []executor.Observation{{Subject: -1, Value: literal("abc")}}
	for entry, want := range map[int]bool{parse.Func: true, show.Func: false} {
		c := &Case{Program: show, Observations: observations}
		h := &hunt{Target: Target{Mutant: &result.Mutant{}}, entries: []*catalog.Func{s.Funcs[entry]}}
		if !s.chooseChecks(c, h, &difference{in: observations}) || c.isRoundabout != want {
			t.Errorf("for a mutant in %s, roundabout is %t", s.Name(s.Funcs[entry]), c.isRoundabout)
		}
	}
}

func TestNoTestExpectsALineOfTheSource(t *testing.T) {
	line := executor.Observation{Subject: -1, Path: ".Caller.Line", Value: value{Kind: executor.Literal, Type: executor.IntType, Text: "105"}}
	level := executor.Observation{Subject: -1, Path: ".Level", Value: line.Value}
	whole := executor.Observation{Subject: -1, Value: value{Kind: executor.Struct, Fields: []string{"File", "Line"}, Items: []value{literal("a.go"), line.Value}}}
	all := []executor.Observation{line, level, {Subject: -1, Path: ".Caller.File", Value: literal("a.go")}}
	other, passing := value{Items: []value{literal("abc")}}, value{Items: []value{literal("a.go")}}
	if !isOfSourcePlace(other, line, all) || !isOfSourcePlace(other, whole, nil) {
		t.Error("a caller's line could be expected")
	}
	if isOfSourcePlace(other, level, all) || isOfSourcePlace(passing, line, all) {
		t.Error("a field elsewhere, or one beside the test's own text, could not be expected")
	}
}

func TestALongNumberFromAGetterMustBeInTheInput(t *testing.T) {
	program := value{Items: []value{literal("id-14393")}}
	for text, want := range map[string]bool{"14393": false, "27182": true, "90000": false, "443": false} {
		o := executor.Observation{Subject: -1, Path: ".Sequence()", Value: value{Kind: executor.Literal, Type: executor.IntType, Text: text}}
		if got := isMagic(program, o); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
