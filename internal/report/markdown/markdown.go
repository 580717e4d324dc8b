// Package markdown keeps users' text from being read as markup.
package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/sys/terminal"
)

// Text returns text as one line that is no Markdown, HTML, link or mention.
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
			b.WriteString("&#8203;") // GitHub finds mentions after it has undone escapes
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

// backticks returns a run that text does not hold, so that text cannot close it.
func backticks(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
