package live

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/wire"
)

func describe(log []byte) (records []string) {
	for r := range wire.Records(log) {
		records = append(records, fmt.Sprintf("%d %d %x", r.Kind, r.Number, r.Text))
	}
	return records
}

func TestOnlyTheFirstProcessAnswersTheDriver(t *testing.T) {
	newProcess(t, nil)
	b := new(wire.Block)
	attach(b, 7)
	if Driver() != b || header != &b.Header || b.InputsLen > 0 {
		t.Errorf("the first process is no owner: %+v", b.Header)
	}
	attach(b, 8)
	if got := describe(b.InputLog()); Driver() != nil || b.Owner != 7 || !slices.Equal(got, []string{fmt.Sprint(wire.ChildRecord, " 0 ")}) {
		t.Errorf("after a child, the owner is %d and the inputs are %q", b.Owner, got)
	}
}

func TestProgressAndInputsReachTheDriver(t *testing.T) {
	newProcess(t, new(wire.Block))
	Begin()
	Begin()
	Note(&block.Ended)
	Event(wire.StartRecord, 1<<40+258, "a")
	var logger inputLogger
	logger.Getenv("b")
	logger.Stat("c")
	logger.Open("d")
	logger.Chdir("e")
	got := slices.Concat(describe(block.EventLog()), describe(block.InputLog()))
	if want := []string{"2 1099511628034 61", "16 0 62", "17 0 63", "18 0 64", "19 0 65"}; !slices.Equal(got, want) || block.Started != 2 || !block.Ended {
		t.Errorf("got %q and %+v", got, block.Header)
	}
}

func TestTheNameOfAUnixSocketIsNoPort(t *testing.T) {
	newProcess(t, new(wire.Block))
	for _, word := range []int{65535, 65536, -1} { // A 32-bit pointer can read as a negative number.
		inputPort(wire.ListenRecord, word)
	}
	if got := describe(block.InputLog()); !slices.Equal(got, []string{fmt.Sprint(wire.ListenRecord, " 65535 ")}) {
		t.Errorf("got %q", got)
	}
}

func TestEachReportHoldsTheMarksSinceTheLast(t *testing.T) {
	newProcess(t, new(wire.Block))
	block.Probe, numSites = true, 0x30_0000 // the cell fills all but the top bits of three bytes
	first, second := make([]Site, 2), make([]Site, 1)
	Register("first000", "", first, nil, nil)
	Register("second00", "", second, nil, nil)
	first[1].On()
	second[0].Reach()
	ReportMarks() // which was not asked for
	block.Trace, block.Counters[0].Steps, block.Counters[9].Steps = true, 2, 3
	ReportMarks()
	first[1].On()
	second[0].Try() // and a panic
	ReportMarks()
	ReportMarks()
	head := fmt.Sprintf("%d 5 ", wire.MarksRecord)
	want := []string{head + "0700c0000900c000", head + "0700c0000b00c000", head}
	if got := describe(block.EventLog()); !slices.Equal(got, want) || !block.Cells[0x30_0002].Infected {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFullLogSaysSoAndGrowsNoMore(t *testing.T) {
	newProcess(t, nil)
	const size = wire.RecordHeaderLen
	log, length := make([]byte, 2*size), uint32(0)
	for range 5 {
		record(log, &length, wire.PassRecord, 0, "")
	}
	if got := describe(log); len(got) != 2 || length != 3*size {
		t.Errorf("%q in a length of %d", got, length)
	}
}
