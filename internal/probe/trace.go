package probe

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/outline"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// noTest stands for the code that runs between the tests, where the index of a test is expected.
const noTest = -1

// A trace is a traced run's recording, decoded.
type trace struct {
	tests     []Test
	skipped   []string
	stretches []stretch
	startup   Cost     // all that is not a test
	ids       []string // of the mutant in each cell
	marks     []wire.Marks
	functions []outline.Key
}

// A stretch is the part of a run between two events, such as the start of a test and its end.
type stretch struct {
	test  int32  // what was running
	marks []byte // the text of a [wire.MarksRecord]
}

func readTrace(run *trial.Outcome) *trace {
	var (
		t       = &trace{ids: make([]string, len(run.Recording.Marks)), marks: run.Recording.Marks}
		indexOf = map[string]int32{}
		running = int32(noTest)
		began   = time.Duration(-1)
		clock   time.Duration
		steps   uint64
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

func (t *trace) nameCells(record wire.Record) {
	prefix, cell := string(record.Text[:wire.PackageHashLen])+"-", record.Number
	for site := range slices.Chunk(record.Text[wire.PackageHashLen:], wire.SiteHashLen) {
		t.ids[cell] = prefix + string(site)
		cell++
	}
}

// nameFunctions relies on packages being numbered in the order in which they announce themselves.
func (t *trace) nameFunctions(record wire.Record) {
	lines := strings.Split(string(record.Text), "\n")
	for _, name := range lines[1:] {
		t.functions = append(t.functions, outline.KeyOf(lines[0], name))
	}
}

func (t *trace) charge(index int32, cost Cost, end time.Duration) {
	if index != noTest {
		test := &t.tests[index]
		test.Cost, test.End = Cost{test.Cost.Wall + cost.Wall, test.Cost.Steps + cost.Steps}, end
	}
}

// settleParallel notes that parallel tests end with the suite. Where there are any, the last test counts as one too:
// nothing starts after it, so it can pause without leaving a sign.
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
		for entry := range slices.Chunk(s.marks, 4) {
			n := binary.LittleEndian.Uint32(entry)
			if !yield(t.ids[n>>2], wire.Marks(n&3)) {
				return
			}
		}
	}
}
