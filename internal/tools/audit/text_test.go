package audit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/report/reporttest"
	"github.com/gomut/gomut/internal/result"
)

// suiteOf returns a suite of 9 seconds, whose binary takes a quarter of one to start.
func suiteOf(path string, tests ...probe.Test) *judge.Suite {
	s := &judge.Suite{Suite: &project.Suite{Package: &project.Package{Path: path}}}
	s.Profile = &probe.Profile{
		Setup: probe.Setup{Suite: s.Suite, Schemata: true}, Tests: tests,
		Whole: probe.Cost{Wall: 9 * time.Second}, Startup: probe.Cost{Wall: time.Second / 4},
	}
	return s
}

func textOf(t *testing.T, a *Audit) string {
	t.Helper()
	var text strings.Builder
	if err := a.WriteText(&text, ""); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTheTextListsEachTestOnceWhereItNeedsWork(t *testing.T) {
	p, q, a := suiteOf("p"), suiteOf("q"), &Audit{Mutants: 12, Notices: []string{"this is a sample"}}
	add := func(s *judge.Suite, name string, parent *Test, test Test) *Test {
		test.Name, test.File, test.Line, test.suite, test.local, test.parent = s.Path+"."+name, "a_test.go", len(a.Tests)+1, s, name, parent
		a.Tests = append(a.Tests, &test)
		return &test
	}
	table := add(p, "TestTable", nil, Test{Verdict: Needed, Kills: 9, Seconds: 1, Infects: 10})
	add(p, "TestTable/idle", table, Test{Verdict: KillsNothing})
	add(p, "TestTable/again", table, Test{Verdict: Redundant, Kills: 1, CoveredBy: "p.TestTable/first"})
	idle := add(p, "TestIdle", nil, Test{Verdict: KillsNothing, Reaches: 1})
	add(p, "TestIdle/too", idle, Test{Verdict: KillsNothing})
	add(p, "TestElsewhere", nil, Test{Verdict: KillsNothing})
	covered := add(p, "TestCovered", nil, Test{Verdict: Redundant, Kills: 2, CoveredBy: "p.TestTable", Seconds: 2, Infects: 3})
	add(p, "TestCovered/too", covered, Test{Verdict: Redundant, Kills: 1})
	crash := add(q, "TestCrash", nil, Test{Verdict: CrashOnly, Kills: 3, Seconds: 0.5})
	add(q, "TestFlaky", nil, Test{Verdict: Flaky})
	add(q, "TestSecond", nil, Test{Verdict: Needed, NeedsOthers: true})
	a.Minimal, a.Stages = stagesOf([]*Test{table, crash})

	reporttest.Equal(t, textOf(t, a), `Run code, but no check of theirs caught a fault; add an assertion:
  a_test.go:4: TestIdle: kills nothing
  a_test.go:9: TestCrash: kills 3 mutants, but only by crashing
  a_test.go:2: TestTable/idle: kills nothing

Another test has all their kills; give them an input of their own:
  a_test.go:7: TestCovered: 2 kills, covered by TestTable
  a_test.go:3: TestTable/again: 1 kill, covered by TestTable/first

Not judged; let them set up what they need:
  a_test.go:11: TestSecond: passes only after other tests

Flaky, so they kill nothing:
  a_test.go:10: TestFlaky: fails now and then without any mutant

Cost a mutation run most for what they kill; make them quicker, or let -short skip them:
  a_test.go:7: TestCovered: 2.00 s for each of 3 mutants, and kills 2
  a_test.go:1: TestTable: 1.00 s for each of 10 mutants, and kills 9

For a quick first stage in CI, 2 of 7 tests keep every kill, in 2.00 s of 18.00 s:
  go test -run '^TestTable$' p
  go test -run '^TestCrash$' q

note: this is a sample
7 tests, judged by 12 mutants: 2 needed, 1 redundant, 1 crash-only, 2 kills-nothing, 1 flaky
A test can guard what no mutant models, so none of this shows that a test is useless.
`)
}

func TestALongListIsCut(t *testing.T) {
	for n, isCut := range map[int]bool{mostListed: false, mostListed + 1: true} {
		a := &Audit{}
		for range n {
			a.Tests = append(a.Tests, &Test{Verdict: Flaky})
		}
		if text := textOf(t, a); strings.Count(text, "fails now and then") != mostListed || strings.Contains(text, "more, which --json lists") != isCut {
			t.Errorf("%d tests give:\n%s", n, text)
		}
	}
}

func TestTheTestsOfASuiteComeWithTheirSubtests(t *testing.T) {
	s := suiteOf("p", probe.Test{Name: "TestFlaky", FailsAlone: true}, probe.Test{Name: "TestConfined"}, probe.Test{Name: "TestA", FailsAlone: true})
	s.Profile.Excluded = probe.Exclusions{"TestFlaky": probe.Flaky, "TestConfined": probe.Confined}
	s.Profile.Sites = map[string]probe.Site{"m": {Infecting: []int32{0, 1, 2}}}
	s.Trust = judge.NewTrust(s.Profile, 1)
	surveyed := &engine.Surveyed{Suite: s, Subtests: []string{"TestFlaky/x", "TestA/x", "TestA/x/y", "TestA/with/slash"}}
	var got strings.Builder
	for _, test := range testsOf(surveyed, []result.Mutant{{ID: "m"}}) {
		if test.parent != nil {
			fmt.Fprintln(&got, test.Name, "in", test.parent.local)
		} else {
			fmt.Fprintf(&got, "%s %q %d %t\n", test.Name, test.Verdict, test.Infects, test.NeedsOthers)
		}
	}
	reporttest.Equal(t, got.String(), `p.TestFlaky "flaky" 1 false
p.TestA "" 1 true
p.TestA/x in TestA
p.TestA/x/y in TestA/x
p.TestA/with/slash in TestA
`)
}
