package search

import (
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

func TestOnlyThePackagesPhraseIsExpectedOfAForeignMessage(t *testing.T) {
	s := &searcher{generator: &generator{phrases: []string{"cannot visit", "cannot visit twice", "denied", "no such port"}}}
	message := executor.Observation{Aspect: executor.Message, Value: value{Text: "cannot visit twice: permission denied"}}
	phrases := s.phrasesIn(message)
	var got []string
	for _, o := range withoutLesserPhrases(phrases) {
		got = append(got, o.Value.Text)
	}
	if want := []string{"cannot visit twice"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if kept := withoutLesserPhrases(append(phrases, message)); len(kept) != 1 || kept[0].Aspect != executor.Message {
		t.Errorf("beside the whole message, got %+v", kept)
	}
}
