package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// longestAtAGlance is the length of the longest text in which a reader sees at once what is wrong.
const longestAtAGlance = 16

// doubtsOfText counts the doubts about the text in a slot. A text that is refused may be malformed, but must still be readable.
func (g *generator) doubtsOfText(s slot, isRefused bool) (doubts int) {
	const longestBinary, longestText, fewEdits = 4, 48, 3
	switch {
	case len(s.Text) > longestBinary && !utf8.ValidString(s.Text):
		return serious
	case g.isExample(s) || s.isTakenForGranted() || IsFiller(s.Text) && !g.idioms[s.key()].isKnown() || len(s.Text) > longestText && IsRun(s.Text):
		return 0
	case s.Text == "" && !isRefused && s.name != "" && s.call.Declaration != nil && !s.isAskedIfEmpty():
		return slight
	case len(s.Text) > longestText: // Nobody could spot where it differs from the text that it was made from.
		return serious
	case strings.TrimLeft(s.Text, "\r\n") != s.Text, strings.ContainsFunc(s.Text, isUnusual):
		doubts += slight
	}
	if !isRefused {
		novelty := g.novelty(s)
		if novelty <= noveltyOfOnePlace {
			novelty = min(novelty, slight) // One unusual character weighs no more than one unknown word.
		}
		return doubts + max(g.doubtsOfWords(s), novelty)
	}
	// A long text that is wrong in several places does not show for which of them it is refused.
	isLongForAReason := overlongNumber.MatchString(s.Text) || len(encodedPartsOf(s.Text)) > 0
	if len(s.Text) > longestAtAGlance && (g.novelty(s) > 0 || !isLongForAReason) {
		if _, edits := g.nearestExample(s); edits > fewEdits {
			doubts += slight
		}
	}
	return doubts
}

// acceptsUnusualText reports whether a case has a doubtful text that its last call does not refuse.
func (g *generator) acceptsUnusualText(c *Case) bool {
	isRefused := g.isRefused(c)
	return slices.ContainsFunc(slotsOf(g.Catalog, &c.Program, slot{}), func(s slot) bool {
		return s.Kind == executor.Literal && g.Types[s.Type].IsText() && (!isRefused || !s.isOfLastCall) && g.doubtsOfText(s, false) > 0
	})
}

// isUnusual reports whether a character is neither printable ASCII nor white space.
func isUnusual(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsPrint(r) && !unicode.IsSpace(r)
}

// isAskedIfEmpty reports whether the function that gets a text, or one that it hands the text on to, has a case for an empty one.
func (s slot) isAskedIfEmpty() bool {
	d := s.call.Declaration
	return d.AsksIfEmpty[s.name] || slices.ContainsFunc(d.Forwards, func(f catalog.Forward) bool {
		return f.From == s.argument && f.To.AsksIfEmpty[f.To.Names[f.As]]
	})
}

// doubtsOfWords counts the doubts about words that neither the code nor the tests know, as are most that come of changing a letter.
// It is worst if the text is nothing else.
func (g *generator) doubtsOfWords(s slot) int {
	for word := range wordsOf(s.Text) {
		isLetter := len(word) == 1 && (word != s.Text || !g.idioms[s.key()].isKnown())
		isKnown := len(word) > 1 && (g.vocabulary[word] || g.vocabulary[strings.ToLower(word[:1])+word[1:]])
		isPadding := len(word) > longestAtAGlance/2 && IsRun(word)
		switch {
		case isLetter || isKnown || isPadding || IsPlaceholder(word, s.name):
		case word == s.Text:
			return serious
		default:
			return slight
		}
	}
	return 0
}

// IsRun reports whether a text only repeats one byte, so that nothing matters about it but its length.
func IsRun(text string) bool { return text == "" || strings.Trim(text, text[:1]) == "" }
