package search

import (
	"go/types"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// habits are what the package's own tests show of how it is meant to be called.
type habits struct {
	// examples has, the shortest first, the numbers that a parameter has been given, and the texts if a test spells them out.
	// A text that a test computes may be random.
	examples   map[argumentKey][]value
	exampleSet map[example]bool
	forms      map[argumentKey]form
	// pairs has, for a parameter with enough examples, the kinds of character that follow each other in them.
	pairs         map[argumentKey]map[pair]bool
	vocabulary    map[string]bool // the words in the strings of the code and the tests
	calledByTests map[string]bool
}

type example struct {
	argumentKey
	text string
}

// learn needs the recorded arguments to be sown.
func (g *generator) learn(seeds Seeds) habits {
	const enoughExamples = 8
	h := habits{
		examples: map[argumentKey][]value{}, exampleSet: map[example]bool{}, forms: map[argumentKey]form{}, pairs: map[argumentKey]map[pair]bool{},
		vocabulary: map[string]bool{}, calledByTests: seeds.Called,
	}
	isWritten := map[string]bool{}
	for _, text := range slices.Concat(seeds.Texts, g.constants.texts) {
		isWritten[text] = true
		for word := range wordsOf(text) {
			h.vocabulary[word] = true
		}
	}
	for key, arguments := range g.byArgument {
		var texts []string
		for _, argument := range arguments {
			argument.Walk(func(v *value) {
				if v.Kind != executor.Literal || h.exampleSet[example{key, v.Text}] {
					return
				}
				if t := g.Types[v.Type]; t.Is(types.IsNumeric) || t.IsText() && isWritten[v.Text] {
					h.examples[key], h.exampleSet[example{key, v.Text}] = append(h.examples[key], *v), true
				}
			})
			if argument.Kind == executor.Literal && isWritten[argument.Text] {
				texts = append(texts, argument.Text)
			}
		}
		slices.SortStableFunc(h.examples[key], func(a, b value) int { return len(a.Text) - len(b.Text) })
		if texts = slices.Compact(slices.Sorted(slices.Values(texts))); len(texts) > 0 {
			h.forms[key] = formOf(texts)
		}
		if len(texts) >= enoughExamples {
			h.pairs[key] = map[pair]bool{}
			for _, text := range texts {
				for _, p := range pairsOf(text) {
					h.pairs[key][p] = true
				}
			}
		}
	}
	return h
}

func (h habits) isExample(s slot) bool {
	return s.call != nil && h.exampleSet[example{s.key(), s.Text}]
}

// A pair is two neighbouring characters. Any letter is 'a', any digit '0', and either end of the text is zero.
type pair [2]rune

func pairsOf(text string) (pairs []pair) {
	previous := rune(0)
	for _, r := range text + "\x00" {
		if unicode.IsLetter(r) {
			r = 'a'
		} else if unicode.IsDigit(r) {
			r = '0'
		}
		pairs, previous = append(pairs, pair{previous, r}), r
	}
	return pairs
}

// novelty counts the pairs in a text that none of its parameter's examples has.
func (h habits) novelty(s slot) int {
	if s.call == nil || h.pairs[s.key()] == nil || len(s.Text) <= 1 {
		return 0
	}
	known := h.pairs[s.key()]
	return len(slices.DeleteFunc(pairsOf(s.Text), func(p pair) bool { return known[p] }))
}

// editsFromExample returns how many bytes must change, in one stretch, to turn a text into the closest example of its parameter.
func (h habits) editsFromExample(s slot) int {
	fewest := len(s.Text)
	if s.call == nil {
		return fewest
	}
	for _, example := range h.examples[s.key()] {
		a, b := s.Text, example.Text
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		fewest = min(fewest, max(len(a), len(b)))
	}
	return fewest
}

func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
