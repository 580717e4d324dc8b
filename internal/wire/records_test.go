package wire_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

func TestUnfinishedRecordsAreLeftOut(t *testing.T) {
	b := new(wire.Block)
	wiretest.Input(b, wire.OpenRecord, 7, "a")
	wiretest.Input(b, 0, 8, "its kind is written last")
	wiretest.Input(b, wire.ChildRecord, 9, "")
	wiretest.Input(b, wire.OpenRecord, 10, "cut")
	for _, missing := range []int{1, wire.RecordHeaderLen + 3} {
		log := b.InputLog()
		got := fmt.Sprint(slices.Collect(wire.Records(log[:len(log)-missing])))
		if want := fmt.Sprint([]wire.Record{{Kind: wire.OpenRecord, Number: 7, Text: []byte("a")}, {Kind: wire.ChildRecord, Number: 9}}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A record of the last process could complete one that the next leaves unfinished.
func TestResetLeavesNothingOfTheLastProcess(t *testing.T) {
	b := &wire.Block{Header: wire.Header{Probe: true, Sites: 1}}
	wiretest.Event(b, wire.PassRecord, 0, "")
	wiretest.Input(b, wire.OpenRecord, 0, "")
	wiretest.Mark(b, nil, 0, true)
	b.Reset()
	if b.Header != (wire.Header{Magic: wire.Magic}) || b.Events[4] != 0 || b.Inputs[4] != 0 || b.Cells[0].Marks() != 0 {
		t.Errorf("left: %+v, %d, %d, %+v", b.Header, b.Events[4], b.Inputs[4], b.Cells[0])
	}
}
