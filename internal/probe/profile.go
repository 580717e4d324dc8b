// Package probe runs a suite without any mutant, and sums up what it sees in a [Profile]: what the suite needs
// in order to pass, what its tests cost, and which mutants each of them reaches and infects.
package probe

import (
	"slices"
	"time"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// A Profile is what unmutated runs have shown of one test binary. It never changes once the probe has
// returned it, so any number of goroutines may read it. Its JSON form is what the store keeps.
type Profile struct {
	Setup
	// Partial says that the profile is pieced together from tests that each ran in a process of their own, while the first run of
	// the whole suite was still going on (see early.go). It is good enough to start trials with, but no verdict may rest on it.
	Partial bool

	// Tests lists the tests in written order, which is the order in which go test starts them. Elsewhere in a profile, a test is
	// given by its index here. The list is known only for a binary with schemata.
	Tests   []Test
	Startup Cost // the cost of all that is not a test, such as initialisers and TestMain
	Whole   Cost // the cost of a run of the whole suite, including Startup
	Peak    Peak
	// Passes counts the runs of the whole suite that the probe saw pass.
	Passes int

	// Functions lists the functions that record when they are entered. Elsewhere, a function is given by its index here.
	Functions []outline.Key
	// Outside lists the functions that ran outside any single test: before, between or after the tests, or while several ran at
	// once. AtStart lists only those that ran before the first test.
	Outside, AtStart []int32

	RunsGo    bool // a test starts the go command
	Delegates bool // the binary starts itself again, so tests may run in a child

	// Sites holds, by the mutant's ID, each site that the suite reaches, and each unreached one of which something else is known,
	// such as that its function's marks vary.
	Sites map[string]Site
	// Missing holds the IDs of the mutants whose package is in the binary, but whose schema is not.
	Missing map[string]bool

	Inputs []trial.Input // the files and environment variables that the runs have read
	// Footprints say which files the runs touched, and so what the scratch copies must hold for the suite.
	Footprints []trial.Footprint
	Notices    []result.Notice
}

// A Test is a top-level test, a fuzz target or an example. It is the smallest unit that a trial can choose to run, because
// subtests may share the local variables of their test, and nothing shows whether they do.
type Test struct {
	Name     string
	Cost     Cost
	End      time.Duration // in a run of the whole suite, the time from the first test's start to this test's end
	Parallel bool
	// FailsAlone says that the test failed in a process of its own, and so needs other tests to run before it.
	FailsAlone bool `json:",omitempty"`
	// Marks lists, sorted, the marks that the test left in the run of the whole suite, each packed by [markOf]. It means nothing
	// for a parallel test, whose marks cannot be told from those of the tests that run beside it.
	Marks []uint64
	// Entered lists, sorted, the functions that the test ran. For the same reason, a parallel test's list also has the functions
	// that any other parallel test ran, except for those tests' own Test functions.
	Entered []int32
	State   State
	// Breadth is the number of sites that the test reaches. A test that reaches few is likely to be aimed at just that code.
	Breadth int
}

// Cost is what an unmutated run takes: its elapsed time, and its steps, which are loop rounds, backward jumps and calls.
type Cost struct {
	Wall  time.Duration
	Steps uint64
}

// Peak is what a run of the whole suite takes of the machine.
type Peak struct {
	CPU          time.Duration
	Memory, Disk uint64
	Processes    int
}

// A Site is what a suite does at one mutant's place in the code.
type Site struct {
	Marks     wire.Marks // whether the suite reaches it, and whether it infects it
	Infecting []int32    `json:",omitempty"` // the tests that infect it
	Reaching  []int32    `json:",omitempty"` // a few of the tests that reach it without infecting it
	// Unattributed says that the site is infected by code that cannot be traced to a single test, such as an initialiser or a
	// parallel test. Any test may then notice the mutant.
	Unattributed bool `json:",omitempty"`
	// Varies says that the marks in the site's function differ from run to run, so that a missing mark proves nothing.
	Varies bool `json:",omitempty"`
	// Near lists, for a site that Varies, the tests that left marks in its function. They may infect the site in another run.
	Near []int32 `json:",omitempty"`
	// ReachedBy, unless it is zero, says that an excluded test reaches the site's function, and why that test is excluded.
	ReachedBy Exclusion `json:",omitempty"`
	// NotRunBySensitive says that, by a cover profile, no [Sensitive] test runs the site. Those tests then call for no rebuild.
	NotRunBySensitive bool `json:",omitempty"`
}

// MayInfect returns, in written order, the tests that infect the site or that might do so in another run.
func (s Site) MayInfect() []int32 {
	tests := slices.Concat(s.Near, s.Infecting)
	slices.Sort(tests)
	return slices.Compact(tests)
}

// Index returns a test's place in the written order, or -1 if the profile does not list it.
func (p *Profile) Index(test string) int {
	return slices.IndexFunc(p.Tests, func(t Test) bool { return t.Name == test })
}

// Links reports whether the binary holds a mutant's package.
func (p *Profile) Links(m *result.Mutant) bool { return p.Suite.Links[m.Package] != nil }

// Holds reports whether the binary has a schema for a mutant.
func (p *Profile) Holds(m *result.Mutant) bool { return p.Schemata && p.Links(m) && !p.Missing[m.ID] }

// RunsNoTest reports whether the binary has no test at all: none ran, none can have run in a child process, and none is excluded.
func (p *Profile) RunsNoTest() bool { return len(p.Tests) == 0 && !p.Delegates && len(p.Excluded) == 0 }

// Busy returns how many processors a run of the whole suite keeps busy on average.
func (p *Profile) Busy() float64 { return float64(p.Peak.CPU) / float64(max(p.Whole.Wall, 1)) }

// MostlyWaits reports whether the suite spends most of its time asleep, so that many runs of it can share a processor.
func (p *Profile) MostlyWaits() bool { return p.Busy() < 0.5 }

// Closest returns the few tests that are most likely to be aimed at a site. Of the tests that infect it or, if there are none,
// that reach it, these are the ones that reach the fewest sites.
func (p *Profile) Closest(site Site) (names []string) {
	tests := slices.Clone(site.Reaching)
	if len(site.Infecting) > 0 {
		tests = slices.Clone(site.Infecting)
	}
	for _, test := range p.narrowest(tests) {
		names = append(names, p.Tests[test].Name)
	}
	return names
}

// narrowest returns the few tests with the least Breadth. It reorders its argument.
func (p *Profile) narrowest(tests []int32) []int32 {
	const kept = 3
	slices.Sort(tests)
	slices.SortStableFunc(tests, func(a, b int32) int { return p.Tests[a].Breadth - p.Tests[b].Breadth })
	return tests[:min(len(tests), kept)]
}

// With returns a copy of the profile that belongs to another build of the same code. A profile that was read from the store needs
// this, since the suite and the binary are not stored.
func (p *Profile) With(suite *project.Suite, binary string) *Profile {
	moved := *p
	moved.Suite, moved.Binary = suite, binary
	return &moved
}
