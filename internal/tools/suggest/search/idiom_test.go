package search

import (
	"fmt"
	"testing"
)

func TestNoveltyAgainstManyExamples(t *testing.T) {
	examples := []string{"2.0.0-beta", "1.x", `{"a": [1, 2]}`}
	for i := range 8 {
		examples = append(examples, fmt.Sprintf("%d.2.3", i))
	}
	versions := idiomOf(examples, "x")
	for text, want := range map[string]int{
		"": 0, "10.4.1-rc": 0, "7.1": 0, `{"key":[30,4]}`: 0, "1.2.": 1, "1..2": 2, "1.2+3": 3,
		`{"a":  [1, 2]}`: 0, "{\"a\":\r\n[1, 2]}": 3, "12345.2.3": 2, "7.x": 0, "2.0.0-y": 0, "2.0.0-x": 2,
	} {
		if got := versions.novelty(text); got != want {
			t.Errorf("%q departs in %d places, want %d", text, got, want)
		}
	}
}

func TestNoveltyAgainstFewExamples(t *testing.T) {
	few := idiomOf([]string{"/a/{b}"}, "x")
	for text, want := range map[string]int{"key=value": 0, "-v": 0, "a, b": 0, "/x/{y}": 0, "=%=": 3} {
		if got := few.novelty(text); got != want {
			t.Errorf("%q departs in %d places, want %d", text, got, want)
		}
	}
}
