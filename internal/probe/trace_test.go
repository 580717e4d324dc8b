package probe

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

// A script writes a trace as the harness would. Its sites are named by letters; a capital one is infected.
type script struct {
	block *wire.Block
	now   time.Duration
	marks []byte
}

func (s *script) run(wall time.Duration, sites string) {
	s.now, s.block.Steps = s.now+wall, s.block.Steps+uint64(len(sites))
	for _, site := range []byte(sites) {
		s.marks = wiretest.Mark(s.block, s.marks, int((site|0x20)-'a'), site < 'a')
	}
}

func (s *script) event(kind wire.Kind, name string) {
	wiretest.Event(s.block, wire.MarksRecord, int64(s.block.Steps), string(s.marks))
	wiretest.Event(s.block, kind, int64(s.now), name)
	s.marks = nil
}

func TestReadTrace(t *testing.T) {
	mutants, table := map[string]*result.Mutant{}, "packages"
	var all []*result.Mutant
	for name := range strings.SplitSeq("abcdefg", "") {
		site := strings.Repeat(name, wire.SiteHashLen)
		mutants[name] = &result.Mutant{ID: "packages-" + site, Package: "p", Function: name}
		if all = append(all, mutants[name]); name != "g" {
			table += site
		}
	}
	s := script{block: &wire.Block{Header: wire.Header{Sites: 6}}}
	wiretest.Event(s.block, wire.PackageRecord, 0, table)
	s.run(5*ms, "A")
	s.event(wire.StartRecord, "TestPaused")
	s.event(wire.StartRecord, "TestTable")
	s.run(ms, "bc")
	s.event(wire.SubtestRecord, "TestTable/one")
	s.run(20*ms, "B")
	s.event(wire.SubtestRecord, "TestTable/one/deeper")
	s.event(wire.SubtestRecord, "TestPaused/late")
	s.event(wire.PassRecord, "TestTable")
	s.event(wire.StartRecord, "TestCheap")
	s.event(wire.SubtestRecord, "TestCheap/one")
	s.run(ms, "Bc")
	s.event(wire.SkipRecord, "TestCheap")
	s.event(wire.StartRecord, "TestLast")
	s.run(2*ms, "D")
	s.event(wire.PassRecord, "TestLast")
	s.event(wire.PassRecord, "TestPaused")
	s.event(wire.SubtestRecord, "TestPaused/after")
	s.run(ms, "E")

	prober := &Prober{Mutants: map[string][]*result.Mutant{"p": all}}
	suite := prober.newSuite(&project.Suite{Links: map[string]*project.Package{"p": {}}}, "binary")
	suite.Whole.Wall = s.now
	if skipped := suite.readTrace(s.block); !slices.Equal(skipped, []string{"TestCheap"}) || suite.Startup != (Cost{6 * ms, 1}) {
		t.Errorf("skipped %q; start-up %v", skipped, suite.Startup)
	}
	var tests []string
	for _, test := range suite.Tests {
		tests = append(tests, fmt.Sprint(test.Index, " ", test.Name, test.Cost, test.End, test.Parallel))
	}
	if want := []string{"0 TestPaused{0s 0} 24ms true", "1 TestTable{21ms 3} 21ms false", "2 TestCheap{1ms 2} 22ms false", "3 TestLast{2ms 1} 24ms true"}; !slices.Equal(tests, want) {
		t.Errorf("got %q, want %q", tests, want)
	}
	if sub := suite.subtests; len(sub) != 2 || sub[0].Test != suite.Tests[1] || sub[0].Index != 1 || sub[0].Cost != (Cost{20 * ms, 1}) || sub[0].End != 21*ms {
		t.Errorf("%d subtests, the first %+v", len(sub), sub[0])
	}
	names := func(units []*Unit) (names []string) {
		for _, u := range units {
			names = append(names, u.Name)
		}
		return names
	}
	expect := func(name, want string) {
		t.Helper()
		m := mutants[name]
		r := suite.Reach(m)
		if got := fmt.Sprint(suite.Holds(m), suite.Doubts(m), r.Marks, r.Shared, names(r.Infecting), names(r.Closest())); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	expect("a", "true false 3 true [] []")
	expect("b", "true false 3 false [TestTable TestTable/one TestCheap] [TestCheap TestTable]")
	expect("c", "true false 1 false [] [TestCheap TestTable]")
	expect("d", "true false 3 true [] []")
	expect("e", "true false 3 true [] []")
	expect("f", "true false 0 false [] []")
	expect("g", "false false 0 false [] []")

	// Alone, a test is credited only with what the whole suite could not put down to another.
	infected := wire.Cell{Infected: true}
	suite.creditAlone(suite.Tests[0], []wire.Cell{{}, infected, {}, infected, {}, infected})
	expect("b", "true false 3 false [TestTable TestTable/one TestCheap] [TestCheap TestTable]")
	expect("d", "true false 3 true [TestPaused] [TestPaused]")
	expect("f", "true false 0 false [] []")

	suite.creditAlone(suite.Tests[3], []wire.Cell{{}, {}, infected})
	expect("c", "true false 1 false [] [TestLast TestCheap TestTable]")

	s.run(0, "f")
	suite.unite(s.block.UsedCells())
	expect("f", "true true 1 false [] []")
	expect("a", "true false 3 true [] []")
}

func TestParallelTestsShowInTheTrace(t *testing.T) {
	kinds := map[byte]wire.Kind{'>': wire.StartRecord, '+': wire.PassRecord}
	for events, want := range map[string]string{
		">TestA +TestA >TestB +TestB":                        "",
		">TestA +TestA >TestA +TestA":                        "", // an external test of the same name
		">TestA >TestB +TestB +TestA >Example +Example":      "TestA TestB",
		">TestA >TestB +TestA +TestB >TestC +TestC":          "TestA TestB TestC",
		">TestA >TestB +TestB >TestC +TestC +TestA >Example": "TestA TestC",
	} {
		s, suite := script{block: new(wire.Block)}, newSuite()
		for event := range strings.FieldsSeq(events) {
			s.event(kinds[event[0]], event[1:])
		}
		suite.readTrace(s.block)
		var parallel []string
		for i, test := range suite.Tests {
			if test.Parallel || test.Index != i || i > 0 && test.Name == suite.Tests[0].Name {
				parallel = append(parallel, test.Name)
			}
		}
		if got := strings.Join(parallel, " "); got != want {
			t.Errorf("%s: got %q", events, got)
		}
	}
}

func TestSitesThatAreNotJudgedArePassedOver(t *testing.T) {
	s, suite := script{block: &wire.Block{Header: wire.Header{Sites: 2}}}, newSuite()
	wiretest.Event(s.block, wire.PackageRecord, 0, "packages"+strings.Repeat("a", 2*wire.SiteHashLen))
	s.event(wire.StartRecord, "TestA")
	s.run(ms, "A")
	s.event(wire.PassRecord, "TestA")
	suite.readTrace(s.block)
	s.run(ms, "B")
	if suite.unite(s.block.UsedCells()); len(suite.reach) > 0 || suite.Holds(&result.Mutant{Package: "unlinked"}) {
		t.Errorf("reached: %v", suite.reach)
	}
}
