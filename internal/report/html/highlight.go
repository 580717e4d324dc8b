package html

import (
	"go/scanner"
	"go/token"

	"github.com/gomut/gomut/internal/report/source"
)

// A class is an index into TOKEN_CLASSES in source.js.
type class int

const (
	unstyled class = iota
	keyword
	quoted
	constant
	comment
	function
)

// highlight splits src into runs of one class. It returns a flat list with the length of each run, in UTF-16 units, and its
// class. It uses Go's own scanner, which is exact. A highlighting library would load its table of languages every time gomut
// starts.
func highlight(src []byte) []int {
	var runs []int
	start, current := 0, unstyled
	begin := func(offset int, c class) {
		if c != current {
			runs = append(runs, source.UTF16Len(string(src[start:offset])), int(current))
			start, current = offset, c
		}
	}

	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, scanner.ScanComments)
	for pos, tok, text := s.Scan(); tok != token.EOF; {
		nextPos, nextTok, nextText := s.Scan()
		if tok != token.SEMICOLON || text != "\n" { // An implied semicolon is skipped, because it may lie inside a comment.
			begin(file.Offset(pos), classify(tok, text, nextTok))
		}
		pos, tok, text = nextPos, nextTok, nextText
	}
	return append(runs, source.UTF16Len(string(src[start:])), int(current))
}

func classify(tok token.Token, text string, next token.Token) class {
	switch {
	case tok.IsKeyword():
		return keyword
	case tok == token.COMMENT:
		return comment
	case tok == token.STRING, tok == token.CHAR:
		return quoted
	case tok == token.IDENT && next == token.LPAREN:
		return function
	case tok == token.INT, tok == token.FLOAT, tok == token.IMAG, text == "nil", text == "true", text == "false", text == "iota":
		return constant
	}
	return unstyled
}
