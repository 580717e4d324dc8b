// Package terminal prepares text for printing. It adds colour where that is wanted, and escapes the control characters in text
// that gomut did not write, such as source code and the output of tests.
package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Interactive reports whether w is a terminal that understands escape sequences.
func Interactive(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd())) && enableEscapes(f)
}

// A Style colours text. The zero Style leaves it as it is.
type Style struct{ Color bool }

// StyleFor returns the style that suits w, obeying NO_COLOR.
func StyleFor(w io.Writer) Style {
	return Style{Color: os.Getenv("NO_COLOR") == "" && Interactive(w)}
}

// An Ink is a colour or other text attribute, written as the parameters of an ANSI escape sequence (SGR).
type Ink string

// These are the inks.
const (
	Bold    Ink = "1"
	Dim     Ink = "2"
	Red     Ink = "31"
	Green   Ink = "32"
	Yellow  Ink = "33"
	Cyan    Ink = "36"
	Alarm   Ink = "1;31"
	Inverse Ink = "7"
)

// Paint returns text in ink.
func (s Style) Paint(ink Ink, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[0m"
}
