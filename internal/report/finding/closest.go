package finding

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// closeTests holds the existing tests that are the best places for a finding's new cases.
type closeTests struct {
	// names lists a few tests that ran the subject, the best first.
	names []string
	// closest locates the test to extend, or to put a new test beside. It is nil if none is known.
	closest *result.TestPlace
	// entryPoints names the exported functions through which a test gets to an unexported subject, the likeliest first.
	entryPoints []string
}

// closeTests chooses among the tests that ran the subject or, if none did, among those that ran other functions of its file. It
// orders them by [fit], and breaks ties by their votes.
func (d *draft) closeTests(subjects []*subject, index *code.Index) closeTests {
	const shown = 3
	votes := map[string]float64{}
	d.subject.vote(votes, func(*result.Mutant) bool { return true })
	ranSubject := len(votes) > 0
	if !ranSubject {
		for _, s := range subjects {
			if s.declaration.IsFunction() && s.name != "init" {
				s.vote(votes, func(m *result.Mutant) bool { return m.File == d.lead().File })
			}
		}
	}
	var entryPoints []string
	for _, entryPoint := range d.subject.declaration.EntryPoints() {
		entryPoints = append(entryPoints, entryPoint.Name())
	}
	fitness := map[string]int{}
	for name := range votes {
		fitness[name] = fit(name, index.Test(d.lead(), name), d.lead().File, d.subject.name, entryPoints)
	}
	names := slices.SortedFunc(maps.Keys(votes), func(a, b string) int {
		return cmp.Or(cmp.Compare(fitness[b], fitness[a]), cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b))
	})

	tests := closeTests{names: []string{}, entryPoints: entryPoints}
	// A package's initializers run for every test, so to have run one says nothing. A test must then fit by more than the one
	// point that it gets for lying in the matching file.
	isInitializer := d.subject.name == "init" || d.subject.declaration.IsVariable()
	if len(names) == 0 || isInitializer && fitness[names[0]] <= 1 {
		return tests
	}
	if ranSubject {
		tests.names = names[:min(len(names), shown)]
	}
	if test := index.Test(d.lead(), names[0]); test != nil {
		tests.closest = &test.TestPlace
		slices.SortStableFunc(tests.entryPoints, func(a, b string) int { return trueFirst(test.Mentions(a), test.Mentions(b)) })
	}
	return tests
}

// vote adds to the votes of the tests that killed, or came close to killing, those mutants of the subject that counts accepts. A
// mutant gives 1 to its first test, 1/2 to its second, and so on.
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

// fit scores how well the named test would serve as the place for new cases of a function in file. A test gets points for having
// the function or one of its entry points in its name or its code, and for lying in the matching _test.go file. The argument test
// is nil if the test's source was not found.
func fit(name string, test *code.Test, file, function string, entryPoints []string) (points int) {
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
	add(1, slices.ContainsFunc(entryPoints, isInName))
	if test != nil {
		add(5, test.Mentions(function))
		add(2, slices.ContainsFunc(entryPoints, test.Mentions))
		add(1, test.File == strings.TrimSuffix(file, ".go")+"_test.go")
	}
	return points
}
