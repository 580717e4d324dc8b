package search

import (
	"bytes"
	"encoding/json"
	"go/constant"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An idiom is the way in which the tests write the texts for one parameter. gomut knows no parameter's grammar, so it learns
// which symbols follow each other in the examples. From "1.2.3" and "2.0.0-beta" it learns that "10.4.1-rc" is an ordinary
// version, and that "1..2" and "1.2." are not.
type idiom struct {
	examples int
	// signs has the letters that the code spells out by themselves, such as the x that stands for any version. They are no
	// words, which could stand wherever another word does.
	signs   string
	pairs   map[[2]symbol]bool
	triples map[[3]symbol]bool
}

const enoughExamples = 8

// A symbol is a piece of a text whose spelling does not matter: one of the constants below, or else a single character.
type symbol rune

const (
	edgeSymbol       symbol = -1 - iota // the start or the end of the text
	wordSymbol                          // a run of letters
	numberSymbol                        // a run of digits
	longNumberSymbol                    // a run of more digits than a year has
	spaceSymbol                         // a run of spaces
	breakSymbol                         // a run of other white space
)

// isAtom reports whether a symbol is a word or a number.
func (s symbol) isAtom() bool { return s == wordSymbol || s == numberSymbol || s == longNumberSymbol }

func symbolOf(r rune) symbol {
	switch {
	case unicode.IsLetter(r):
		return wordSymbol
	case unicode.IsDigit(r):
		return numberSymbol
	case r == ' ':
		return spaceSymbol
	case unicode.IsSpace(r):
		return breakSymbol
	}
	return symbol(r)
}

func (i idiom) symbolsOf(text string) []symbol {
	symbols := append(make([]symbol, 0, len(text)+2), edgeSymbol)
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		next := symbolOf(first)
		if next < 0 {
			size = len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool { return symbolOf(r) == next }))
		}
		switch {
		case next == numberSymbol && size > len("2006"):
			next = longNumberSymbol
		case next == wordSymbol && size == 1 && i.isKnown() && strings.ContainsRune(i.signs, first):
			next = symbol(first)
		}
		symbols, text = append(symbols, next), text[size:]
	}
	return append(symbols, edgeSymbol)
}

// signsAmong returns the [idiom.signs] of a package with the given constants.
func signsAmong(constants []constant.Value) (signs string) {
	for _, c := range constants {
		if c.Kind() == constant.String && len(constant.StringVal(c)) == 1 {
			signs += constant.StringVal(c)
		}
	}
	return signs
}

func idiomOf(examples []string, signs string) idiom {
	learnt := idiom{len(examples), signs, map[[2]symbol]bool{}, map[[3]symbol]bool{}}
	learn := func(text string) {
		for symbols := learnt.symbolsOf(text); len(symbols) > 2; symbols = symbols[1:] {
			learnt.pairs[[2]symbol(symbols)], learnt.pairs[[2]symbol(symbols[1:])], learnt.triples[[3]symbol(symbols)] = true, true, true
		}
	}
	for _, text := range examples {
		learn(text)
		// Shrinking takes the layout out of JSON, and the result must still count as ordinary.
		if compact := new(bytes.Buffer); json.Compact(compact, []byte(text)) == nil {
			learn(compact.String())
		}
	}
	return learnt
}

// isKnown reports whether there are enough examples to tell what is usual.
func (i idiom) isKnown() bool { return i.examples >= enoughExamples }

// noveltyOfOnePlace is the most novelty that is still taken for a single departure from an idiom.
const noveltyOfOnePlace = 2

// novelty counts the places at which a text departs from the idiom. One wrong character spoils up to three triples.
//
// A few examples cannot show all that is usual. Then a text only has to read like words and numbers with single separators
// between them, such as "key=value", and one departure from that is let pass, as in "-v" or "a, b".
func (i idiom) novelty(text string) (n int) {
	if text == "" {
		return 0
	}
	symbols := i.symbolsOf(text)
	if i.isKnown() {
		for ; len(symbols) > 2; symbols = symbols[1:] {
			if !i.triples[[3]symbol(symbols)] {
				n++
			}
		}
		return n
	}
	for ; len(symbols) > 1; symbols = symbols[1:] {
		if !symbols[0].isAtom() && !symbols[1].isAtom() && !i.pairs[[2]symbol(symbols)] {
			n++
		}
	}
	return max(n-1, 0)
}
