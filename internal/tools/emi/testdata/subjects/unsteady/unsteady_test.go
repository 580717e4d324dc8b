package unsteady

import (
	"testing"
	"time"

	"example.com/subjects/runs"
)

var run int

func TestCount(t *testing.T) { run = runs.Count(t) }

func TestFailsWhileGomutLearns(t *testing.T) {
	if run == 2 {
		t.Error("unlucky")
	}
}

// Learning takes fourteen runs, so this is the first variant's.
func TestFailsOnceLater(t *testing.T) {
	if Abs(run) == 15 {
		t.Error("unlucky")
	}
}

func TestPrintsWhatVaries(t *testing.T) { t.Log(time.Now(), t.TempDir()) }

func TestPrintsAnAddress(t *testing.T) { t.Logf("%p", TestCount) }
