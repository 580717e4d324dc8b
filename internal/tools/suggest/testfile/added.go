package testfile

import (
	"cmp"
	"go/scanner"
	"go/token"
	"iter"
	"strings"
)

// HasRows reports whether a file's text has each of the rows in the Code of a [Test]. The rows may belong to several tables, so
// they need not be together. Only their tokens count, since gofmt aligns a row with its neighbours.
func HasRows(text []byte, rows string) bool {
	var file, row strings.Builder
	for _, word := range tokensOf(text) {
		file.WriteString(word)
	}
	depth := 0
	for kind, word := range tokensOf([]byte(rows)) {
		row.WriteString(word)
		switch kind {
		case token.LBRACE, token.LPAREN, token.LBRACK:
			depth++
		case token.RBRACE, token.RPAREN, token.RBRACK:
			depth--
		default:
		}
		if depth == 0 && (kind == token.COMMA || kind == token.SEMICOLON) {
			if !strings.Contains(file.String(), row.String()) {
				return false
			}
			row.Reset()
		}
	}
	return true
}

// tokensOf iterates over the tokens of some Go code. The text of each begins with a zero byte, which no token holds.
func tokensOf(code []byte) iter.Seq2[token.Token, string] {
	return func(yield func(token.Token, string) bool) {
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
		for {
			if _, kind, literal := s.Scan(); kind == token.EOF || !yield(kind, "\x00"+cmp.Or(literal, kind.String())) {
				return
			}
		}
	}
}
