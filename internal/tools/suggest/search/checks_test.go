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
