package worker

import (
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// This test passes with the leak, which only TestMain sees.
func TestStop(t *testing.T) { Start()() }

func TestBusy(t *testing.T) {
	defer goleak.VerifyNone(t)
	if Busy(1) {
		t.Error("one job is busy")
	}
}
