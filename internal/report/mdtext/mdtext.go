// Package mdtext escapes text from the user's code and tests, so that it is not read as markup when it is put into Markdown. It
// writes no report: the format "markdown" is written by package [github.com/gomut/gomut/internal/report/github].
package mdtext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/sys/terminal"
)

// Text returns text as one line, escaped so that no part of it is read as Markdown, HTML, a link or a mention.
func Text(text string) string {
	var b strings.Builder
	text = strings.Join(terminal.Lines(text), " ")
	for i, r := range text {
		startsBlock := i == 0 && strings.ContainsRune("-+", r)
		startsLink := r == ':' && strings.HasPrefix(text[i:], "://") || r == '.' && strings.HasSuffix(text[:i], "www")
		if startsBlock || startsLink || r == '_' && !joinsWord(text[:i], text[i+1:]) || strings.ContainsRune("\\`*[]<>&|~$#", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		if r == '@' || r == '#' {
			b.WriteString("&#8203;") // GitHub finds @name and #123 even if escaped, but not across this zero-width space.
		}
	}
	return b.String()
}

// joinsWord reports whether an underscore between two texts is inside a word, where it is no markup.
func joinsWord(before, after string) bool {
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	return unicode.In(left, unicode.Letter, unicode.Digit) && unicode.In(right, unicode.Letter, unicode.Digit)
}

// Code returns text as a code span.
func Code(text string) string {
	text = terminal.Line(text)
	if ticks := backticks(text, 1); len(ticks) > 1 {
		return ticks + " " + text + " " + ticks
	}
	return "`" + text + "`"
}

// Block returns the lines of a fenced code block.
func Block(language, text string) []string {
	fence := backticks(text, 3)
	return append(append([]string{fence + language}, terminal.Lines(text)...), fence)
}

// backticks returns a run of backticks, no shorter than least, that text does not hold. So text cannot close its span or block.
func backticks(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
