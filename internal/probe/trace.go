package probe

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/outline"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// noTest takes the place of a test's index for code that runs while no single test does, as before or between the tests.
const noTest = -1

// A trace is the decoded recording of a traced run: one in which the harness logs the start and end of each test, and the marks
// that were left in between. A cell is the slot in the shared memory that holds the marks of one site.
type trace struct {
	tests     []Test
	skipped   []string // the tests that called t.Skip
	stretches []stretch
	startup   Cost         // the cost of all that is not a test
	ids       []string     // by cell, the ID of its mutant
	marks     []wire.Marks // by cell, the marks of the whole run
	functions []outline.Key
}

// A stretch is the part of a run between two events, such as the start of a test and its end.
type stretch struct {
	test  int32  // the index of the test that was running, or noTest
	marks []byte // the marks left meanwhile, as the text of a [wire.MarksRecord]
}

// readTrace replays a run's records in order, and charges the time, the steps and the marks between two events to the test that
// was running then.
func readTrace(run *trial.Outcome) *trace {
	var (
		t       = &trace{ids: make([]string, len(run.Recording.Marks)), marks: run.Recording.Marks}
		indexOf = map[string]int32{}
		running = int32(noTest)
		began   = time.Duration(-1) // when the first test started; negative until then
		clock   time.Duration       // the time of the latest event
		steps   uint64              // the count of steps at the latest record of marks
	)
	for record := range wire.Records(run.Recording.Events) {
		switch record.Kind {
		case wire.PackageRecord:
			t.nameCells(record)
			continue
		case wire.FunctionsRecord:
			t.nameFunctions(record)
			continue
		case wire.MarksRecord:
			t.stretches = append(t.stretches, stretch{running, record.Text})
			t.charge(running, Cost{Steps: uint64(record.Number) - min(steps, uint64(record.Number))}, clock-began)
			steps = uint64(record.Number)
			continue
		case wire.StartRecord, wire.PassRecord, wire.FailRecord, wire.SkipRecord:
		default:
			continue
		}
		name, at := string(record.Text), time.Duration(record.Number)
		if began < 0 {
			began, clock, t.startup.Steps = at, at, steps
		}
		t.charge(running, Cost{Wall: max(at-clock, 0)}, at-began)
		clock = max(clock, at)

		// If a test has not ended when another starts or ends, it has called t.Parallel.
		if running != noTest && (record.Kind == wire.StartRecord || t.tests[running].Name != name) {
			t.tests[running].Parallel = true
		}
		running = noTest
		switch record.Kind {
		case wire.StartRecord:
			if _, known := indexOf[name]; !known {
				indexOf[name] = int32(len(t.tests))
				t.tests = append(t.tests, Test{Name: name})
			}
			running = indexOf[name]
		case wire.SkipRecord:
			t.skipped = append(t.skipped, name)
		}
	}
	t.startup.Wall = max(run.Wall-(clock-max(began, 0)), 0)
	t.settleParallel(run.Wall - t.startup.Wall)
	return t
}

// nameCells reads a package's record, which gives the IDs of its mutants and the first of their consecutive cells. The text is
// the package's hash followed by a hash for each site, and an ID is the two joined by a hyphen.
func (t *trace) nameCells(record wire.Record) {
	prefix, cell := string(record.Text[:wire.PackageHashLen])+"-", record.Number
	for site := range slices.Chunk(record.Text[wire.PackageHashLen:], wire.SiteHashLen) {
		t.ids[cell] = prefix + string(site)
		cell++
	}
}

// nameFunctions appends the functions that a package's record lists. That gives each its right number, because the binary numbers
// the functions in the order of these records.
func (t *trace) nameFunctions(record wire.Record) {
	lines := strings.Split(string(record.Text), "\n")
	for _, name := range lines[1:] {
		t.functions = append(t.functions, outline.KeyOf(lines[0], name))
	}
}

// charge adds a cost to the test with the given index, if any, and moves its End.
func (t *trace) charge(index int32, cost Cost, end time.Duration) {
	if index != noTest {
		test := &t.tests[index]
		test.Cost, test.End = Cost{test.Cost.Wall + cost.Wall, test.Cost.Steps + cost.Steps}, end
	}
}

// settleParallel sets the End of each parallel test to that of the whole suite. If there are parallel tests, it counts the last
// test as parallel too: a call of t.Parallel shows only when another test starts, and none starts after the last.
func (t *trace) settleParallel(end time.Duration) {
	if !slices.ContainsFunc(t.tests, func(test Test) bool { return test.Parallel }) {
		return
	}
	isLast := true
	for i := range slices.Backward(t.tests) {
		test := &t.tests[i]
		if isLast && strings.HasPrefix(test.Name, "Test") {
			test.Parallel, isLast = true, false
		}
		if test.Parallel {
			test.End = end
		}
	}
}

// sites iterates over the IDs and marks in a stretch.
func (t *trace) sites(s stretch) iter.Seq2[string, wire.Marks] {
	return func(yield func(string, wire.Marks) bool) {
		for cell, marks := range wire.MarkedCells(s.marks) {
			if !yield(t.ids[cell], marks) {
				return
			}
		}
	}
}
