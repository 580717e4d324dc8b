package search

import (
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// habits are what the package's own tests show of how it is meant to be called.
type habits struct {
	// examples has the numbers and texts that the tests have passed for each parameter and field, the shortest first. A text counts only if
	// it is written in the source, since a computed text may be random.
	examples      map[inputKey][]value
	exampleSet    map[example]bool
	favourites    map[inputKey]value // the text among the examples that the tests spell out most often
	forms         map[inputKey]form
	idioms        map[inputKey]idiom
	isConstant    map[string]bool // the texts among the code's constants
	vocabulary    map[string]bool // the words in the strings of the code and the tests
	calledByTests map[string]bool
}

type example struct {
	inputKey
	text string
}

// learn works out the habits. [generator.indexSeeds] must have been called first.
func (g *generator) learn(seeds Seeds) habits {
	h := habits{
		examples: map[inputKey][]value{}, exampleSet: map[example]bool{}, favourites: map[inputKey]value{},
		forms: map[inputKey]form{}, idioms: map[inputKey]idiom{},
		isConstant: map[string]bool{}, vocabulary: map[string]bool{}, calledByTests: seeds.Called,
	}
	isWritten := map[string]bool{}
	for _, text := range slices.Concat(seeds.Texts, g.constants.texts) {
		isWritten[text] = true
	}
	for _, text := range slices.Concat(slices.Collect(maps.Keys(isWritten)), slices.Collect(maps.Keys(seeds.Long)), placeholders(""), placeholders("name")) {
		for word := range wordsOf(text) {
			h.vocabulary[word] = true
		}
	}
	for _, text := range g.constants.texts {
		h.isConstant[text] = true
	}
	signs := signsAmong(g.Constants())
	for key, arguments := range g.byInput {
		var texts, spelled []string
		for _, argument := range arguments {
			if g.ReadsFile(&argument) {
				continue // The name of a file is no example of what is in it.
			}
			walkOutsideStructs(&argument, func(v *value) {
				if v.Kind == executor.Literal && g.Types[v.Type].IsText() && (isWritten[v.Text] || seeds.Long[v.Text]) {
					spelled = append(spelled, v.Text)
				}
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
		mostUses := 0
		for _, example := range h.examples[key] {
			if uses := seeds.Uses[example.Text]; g.Types[example.Type].IsText() && example.Text != "" && uses > mostUses {
				h.favourites[key], mostUses = example, uses
			}
		}
		if texts = slices.Compact(slices.Sorted(slices.Values(texts))); len(texts) > 0 {
			h.forms[key] = formOf(texts)
		}
		h.idioms[key] = idiomOf(slices.Compact(slices.Sorted(slices.Values(spelled))), signs)
	}
	return h
}

// walkOutsideStructs is like [executor.Value.Walk], but leaves out the fields of structs.
func walkOutsideStructs(v *value, visit func(*value)) {
	visit(v)
	for i := 0; i < len(v.Items) && v.Kind != executor.Struct; i++ {
		walkOutsideStructs(&v.Items[i], visit)
	}
}

// isExample reports whether the tests pass the literal in a slot for the same parameter or field.
func (h habits) isExample(s slot) bool {
	return s.call != nil && h.exampleSet[example{s.key(), s.Text}]
}

// novelty counts the places at which a text departs from the idiom of its parameter. JSON has a grammar that says more than any
// examples, so it is always ordinary for a parameter that takes it. Where the tests give too few examples for an idiom, so are a
// constant of the code, such as "-" for standard input, and a single character.
func (h habits) novelty(s slot) int {
	if s.call == nil || h.isExample(s) || (s.takesJSON() || h.forms[s.key()] == jsonForm) && jsonForm.holds(s.Text) {
		return 0
	}
	usual := h.idioms[s.key()]
	if !usual.isKnown() && (len(s.Text) == 1 || h.isConstant[s.Text]) {
		return 0
	}
	return usual.novelty(s.Text)
}

// nearestExample returns the example that is most like the text in a slot, and how many bytes must change to turn one into the
// other. Without any example, those are all of the text's.
func (h habits) nearestExample(s slot) (nearest string, edits int) {
	if edits = len(s.Text); s.call == nil {
		return "", edits
	}
	for _, example := range h.examples[s.key()] {
		if n := editsBetween(s.Text, example.Text); n < edits {
			nearest, edits = example.Text, n
		}
	}
	return nearest, edits
}

// editsBetween counts the differing bytes of two texts of one length. For others it measures the stretch between the first
// difference and the last, which is quicker to find than an edit distance, and is what a reader has to look at.
func editsBetween(a, b string) (edits int) {
	if len(a) == len(b) {
		for i := range len(a) {
			if a[i] != b[i] {
				edits++
			}
		}
		return edits
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b))
}

func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
