package gocmd

import "testing"

func TestExactlyAnchorsEachLevelOfEachName(t *testing.T) {
	const want = `^TestA$|^TestB$/^\*$/^5$`
	if got := Exactly([]string{"TestA", "TestB/*/5"}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
