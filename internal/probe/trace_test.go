package probe

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// A script writes a trace as the harness would. Its sites are named by letters; a capital one is infected.
type script struct {
	block *wire.Block
	now   time.Duration
	marks []byte
}

func (s *script) record(kind wire.Kind, number int64, text string) {
	r := binary.LittleEndian.AppendUint64(append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), byte(kind)), uint64(number))
	s.block.EventsLen += uint32(copy(s.block.Events[s.block.EventsLen:], append(r, text...)))
}

func (s *script) run(wall time.Duration, sites string) {
	s.now, s.block.Steps = s.now+wall, s.block.Steps+uint64(len(sites))
	for _, site := range []byte(sites) {
		index := uint32(site|0x20) - 'a'
		now := wire.Cell{Reached: true, Infected: site < 'a'}
		s.block.Cells[index] = wire.Cell{Reached: true, Infected: now.Infected || s.block.Cells[index].Infected}
		s.marks = binary.LittleEndian.AppendUint32(s.marks, index<<2|uint32(now.Marks()))
	}
}

func (s *script) event(kind wire.Kind, name string) {
	s.record(wire.MarksRecord, int64(s.block.Steps), string(s.marks))
	s.record(kind, int64(s.now), name)
	s.marks = nil
}

func TestReadTrace(t *testing.T) {
	const ms = time.Millisecond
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
	s.record(wire.PackageRecord, 0, table)
	s.run(5*ms, "A")
	s.event(wire.StartRecord, "TestPaused")
	s.event(wire.StartRecord, "TestTable")
	s.run(ms, "bc")
	s.event(wire.SubtestRecord, "TestTable/one")
	s.run(20*ms, "B")
	s.event(wire.PassRecord, "TestTable")
	s.event(wire.StartRecord, "TestCheap")
	s.event(wire.SubtestRecord, "TestCheap/one")
	s.run(ms, "Bc")
	s.event(wire.SkipRecord, "TestCheap")
	s.event(wire.StartRecord, "TestLast")
	s.run(2*ms, "D")
	s.event(wire.PassRecord, "TestLast")
	s.event(wire.PassRecord, "TestPaused")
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

	s.run(0, "f")
	suite.unite(s.block.UsedCells())
	expect("f", "true true 1 false [] []")
	expect("a", "true false 3 true [] []")
}
