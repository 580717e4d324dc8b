// Package audit judges tests by the mutants that they kill. docs/audit.md describes it for users.
package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
)

// An Audit is the result of 'gomut audit'. Users' programs read its JSON form, so that must stay compatible.
type Audit struct {
	Schema   int     `json:"schema"`
	Mutants  int     `json:"mutants"`
	Detected int     `json:"detected"`
	Tests    []*Test `json:"tests"` // by package and in written order, each before its subtests
	// Minimal names the small set: a few top-level tests that together kill every mutant that the whole suites kill. Stages
	// holds the same tests as one go test command for each package.
	Minimal []string `json:"minimal"`
	Stages  []Stage  `json:"minimal_runs"`
	Notices []string `json:"notices,omitempty"`

	roots result.Roots
}

// A Verdict says what a test is good for.
type Verdict string

// The verdicts. A test gets the first that applies.
const (
	Flaky        Verdict = "flaky"         // it sometimes fails without any mutant
	KillsNothing Verdict = "kills-nothing" // no mutant makes it fail
	CrashOnly    Verdict = "crash-only"    // it kills mutants only by crashing
	Redundant    Verdict = "redundant"     // one other test has all its kills
	Needed       Verdict = "needed"        // none of the above
)

// A Test is a top-level test, a fuzz target, an example or a subtest.
type Test struct {
	Name      string  `json:"name"` // as in a verdict's killed_by
	Module    string  `json:"module"`
	File      string  `json:"file"` // from the module's root
	Line      int     `json:"line"`
	Kills     int     `json:"kills"`
	Verdict   Verdict `json:"verdict"`
	CoveredBy string  `json:"covered_by,omitempty"`
	// NeedsOthers says that the test passes only after other tests. It cannot be judged then, and counts as needed.
	NeedsOthers bool `json:"needs_others,omitempty"`
	// These three are known only for a top-level test. Reaches counts the sites that it runs, and Infects the mutants that may
	// compute another value during it.
	Reaches int     `json:"reaches,omitempty"`
	Infects int     `json:"infects,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`

	suite   *judge.Suite
	local   string // its name without the package
	parent  *Test  // nil at the top level
	kills   killSet
	crashes int // how many of its kills are crashes, and not failed assertions
}

// Run audits the tests that judge the mutants of a query. The engine must record all killers.
func Run(ctx context.Context, e *engine.Engine, q engine.Query) (*Audit, error) {
	suites, err := e.Survey(ctx, q)
	if err != nil {
		return nil, err
	}
	rep, err := e.Run(ctx, q)
	if err != nil {
		return nil, err
	}
	a := &Audit{Schema: result.Schema, Mutants: rep.Summary.Total, Detected: rep.Summary.Detected(), Tests: []*Test{}, Notices: finding.Caveats(rep), roots: e.Roots()}
	slices.SortFunc(suites, func(a, b *engine.Surveyed) int { return cmp.Compare(a.Path, b.Path) })
	for _, s := range suites {
		tests := testsOf(s, rep.Mutants)
		locate(tests, s.Suite.Suite, e.Builder().Project.Source)
		a.Tests = append(a.Tests, tests...)
	}
	countKills(a.Tests, rep.Mutants)
	decide(a.Tests)
	a.Minimal, a.Stages = stagesOf(smallSet(a.Tests, rep.Mutants))
	return a, nil
}

// testsOf returns a suite's tests and subtests, each parent before its subtests. It leaves out the tests that were excluded for
// writing outside the sandbox. A flaky test already has its verdict.
func testsOf(s *engine.Surveyed, mutants []result.Mutant) (tests []*Test) {
	p, excluded := s.Profile, s.Trust.Setup().Excluded
	var names []string
	for _, test := range p.Tests {
		names = append(names, test.Name)
	}
	if !p.Schemata {
		names = s.TestNames()
	}
	names = append(names, slices.Sorted(maps.Keys(excluded))...)
	subtests := map[string][]string{}
	for _, name := range s.Subtests {
		top, _, _ := strings.Cut(name, "/")
		subtests[top] = append(subtests[top], name)
	}
	byName := map[string]*Test{}
	add := func(name string, parent *Test) *Test {
		test := &Test{Name: judge.TestName(s.Suite, name), Module: s.Module.Path, suite: s.Suite, local: name, parent: parent}
		if byName[name] == nil {
			byName[name], tests = test, append(tests, test)
		}
		return test
	}
	for _, name := range names {
		if excluded[name] == probe.Confined || byName[name] != nil {
			continue
		}
		test := add(name, nil)
		if excluded[name] == probe.Flaky {
			test.Verdict = Flaky
			continue
		}
		for _, subtest := range subtests[name] {
			// A subtest's own name may hold slashes, so its parent is the longest name before it that is a test's.
			parent := subtest
			for byName[parent] == nil || parent == subtest {
				parent = parent[:strings.LastIndexByte(parent, '/')]
			}
			add(subtest, byName[parent])
		}
	}
	for _, test := range p.Tests {
		if t := byName[test.Name]; t != nil {
			t.Reaches, t.Seconds, t.NeedsOthers = test.Breadth, test.Cost.Wall.Seconds(), test.FailsAlone && t.Verdict != Flaky
		}
	}
	for i := range mutants {
		for _, index := range p.Sites[mutants[i].ID].MayInfect() {
			if t := byName[p.Tests[index].Name]; t != nil {
				t.Infects++
			}
		}
	}
	return tests
}

// WriteJSON writes the audit for a program.
func (a *Audit) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(a)
}
