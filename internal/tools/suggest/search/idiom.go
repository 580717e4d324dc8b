package search

import (
	"bytes"
	"encoding/json"
	"unicode"
)

// An idiom is the way in which the tests write the texts for one parameter. gomut knows no parameter's grammar, so it learns
// which symbols follow each other in the examples. From "1.2.3" and "2.0.0-beta" it learns that "10.4.1-rc" is an ordinary
// version, and that "1..2" and "1.2." are not.
type idiom struct {
	examples int
	pairs    map[[2]symbol]bool
	triples  map[[3]symbol]bool
}

const enoughExamples = 8

// A symbol is a piece of a text whose spelling does not matter: one of the constants below, or else a single character.
type symbol rune

const (
	edgeSymbol       symbol = -1 - iota // the start or the end of the text
	wordSymbol                          // a run of letters
	numberSymbol                        // a run of digits
	longNumberSymbol                    // a run of more digits than a year has
	spaceSymbol                         // a run of white space
)

// isAtom reports whether a symbol is a word or a number.
func (s symbol) isAtom() bool { return s == wordSymbol || s == numberSymbol || s == longNumberSymbol }

func symbolOf(r rune) symbol {
	switch {
	case unicode.IsLetter(r):
		return wordSymbol
	case unicode.IsDigit(r):
		return numberSymbol
	case unicode.IsSpace(r):
		return spaceSymbol
	}
	return symbol(r)
}

func symbolsOf(text string) []symbol {
	symbols := append(make([]symbol, 0, len(text)+2), edgeSymbol)
	digits := 0 // in the present run
	for _, r := range text {
		next, last := symbolOf(r), &symbols[len(symbols)-1]
		if digits++; next != numberSymbol {
			digits = 0
		}
		switch {
		case digits > len("2006"):
			*last = longNumberSymbol
		case next >= 0 || next != *last:
			symbols = append(symbols, next)
		}
	}
	return append(symbols, edgeSymbol)
}

func idiomOf(examples []string) idiom {
	learnt := idiom{len(examples), map[[2]symbol]bool{}, map[[3]symbol]bool{}}
	learn := func(text string) {
		for symbols := symbolsOf(text); len(symbols) > 1; symbols = symbols[1:] {
			learnt.pairs[[2]symbol(symbols)] = true
			if len(symbols) > 2 {
				learnt.triples[[3]symbol(symbols)] = true
			}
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

// novelty counts the places at which a text departs from the idiom. One wrong character spoils up to three triples.
//
// A few examples cannot show all that is usual. Then a text only has to read like words and numbers with single separators
// between them, such as "key=value", and one departure from that is let pass, as in "-v" or "a, b".
func (i idiom) novelty(text string) (n int) {
	if text == "" {
		return 0
	}
	symbols := symbolsOf(text)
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
