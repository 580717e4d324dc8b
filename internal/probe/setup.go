package probe

import (
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/trial"
)

// A Setup is the conditions under which a suite passes.
type Setup struct {
	Suite    *project.Suite `json:"-"`
	Binary   string         `json:"-"`
	Schemata bool           // the binary holds schemata and gomut's harness; if not, it is a plain build
	Room     trial.Room
	Access   Access
	// Turns lists the tests that listen on a fixed port. No two trials run such a test at the same time, which lets the suite
	// stay Private, and its other tests run side by side.
	Turns    []string
	Excluded Exclusions
	// Unfinished, unless it is zero, says that an excluded test was never seen to run to its end, and why that test is excluded.
	// It may reach more code than its marks show.
	Unfinished Exclusion
	// Erratic says that the suite sometimes fails outside any test, as a flaky TestMain does.
	Erratic bool
	// Ends says that package testing runs to its end in an unmutated run. It does not if TestMain never calls m.Run.
	Ends bool
}

// Access says whether a suite's trials share anything outside their own processes, and so whether they may run side by side.
type Access int

// The kinds of Access.
const (
	// Private trials touch nothing that another can see, so any number may run at once.
	Private Access = iota
	// Shared trials use a port, a server or a file that others can see, but have not been seen to disturb each other.
	Shared
	// Exclusive trials are known to disturb each other, so no other Shared or Exclusive trial may run beside one.
	Exclusive
)

// An Exclusion says why a test is left out of a suite's trials.
type Exclusion int

// The exclusions.
const (
	Flaky     Exclusion = iota + 1 // it sometimes fails without any mutant
	Sensitive                      // it passes in a plain build, but not with schemata compiled in
	Confined                       // it writes where the sandbox does not let it
)

// Exclusions holds the excluded tests by name.
type Exclusions map[string]Exclusion

// Tests returns, sorted, the tests that are excluded for one of the given reasons.
func (e Exclusions) Tests(reasons ...Exclusion) (tests []string) {
	for test, reason := range e {
		if slices.Contains(reasons, reason) {
			tests = append(tests, test)
		}
	}
	slices.Sort(tests)
	return tests
}

// Add excludes those of the tests that are not excluded yet, and reports whether there were any.
func (e Exclusions) Add(reason Exclusion, tests []string) (added bool) {
	for _, test := range tests {
		if e[test] == 0 {
			e[test], added = reason, true
		}
	}
	return added
}

// A Plan names the tests that a trial runs, in order. The nil Plan is the whole suite in its written order.
type Plan []string

// Request returns an unmutated trial of a plan, without the excluded tests. The caller must set its limits.
func (p *Profile) Request(plan Plan, excluded Exclusions) trial.Request {
	r := trial.Request{
		Suite: p.Suite, Binary: p.Binary, Harness: p.Schemata, Room: p.Room, Plan: plan, Turns: p.Turns,
		Skip: slices.Sorted(maps.Keys(excluded)), Expect: trial.Progress{Ended: p.Ends}, CPUBound: !p.MostlyWaits(),
	}
	tests := slices.Clone(plan)
	switch {
	case plan == nil:
		for _, test := range p.Tests {
			tests = append(tests, test.Name)
		}
	case !p.Schemata: // A plain binary has no harness to read a plan, so -test.run must choose the tests.
		r.Plan, r.Args = nil, []string{"-test.run=" + gocmd.Exactly(tests)}
	}
	// A process that exits with status 0 before all these tests have started has not passed.
	r.Expect.Started = len(slices.DeleteFunc(tests, func(test string) bool { return excluded[test] != 0 }))
	return r
}
