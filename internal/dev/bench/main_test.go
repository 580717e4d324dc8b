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
