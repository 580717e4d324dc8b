package lsp

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func TestIgnoreComment(t *testing.T) {
	for line, want := range map[string]string{
		"x := 1":                             "x := 1 //gomut:ignore bbbbbbbbbbb",
		"x := \"😀//\" \r":                    "x := \"😀//\" //gomut:ignore bbbbbbbbbbb \r",
		"x := 1 // the least":                "x := 1 //gomut:ignore bbbbbbbbbbb -- the least",
		"x := 1 //gomut:ignore literal -- a": "x := 1 //gomut:ignore bbbbbbbbbbb,literal -- a",
		"x := `one\ntwo`":                    "",
		"x := 1 /* one\ntwo */":              "",
	} {
		got := ""
		if edit, ok := ignoreComment([]byte("\ufeffpackage p\n"+line+"\ny := 2 // other\n"), 2, []string{"aaaaaaaa-bbbbbbbbbbb"}); ok && edit.Range.Start.Line == 1 {
			units := utf16.Encode([]rune(line))
			got = strings.Join([]string{string(utf16.Decode(units[:edit.Range.Start.Character])), string(utf16.Decode(units[edit.Range.End.Character:]))}, edit.NewText)
		}
		if got != want {
			t.Errorf("%q becomes %q, want %q", line, got, want)
		}
	}
}
