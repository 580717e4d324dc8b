package shop

import "testing"

func TestPrice(t *testing.T) {
	if got := Price(1); got != 2 {
		t.Errorf("Price(1) = %d", got)
	}
}
