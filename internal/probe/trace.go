package probe

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// dearTest is the cost from which a test's subtests are worth choosing among.
const dearTest = 10 * time.Millisecond

// A stretch is the part of a trace between two events.
type stretch struct {
	test, subtest *Unit // running, if any
	marks         []byte
}

// readTrace learns the tests, their costs and their marks, and returns those that were skipped.
func (s *Suite) readTrace(b *wire.Block) (skipped []string) {
	var (
		stretches []stretch
		now       stretch
		byName    = map[string]*Unit{}
		began     = time.Duration(-1)
		clock     time.Duration
		steps     uint64
	)
	s.cells = make([]*result.Mutant, len(b.UsedCells()))
	s.missing = map[*result.Mutant]bool{}
	linked := s.linkedMutants()
	for record := range wire.Records(b.EventLog()) {
		switch record.Kind {
		case wire.PackageRecord:
			s.placeSites(record, linked)
			continue
		case wire.MarksRecord:
			now.marks = record.Text
			stretches = append(stretches, now)
			now.spend(Cost{Steps: uint64(record.Number) - min(steps, uint64(record.Number))}, clock-began)
			steps = uint64(record.Number)
			continue
		}
		name, at := string(record.Text), time.Duration(record.Number)
		if began < 0 {
			began, clock = at, at
			s.Startup.Steps = steps
		}
		now.spend(Cost{Wall: max(at-clock, 0)}, at-began)
		clock = max(clock, at)
		switch record.Kind {
		case wire.StartRecord:
			if now.test != nil {
				now.test.Parallel = true // it has paused
			}
			if byName[name] == nil {
				byName[name] = &Unit{Name: name, Index: len(s.Tests)}
				byName[name].Test = byName[name]
				s.Tests = append(s.Tests, byName[name])
			}
			now = stretch{test: byName[name]}
		case wire.SubtestRecord:
			if now.test != nil && strings.HasPrefix(name, now.test.Name+"/") && strings.Count(name, "/") == 1 {
				now.subtest = &Unit{Name: name, Test: now.test, Index: now.test.Index}
				s.subtests = append(s.subtests, now.subtest)
			}
		default:
			if now.test != nil && now.test.Name != name {
				now.test.Parallel = true
			}
			now = stretch{}
			if record.Kind == wire.SkipRecord {
				skipped = append(skipped, name)
			}
		}
	}
	s.Startup.Wall = max(s.Whole.Wall-(clock-max(began, 0)), 0)
	for _, m := range linked {
		s.missing[m] = true
	}
	s.suspectLastTest()
	s.credit(stretches, b.UsedCells())
	return skipped
}

func (st stretch) spend(cost Cost, end time.Duration) {
	for _, unit := range []*Unit{st.test, st.subtest} {
		if unit != nil {
			unit.Cost, unit.End = Cost{unit.Cost.Wall + cost.Wall, unit.Cost.Steps + cost.Steps}, end
		}
	}
}

// suspectLastTest allows for the one test that can pause without a trace: nothing starts after it.
func (s *Suite) suspectLastTest() {
	if !slices.ContainsFunc(s.Tests, func(t *Unit) bool { return t.Parallel }) {
		return
	}
	for _, test := range slices.Backward(s.Tests) {
		if strings.HasPrefix(test.Name, "Test") {
			test.Parallel = true
			break
		}
	}
	for _, test := range s.Tests {
		if test.Parallel {
			test.End = s.Whole.Wall - s.Startup.Wall
		}
	}
}

// linkedMutants returns, by ID, the mutants to be judged in the packages that the binary holds.
func (s *Suite) linkedMutants() map[string]*result.Mutant {
	linked := map[string]*result.Mutant{}
	for path := range s.Links {
		for _, m := range s.prober.Mutants[path] {
			linked[m.ID] = m
		}
	}
	return linked
}

// placeSites moves the mutants of one package from linked to their cells.
func (s *Suite) placeSites(record wire.Record, linked map[string]*result.Mutant) {
	prefix, cell := string(record.Text[:wire.PackageHashLen])+"-", record.Number
	for site := range slices.Chunk(record.Text[wire.PackageHashLen:], wire.SiteHashLen) {
		if id := prefix + string(site); linked[id] != nil { // after syscall.Exec, the sites come a second time
			s.cells[cell] = linked[id]
			delete(linked, id)
		}
		cell++
	}
}

// sites iterates over the mutants to be judged among a stretch's marks.
func (s *Suite) sites(st stretch) iter.Seq2[*result.Mutant, wire.Marks] {
	return func(yield func(*result.Mutant, wire.Marks) bool) {
		for entry := range slices.Chunk(st.marks, 4) {
			n := binary.LittleEndian.Uint32(entry)
			if m := s.cells[n>>2]; m != nil && !yield(m, wire.Marks(n&3)) {
				return
			}
		}
	}
}
