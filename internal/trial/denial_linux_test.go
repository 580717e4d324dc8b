package trial

import (
	"os"
	"reflect"
	"runtime"
	"testing"

	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

func TestEachTestHasItsOwnFlagOfFailure(t *testing.T) {
	flags := []bool{false, true, false}
	var pinned runtime.Pinner
	pinned.Pin(&flags[0])
	defer pinned.Unpin()
	tests, b := []string{"TestA", "TestB", "TestC"}, new(wire.Block)
	b.Owner = int32(os.Getpid())
	for i, test := range tests {
		wiretest.Input(b, wire.FailedFlagRecord, int64(reflect.ValueOf(&flags[i]).Pointer()), test)
	}
	for i, test := range tests {
		if got := hasFailed(b, test); got != flags[i] {
			t.Errorf("%s has failed: got %t", test, got)
		}
	}
	if hasFailed(b, "TestNeverBegun") {
		t.Error("a test without a flag has failed")
	}
}
