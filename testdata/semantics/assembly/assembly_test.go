package assembly

import "testing"

func TestTwice(t *testing.T) {
	if got := Twice(3); got != 6 {
		t.Errorf("got %d", got)
	}
}
