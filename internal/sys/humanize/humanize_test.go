package humanize

import "testing"

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 tests", 1: "1 test", 999: "999 tests", 1000: "1,000 tests", 1234567: "1,234,567 tests"} {
		if got := Count(n, "test"); got != want {
			t.Errorf("Count(%d) = %q, want %q", n, got, want)
		}
	}
}
