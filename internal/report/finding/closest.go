package finding

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// closeTests is the tests that are nearest to a gap.
type closeTests struct {
	names   []string
	closest *result.TestPlace
	// entries names the exported functions through which a test gets to an unexported subject, the likeliest first.
	entries []string
}

// closeTests chooses among the tests that ran the subject. If none did, it takes those that ran the rest of its file.
func (g *gap) closeTests(subjects []*subject, index *code.Index) closeTests {
	const shown = 3
	votes := map[string]float64{}
	g.subject.vote(votes, func(*result.Mutant) bool { return true })
	ranSubject := len(votes) > 0
	if !ranSubject {
		for _, s := range subjects {
			if s.declaration.IsFunction() && s.name != "init" {
				s.vote(votes, func(m *result.Mutant) bool { return m.File == g.lead().File })
			}
		}
	}
	var entries []string
	for _, entry := range g.subject.declaration.Entries() {
		entries = append(entries, entry.Name())
	}
	fitness := map[string]int{}
	for name := range votes {
		fitness[name] = fit(name, index.Test(g.lead(), name), g.lead().File, g.subject.name, entries)
	}
	names := slices.SortedFunc(maps.Keys(votes), func(a, b string) int {
		return cmp.Or(cmp.Compare(fitness[b], fitness[a]), cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b))
	})

	tests := closeTests{names: []string{}, entries: entries}
	// Every test runs what initializes a package, so only one that names the subject is close to that.
	isInitializer := g.subject.name == "init" || g.subject.declaration.IsVariable()
	if len(names) == 0 || isInitializer && fitness[names[0]] <= 1 {
		return tests
	}
	if ranSubject {
		tests.names = names[:min(len(names), shown)]
	}
	if test := index.Test(g.lead(), names[0]); test != nil {
		tests.closest = &test.TestPlace
		slices.SortStableFunc(tests.entries, func(a, b string) int { return trueFirst(test.Mentions(a), test.Mentions(b)) })
	}
	return tests
}

// vote credits the tests that killed the subject's mutants or came close to them.
func (s *subject) vote(votes map[string]float64, counts func(*result.Mutant) bool) {
	for _, m := range s.mutants {
		if !counts(m) {
			continue
		}
		for i, test := range append(slices.Clone(m.Tests), m.KilledBy) {
			if test != "" && !strings.HasSuffix(test, outsideTests) {
				votes[test] += 1 / float64(i+1)
			}
		}
	}
}

// fit says how well a test would serve as the home of new cases for a function in file. The test is nil without its source.
func fit(name string, test *code.Test, file, function string, entries []string) (points int) {
	lastPart := func(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]) }
	isInName := func(function string) bool { return strings.Contains(lastPart(name), lastPart(function)) }
	add := func(n int, condition bool) {
		if condition {
			points += n
		}
	}
	add(-16, !strings.HasPrefix(lastPart(name), "test")) // An example or a fuzz target has no table to extend.
	add(3, isInName(function))
	add(1, strings.HasSuffix(lastPart(name), lastPart(function)))
	add(1, slices.ContainsFunc(entries, isInName))
	if test != nil {
		add(5, test.Mentions(function))
		add(2, slices.ContainsFunc(entries, test.Mentions))
		add(1, test.File == strings.TrimSuffix(file, ".go")+"_test.go")
	}
	return points
}
