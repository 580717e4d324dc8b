package lsp

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/selection"
	"github.com/gomut/gomut/internal/wire"
)

// positionAt converts a byte offset in a file to an editor's position. A byte order mark does not count, since editors hide it.
func positionAt(text []byte, offset int) protocol.Position {
	before := bytes.TrimPrefix(text[:offset], []byte("\ufeff"))
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(bytes.Count(before, []byte("\n"))), Character: uint32(source.UTF16Len(string(line)))}
}

func replacement(text []byte, start, end int, with string) protocol.TextEdit {
	return protocol.TextEdit{Range: protocol.Range{Start: positionAt(text, start), End: positionAt(text, end)}, NewText: with}
}

// changesOf returns the edits that turn a file's text from before into after. Before is nil if the file must be created.
func changesOf(document uri.URI, before, after []byte) (changes []protocol.DocumentChange) {
	if before == nil {
		changes = append(changes, &protocol.CreateFile{Kind: "create", URI: document})
	}
	edits := &protocol.TextDocumentEdit{}
	edits.TextDocument.URI = document
	for _, edit := range udiff.Lines(string(before), string(after)) {
		edits.Edits = append(edits.Edits, new(replacement(before, edit.Start, edit.End, edit.New)))
	}
	return append(changes, edits)
}

// ignoreComment returns the edit that puts a //gomut:ignore comment for some mutants at the end of a line. If the line already
// has such a comment, the IDs are added to it. Any other comment there is kept as the reason, after "--". It reports false if
// the line ends inside a string or a block comment.
func ignoreComment(text []byte, line int, ids []string) (edit protocol.TextEdit, ok bool) {
	const directive = "//gomut:ignore"
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = id[wire.PackageHashLen+1:]
	}
	comment := directive + " " + strings.Join(names, ",")

	file := token.NewFileSet().AddFile("", -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(file, text, nil, scanner.ScanComments)
	for pos, kind, literal := tokens.Scan(); kind != token.EOF; pos, kind, literal = tokens.Scan() {
		first, at := file.PositionFor(pos, false).Line, file.Offset(pos)
		switch {
		case first > line || kind == token.SEMICOLON:
		case first+strings.Count(literal, "\n") > line:
			return edit, false
		case first == line && strings.HasPrefix(literal, directive+" "):
			return replacement(text, at, at+len(directive)+1, comment+","), true
		case first == line && strings.HasPrefix(literal, "//"):
			return replacement(text, at, at+len("//"), comment+" --"), true
		}
	}
	end := len(text)
	if line < file.LineCount() {
		end = file.Offset(file.LineStart(line + 1))
	}
	end = len(bytes.TrimRight(text[:end], " \t\r\n"))
	return replacement(text, end, end, " "+comment), true
}

// functionAt returns the name and the lines of the function around a line, which counts from 1. It finds none in a test file.
func functionAt(path string, line int) (name string, place selection.Place, ok bool) {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
	if err != nil || strings.HasSuffix(path, "_test.go") {
		return "", place, false
	}
	for _, decl := range tree.Decls {
		place = selection.Place{File: path, First: positions.PositionFor(decl.Pos(), false).Line, Last: positions.PositionFor(decl.End(), false).Line}
		if fn, isFunction := decl.(*ast.FuncDecl); isFunction && place.First <= line && line <= place.Last {
			return outline.FunctionName(fn), place, true
		}
	}
	return "", place, false
}
