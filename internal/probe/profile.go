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
	// Partial says that the profile is pieced together from tests that ran alone, while the whole suite is still
	// running. It is good enough to start trials with, but no verdict may rest on it.
	Partial bool

	Tests   []Test // in written order; known only for a binary with schemata
	Startup Cost   // all that is not a test, such as initialisers and TestMain
	Whole   Cost
	Peak    Peak
	// Passes counts the runs of the whole suite that the probe saw pass.
	Passes int

	// Functions lists, by their numbers, those that say when they run.
	Functions []outline.Key
	// Outside lists those that ran before, between or after the tests, and AtStart those of them that ran before.
	Outside, AtStart []int32

	RunsGo    bool // a test starts the go command
	Delegates bool // the binary starts itself again, so tests may run in a child

	// Sites holds, by ID, the mutants that the suite reaches or about which it leaves doubt.
	Sites map[string]Site
	// Missing holds the IDs of the mutants whose package is in the binary, but whose schema is not.
	Missing map[string]bool

	Inputs []trial.Input // all that the runs have read
	// Footprints say what the scratch copies must hold for the suite.
	Footprints []trial.Footprint
	Notices    []result.Notice
}

// A Test is a top-level test, a fuzz target or an example. It is the least that a trial can choose to run:
// subtests may share the local variables of their test, and nothing shows whether they do.
type Test struct {
	Name     string
	Cost     Cost
	End      time.Duration // how long after the first test's start the whole suite is through with it
	Parallel bool
	// FailsAlone says that it was seen to need other tests.
	FailsAlone bool `json:",omitempty"`
	// Marks lists what the test did in the whole suite's run; see [markOf]. It is sorted. For a parallel test it means nothing.
	Marks []uint64
	// Entered lists, sorted, the functions that it ran. Parallel tests all have the same list, but for their own functions.
	Entered []int32
	State   State
	// Breadth is the number of sites that it reaches. The narrower a test, the more it is about each of them.
	Breadth int
}

// Cost is what an unmutated run takes.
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
	Marks     wire.Marks
	Infecting []int32 `json:",omitempty"`
	Reaching  []int32 `json:",omitempty"` // a few of the tests that reach it without infecting it
	// Unattributed says that code which belongs to no single test infects it, such as an initialiser.
	Unattributed bool `json:",omitempty"`
	// Varies says that the marks in its function differ from run to run, so that their absence proves nothing.
	Varies bool `json:",omitempty"`
	// Near lists, for a site that Varies, the tests that were seen in its function.
	Near []int32 `json:",omitempty"`
	// ReachedBy says that a test which is excluded for this reason reaches its function.
	ReachedBy Exclusion `json:",omitempty"`
	// NotRunBySensitive says that a cover profile shows that no [Sensitive] test runs it.
	NotRunBySensitive bool `json:",omitempty"`
}

// MayInfect returns, in written order, the tests that infect the site or that might another time.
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

// RunsNoTest reports whether the binary has no test to run: none itself, none in a child, and none excluded.
func (p *Profile) RunsNoTest() bool { return len(p.Tests) == 0 && !p.Delegates && len(p.Excluded) == 0 }

// Busy returns how many processors a run of the whole suite keeps busy on average.
func (p *Profile) Busy() float64 { return float64(p.Peak.CPU) / float64(max(p.Whole.Wall, 1)) }

// MostlyWaits reports whether the suite spends most of its time asleep, so that many runs of it can share a processor.
func (p *Profile) MostlyWaits() bool { return p.Busy() < 0.5 }

// Closest returns the few tests that are most about a site: those that infect it, or else reach it, and reach the least besides.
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

func (p *Profile) narrowest(tests []int32) []int32 {
	const kept = 3
	slices.Sort(tests)
	slices.SortStableFunc(tests, func(a, b int32) int { return p.Tests[a].Breadth - p.Tests[b].Breadth })
	return tests[:min(len(tests), kept)]
}

// With returns the profile for another build of the same code, such as one that was read from the store.
func (p *Profile) With(suite *project.Suite, binary string) *Profile {
	moved := *p
	moved.Suite, moved.Binary = suite, binary
	return &moved
}
