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
	if got := fmt.Sprint(slices.Collect(entered.By("")), slices.Collect(entered.By("TestA")), slices.Collect(entered.By("TestCrashes"))); got != "[257 259] [258] [4]" {
		t.Errorf("got %s", got)
	}
	if b.EventsLen = wire.MaxEventBytes + 1; readEntered(b) != nil {
		t.Error("a log that has lost records is taken")
	}
}
