package textfile

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Stray returns a clearer error for a syntax error at a character that is not ASCII, such as a word processor's quotation mark.
// Parsers name only the first byte of such a character. If the character at that position is ASCII, Stray returns nil. Line and
// column count from 1.
func Stray(text []byte, line, column int) error {
	lines := bytes.Split(text, []byte("\n"))
	if line > len(lines) || column > len(lines[line-1]) {
		return nil
	}
	if r, _ := utf8.DecodeRune(lines[line-1][column-1:]); r > unicode.MaxASCII {
		return fmt.Errorf("the format does not allow %#U here; retype it as a plain space, quote or letter", r)
	}
	return nil
}
