package testfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// A group is the cases on one topic that go into one file.
type group struct {
	*draft
	search.Topic
	cases []*search.Case
}

// group sorts cases into groups, in the order of their subjects' declarations.
func (w *writer) group(cases []*search.Case) ([]group, error) {
	var bySubject, groups []group
	for _, c := range slices.SortedStableFunc(slices.Values(cases), func(a, b *search.Case) int {
		return cmp.Compare(search.SubjectOf(w.Catalog, a.Program).Declaration.Index, search.SubjectOf(w.Catalog, b.Program).Declaration.Index)
	}) {
		d, err := w.homeOf(c)
		if err != nil {
			return nil, err
		}
		bySubject = joined(bySubject, group{d, search.TopicOf(w.Catalog, c), []*search.Case{c}})
	}
	// A group may turn out to be about another function than its subject, and then joins that function's.
	for _, g := range bySubject {
		if g.Test == "" {
			g.Function = w.about(g.Topic, g.cases)
		}
		groups = joined(groups, g)
	}
	return groups, nil
}

// joined adds a group's cases to the one with the same file and topic, or else the group itself.
func joined(groups []group, g group) []group {
	i := slices.IndexFunc(groups, func(other group) bool { return other.draft == g.draft && other.Topic == g.Topic })
	if i < 0 {
		return append(groups, g)
	}
	groups[i].cases = append(groups[i].cases, g.cases...)
	return groups
}

// about returns the name of the function that some cases test. If all call one method of what a constructor returns as an interface,
// that is "Reader.Next" rather than "NewReader".
func (w *writer) about(topic search.Topic, cases []*search.Case) string {
	if focus := search.FocusOf(w.Catalog, cases); focus != nil {
		return w.Name(focus)
	}
	last := w.Funcs[cases[0].Program.Func]
	made, isNew := strings.CutPrefix(topic.Function, "New")
	isConstructor := isNew && search.SubjectOf(w.Catalog, cases[0].Program).Form == catalog.Function && upperFirst(made) == made
	if isConstructor && last.Form == catalog.Method && !slices.ContainsFunc(cases, func(c *search.Case) bool { return c.Program.Func != last.Index }) {
		return made + "." + last.Object.Name()
	}
	return topic.Function
}
