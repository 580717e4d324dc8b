package search

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file knows the structure that many texts have: brackets, quotes and lists. A change that keeps it gets past a parser,
// and makes an input that a reader can follow.

// A span is a part of a text.
type span struct{ from, to int }

// partsOf returns the elements of a text's bracketed lists, and the values that follow their colons.
// It reports false if a bracket or a quote is left unmatched.
func partsOf(text string) (parts []span, isBalanced bool) {
	const openers, closers = "([{", ")]}"
	type list struct {
		closer         byte
		element, value int // where the current element begins, and where its part after a colon does
	}
	var open []list
	isQuoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"' || isQuoted:
			isQuoted = isQuoted != (c == '"')
		case strings.IndexByte(openers, c) >= 0:
			open = append(open, list{closers[strings.IndexByte(openers, c)], i + 1, i + 1})
		case len(open) > 0 && c == ':':
			open[len(open)-1].value = i + 1
		case len(open) > 0 && (c == ',' || c == open[len(open)-1].closer):
			inner := &open[len(open)-1]
			parts = append(parts, slices.Compact([]span{{inner.element, i}, {inner.value, i}})...)
			inner.element, inner.value = i+1, i+1
			if c != ',' {
				open = open[:len(open)-1]
			}
		case strings.IndexByte(closers, c) >= 0:
			return nil, false
		}
	}
	return parts, len(open) == 0 && !isQuoted
}

// A form is what the texts of a parameter look like. Later forms are stricter.
type form int

const (
	anyForm form = iota
	balancedForm
	jsonForm
)

func (f form) holds(text string) bool {
	switch f {
	case jsonForm:
		return json.Valid([]byte(text))
	case balancedForm:
		_, isBalanced := partsOf(text)
		isControl := func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) }
		return len(text) == 1 || isBalanced && !strings.ContainsFunc(text, isControl) // One character is a fair thing to try.
	default:
		return true
	}
}

// formOf returns the form that most of some examples have. Only an example with a bracket or a brace counts as JSON, since a bare
// number is valid JSON by accident.
func formOf(examples []string) form {
	share := func(holds func(string) bool) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(examples), func(text string) bool { return !holds(text) }))) / float64(len(examples))
	}
	switch {
	case len(examples) == 0:
		return balancedForm
	case share(func(text string) bool { return strings.ContainsAny(text, "[{") && jsonForm.holds(text) }) > 0.5:
		return jsonForm
	case share(balancedForm.holds) > 0.75:
		return balancedForm
	}
	return anyForm
}

// withFewerParts returns smaller variants of a text: its compact form if it is JSON and, for each of its parts, the text without
// the part, the text with 1 in its place, the part alone, and the part alone in the text's outer brackets.
func withFewerParts(text string) (texts []string) {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) == nil {
		texts = append(texts, compact.String())
	}
	parts, _ := partsOf(text)
	for _, part := range parts {
		before, after := text[:part.from], text[part.to:]
		without := strings.TrimSuffix(before, ",") + after
		if after[0] == ',' {
			without = before + after[1:]
		}
		alone, whole := strings.TrimSpace(text[part.from:part.to]), strings.TrimSpace(text)
		texts = append(texts, without, before+"1"+after, alone)
		if strings.ContainsAny(whole[:1], "[{") {
			texts = append(texts, whole[:1]+alone+whole[len(whole)-1:])
		}
	}
	return texts
}

// varyPart changes one part of a text as a whole. It reports false if there is none.
func (g *generator) varyPart(text string) (string, bool) {
	parts, _ := partsOf(text)
	if len(parts) == 0 {
		return text, false
	}
	at := pick(g, parts)
	part := text[at.from:at.to]
	other := g.text()
	if others, _ := partsOf(other); len(others) > 0 {
		from := pick(g, others)
		other = other[from.from:from.to]
	}
	atom := g.jsonAtom()
	changed := pick(g, []string{atom, atom, other, part + "," + part, part + "," + other, atom + "," + part, "[" + part + "]", " " + part + " "})
	if g.oneIn(6) {
		return pick(g, withFewerParts(text)), true
	}
	return text[:at.from] + changed + text[at.to:], true
}

func (g *generator) jsonAtom() string {
	return pick(g, []string{"null", "true", "false", "0", "-1", "1.5", "1e3", `""`, `"a"`, `"a\n"`, "[]", "{}", `"` + g.word() + `"`})
}

// atom matches a word or a number.
var atom = regexp.MustCompile(`\pL+|\d+`)

// swapAtom puts another word or number in place of one in a text. It prefers those that the code near the mutant spells out.
func (g *generator) swapAtom(text string) string {
	places := atom.FindAllStringIndex(text, -1)
	if len(places) == 0 {
		return g.text()
	}
	at := pick(g, places)
	others := atom.FindAllString(g.word(), -1)
	if g.oneIn(4) {
		others = atom.FindAllString(g.text(), -1)
	}
	if old := text[at[0]:at[1]]; unicode.IsDigit(rune(old[0])) && !g.oneIn(3) {
		// In a format of fixed width, one digit may have a meaning of its own.
		digit := g.IntN(len(old))
		others = []string{g.varyNumber(parseNumber(old)).Text('f', 0), old[:digit] + strconv.Itoa(g.IntN(10)) + old[digit+1:]}
	}
	if len(others) == 0 {
		return text
	}
	return text[:at[0]] + pick(g, others) + text[at[1]:]
}

// swapConstant replaces one constant of the code near the mutant, where a text has it, by another. The constants of a function are
// often alternatives, such as the operators of a query. If the text has none, it swaps a word or a number.
func (g *generator) swapConstant(text string) string {
	old, ok := pickWhere(g, g.near.texts, func(constant string) bool { return constant != "" && strings.Contains(text, constant) })
	if !ok {
		return g.swapAtom(text)
	}
	pieces := strings.Split(text, old)
	at := 1 + g.IntN(len(pieces)-1)
	return strings.Join(pieces[:at], old) + pick(g, g.near.texts) + strings.Join(pieces[at:], old)
}

// splice joins the start of one text to the end of another, at a separator that both have.
func (g *generator) splice(first, second string) string {
	for _, i := range g.Perm(len(first)) {
		if c := rune(first[i]); c < utf8.RuneSelf && !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			if j := pick(g, []func(string, byte) int{strings.IndexByte, strings.LastIndexByte})(second, first[i]); j >= 0 {
				return first[:i] + second[j:]
			}
		}
	}
	return second
}
