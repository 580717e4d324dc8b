package trial

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

func TestFunctionsGoToTheTestThatWasRunning(t *testing.T) {
	b := new(wire.Block)
	enter := func(function byte) { wiretest.Event(b, wire.EnteredRecord, 0, string([]byte{function, 1, 0, 0})) }
	enter(1)
	wiretest.Event(b, wire.StartRecord, 0, "TestA")
	enter(2)
	wiretest.Event(b, wire.PassRecord, 0, "TestA")
	enter(3)
	wiretest.Event(b, wire.StartRecord, 0, "TestCrashes")
	b.Functions, b.Entered[4], b.Entered[5] = 5, true, true
	entered := readEntered(b)
	by := func(test string) []int32 { return slices.Collect(entered.By(test)) }
	if got := fmt.Sprint(by(BeforeTests), by("TestA"), by(""), by("TestCrashes")); got != "[257] [258] [259] [4]" {
		t.Errorf("got %s", got)
	}
	if b.EventsLen = wire.MaxEventBytes + 1; readEntered(b) != nil {
		t.Error("a log that has lost records is taken")
	}
}
