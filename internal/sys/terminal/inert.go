package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns text as one line that is safe to print: it cannot move the cursor or otherwise control a terminal. Control
// characters other than tab, Unicode characters that reorder text, and bytes that are not UTF-8 are spelled as Go escapes.
func Line(text string) string {
	if !strings.ContainsFunc(text, suspect) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, text[0])
		case suspect(r):
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func suspect(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '\t' && unicode.IsControl(r)
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Lines splits text at its line ends and passes each part through Line.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, Line(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")))
	}
	return lines
}

// Block is like Line, but keeps the line breaks within the text.
func Block(text string) string { return strings.Join(Lines(text), "\n") }

// Clip shortens text to at most limit characters, the last of them an ellipsis.
func Clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}
