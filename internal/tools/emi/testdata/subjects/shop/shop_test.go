package shop

import "testing"

func TestTotal(t *testing.T) {
	if got := Total(3, 4); got != 12 {
		t.Errorf("got %d", got)
	}
}

func TestLabel(t *testing.T) { t.Log(Label(12)) }
