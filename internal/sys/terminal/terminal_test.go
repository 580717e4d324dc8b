package terminal

import (
	"os"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb é😀 \ufffd":    "a\tb é😀 \ufffd",
		"\x1b[2J\a":         `\x1b[2J\a`,
		"one\r\ntwo":        `one\r\ntwo`,
		"\u009b1m \x9b\x7f": `\u009b1m \x9b\x7f`,
		"\u202eevil\u2028":  `\u202eevil\u2028`,
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestBlockKeepsOnlyLineBreaks(t *testing.T) {
	if got, want := Block("a\r\n\nb\rc\n"), "a\n\nb\\rc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClipCountsCharacters(t *testing.T) {
	if got := Clip("äöü", 3) + Clip("äöüß", 3); got != "äöüäö…" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTerminalsGetColor(t *testing.T) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	if StyleFor(null).Color || StyleFor(&strings.Builder{}).Color {
		t.Error("colour for something that is no terminal")
	}
}
