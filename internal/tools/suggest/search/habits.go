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
	examples      map[argumentKey][]value
	exampleSet    map[example]bool
	forms         map[argumentKey]form
	vocabulary    map[string]bool // the words in the strings of the code and the tests
	calledByTests map[string]bool
}

type example struct {
	argumentKey
	text string
}

// learn needs the recorded arguments to be sown.
func (g *generator) learn(seeds Seeds) habits {
	h := habits{map[argumentKey][]value{}, map[example]bool{}, map[argumentKey]form{}, map[string]bool{}, seeds.Called}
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
		if len(texts) > 0 {
			h.forms[key] = formOf(texts)
		}
	}
	return h
}

func (h habits) isExample(s slot) bool {
	return s.call != nil && h.exampleSet[example{s.key(), s.Text}]
}

func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
