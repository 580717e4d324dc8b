package live

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/wire"
)

func TestFunctionsAreReportedOnceForEachStretch(t *testing.T) {
	newProcess(t, nil)
	first, second := make(Flags, 0x010203), make(Flags, 2)
	if RegisterFunctions("p", "F", &first) {
		t.Error("they are registered without a driver")
	}
	newProcess(t, new(wire.Block))
	RegisterFunctions("p", "", &first)
	isOwner, block.Trace = true, true
	RegisterFunctions("q", "F\nG", &second)
	Use(&first[1])
	Use(&second[1])
	ReportEntered()
	ReportEntered()
	want := []string{fmt.Sprintf("%d %d %x", wire.FunctionsRecord, len(first), "q\nF\nG"), fmt.Sprintf("%d 0 0100000004020100", wire.EnteredRecord)}
	if got := describe(block.EventLog()); !slices.Equal(got, want) || block.Functions != 0x010205 {
		t.Errorf("got %q for %d functions, want %q", got, block.Functions, want)
	}
}
