package probe

import (
	"slices"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// noteEntered records which functions each test ran in the suite's first run, and which ran outside the tests.
func (d *draft) noteEntered(first *trace, entered trial.Entered) {
	if entered == nil {
		return
	}
	d.Functions, d.AtStart = first.functions, sortedSet(slices.Collect(entered.By(trial.BeforeTests)))
	d.Outside = sortedSet(slices.AppendSeq(slices.Clone(d.AtStart), entered.By("")))
	// There is no telling which of the parallel tests entered a function, so each of them gets the pooled functions of all. The
	// Test functions themselves are left out of the pool, as each belongs to one test.
	isTest := map[outline.Key]bool{}
	pooled := slices.Collect(entered.By(""))
	for _, test := range d.Tests {
		for _, key := range d.KeysOf(test.Name) {
			isTest[key] = true
		}
		if test.Parallel {
			pooled = slices.AppendSeq(pooled, entered.By(test.Name))
		}
	}
	pooled = sortedSet(slices.DeleteFunc(pooled, func(function int32) bool { return isTest[d.Functions[function]] }))
	for i := range d.Tests {
		test := &d.Tests[i]
		test.Entered = slices.Collect(entered.By(test.Name))
		if test.Parallel {
			test.Entered = append(test.Entered, pooled...)
		}
		test.Entered = sortedSet(test.Entered)
	}
}

func sortedSet(numbers []int32) []int32 {
	slices.Sort(numbers)
	return slices.Clone(slices.Compact(numbers))
}

// KeysOf returns the keys that a test's function may have. There are two, because it may be declared in the suite's package, in
// the external test package, or in both.
func (p *Profile) KeysOf(test string) []outline.Key {
	return []outline.Key{outline.KeyOf(p.Suite.Path, test), outline.KeyOf(p.Suite.Path+"_test", test)}
}

// Reaches reports whether a test runs a mutant's code, or may depend on an initialiser that does. A parallel test has no marks of
// its own, so it counts if it may have entered the mutant's function and any test reaches the site.
func (p *Profile) Reaches(test Test, m *result.Mutant) bool {
	site := p.Sites[m.ID]
	key := outline.KeyOf(m.Package, m.Function)
	isItsFunction := func(function int32) bool { return p.Functions[function] == key }
	if site.Unattributed && (!slices.Contains(p.Functions, key) || slices.ContainsFunc(p.AtStart, isItsFunction)) {
		return true // Any test may read what an initialiser has computed.
	}
	if !test.Parallel {
		return includes(test.Marks, markOf(m.ID, wire.Reached))
	}
	return site.Marks != 0 && slices.ContainsFunc(test.Entered, isItsFunction)
}
