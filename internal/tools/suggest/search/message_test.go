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

func TestAnErrorMayNotOweItsPhraseToTheInput(t *testing.T) {
	g := newGenerator(testCatalog(t, "package p\nconst message = \"bad port: %s\"\nfunc Parse(s string) error { return nil }"), Seeds{}, 1, false)
	phrase := []executor.Observation{{Subject: -1, Aspect: executor.Phrase, Value: literal("bad port")}}
	for name, c := range map[string]struct {
		text         string
		observations []executor.Observation
		want         bool
	}{
		"in both":           {"a bad port", phrase, false},
		"only in the error": {"a port", phrase, true},
		"only in the input": {"a bad port", nil, true},
	} {
		if got := g.isMeant(&Case{Program: g.callWith("Parse", literal(c.text)), Observations: c.observations}, Target{}); got != c.want {
			t.Errorf("with the phrase %s: got %t", name, got)
		}
	}
}

func TestTheCauseOfAnErrorIsItsLastPlainClause(t *testing.T) {
	s := testSearcher(t)
	s.Local = []string{"myhost"}
	for message, want := range map[string]string{
		`strconv.Atoi: parsing "a: b c": invalid syntax`:           "invalid syntax",
		"open /tmp/abc: no such file or directory":                 "no such file or directory",
		"json: cannot unmarshal number into Go value of type *p.T": "cannot unmarshal number into Go value",
		"bad address: lookup myhost":                               "bad address",
		"EOF":                                                      "",
	} {
		if got := s.causeIn(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestTwoMessagesWithTheSamePhrasesOnlyQuoteDifferently(t *testing.T) {
	g := &generator{phrases: []string{"invalid size", "negative", "overflow"}}
	for other, want := range map[string]bool{`invalid size: negative "-2"`: true, `invalid size: overflow "-1"`: false, "": false} {
		if got := g.haveSamePhrases(`invalid size: negative "-1"`, other); got != want {
			t.Errorf("%q: got %t", other, got)
		}
	}
	if g.haveSamePhrases("EOF", "closed") {
		t.Error("two messages of another package were taken for the same")
	}
}
