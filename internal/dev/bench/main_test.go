package main

import (
	"strings"
	"testing"
)

func TestACheckoutNeedsAPart(t *testing.T) {
	if err := run(nil, corpus{}, []string{"../../.."}); err == nil || !strings.Contains(err.Error(), "name a part") {
		t.Errorf("got %v", err)
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]float64{9, 1, 2}), median([]float64{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("got %v and %v, want 2 and 3", odd, even)
	}
}
