package seldom

import (
	"testing"

	"example.com/subjects/runs"
)

// Learning takes twelve runs, so the branch runs only after it.
func TestClamp(t *testing.T) {
	if got := Clamp(runs.Count(t)); got > 12 {
		t.Errorf("got %d", got)
	}
}
