package tables

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// This file finds the rows in a declaration, and the place for more.

// tablesIn returns the tables in one declaration.
func (f finder) tablesIn(in file, declaration ast.Node) (tables []*Table) {
	ast.Inspect(declaration, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			tables = append(tables, f.tablesOfStatements(in, node)...)
		case *ast.CompositeLit:
			if in.isListOfRows(node) {
				tables = append(tables, f.tablesOfElements(in, node)...)
				return false
			}
		}
		return true
	})
	return tables
}

func (f finder) tablesOfElements(in file, literal *ast.CompositeLit) []*Table {
	_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
	tables, lasts := f.group(in, literal.Elts)
	for i, t := range tables {
		t.End, t.StandsApart, t.label = in.endOfParagraph(literal, lasts[i]), isKeyed || in.hasComment(literal), f.labelOf(literal, t.Frame, t.rows[0])
	}
	return tables
}

func (f finder) tablesOfStatements(in file, block *ast.BlockStmt) []*Table {
	var calls []ast.Expr
	for _, statement := range block.List {
		if call, ok := statement.(*ast.ExprStmt); ok && in.startsLine(call.Pos()) && in.endsLine(call.End()) {
			calls = append(calls, call.X)
		}
	}
	tables, lasts := f.group(in, calls)
	for i, t := range tables {
		end := calls[lasts[i]].End()
		t.End, t.IsStatements = in.offset(end)+len(in.lineAfter(end)), true
	}
	// One or two such statements are more likely the check of some particular bug than a list to add to.
	const fewest = 3
	return slices.DeleteFunc(tables, func(t *Table) bool { return len(t.rows) < fewest })
}

// group makes a table of each kind of row, and returns the index of each one's last row too.
func (f finder) group(in file, rows []ast.Expr) (tables []*Table, lasts []int) {
	indexOf := map[string]int{}
	for i, row := range rows {
		cells, frame := f.split(in, row)
		if len(cells) == 0 || in.hasComment(row) {
			continue
		}
		key := keyOf(cells, frame)
		if _, isKnown := indexOf[key]; !isKnown {
			indexOf[key], tables, lasts = len(tables), append(tables, &Table{Path: in.path, label: -1}), append(lasts, 0)
		}
		t := tables[indexOf[key]]
		t.rows, t.Frame, t.Indent, lasts[indexOf[key]] = append(t.rows, cells), frame, string(in.lineBefore(row.Pos())), i
	}
	return tables, lasts
}

// keyOf returns a text that rows share if they differ only in their spacing and the values of their cells.
func keyOf(cells []cell, frame []string) string {
	var key strings.Builder
	for i, c := range cells {
		fmt.Fprintf(&key, "%s\x00%d", frame[i], c.kind)
	}
	return strings.Join(strings.Fields(key.String()+frame[len(cells)]), "")
}

// lineAfter returns the rest of a line, from a position up to and with its line break.
func (f file) lineAfter(at token.Pos) []byte {
	rest := f.text[f.offset(at):]
	if end := bytes.IndexByte(rest, '\n'); end >= 0 {
		return rest[:end+1]
	}
	return rest
}

func (f file) startsLine(at token.Pos) bool { return len(bytes.TrimSpace(f.lineBefore(at))) == 0 }

func (f file) endsLine(at token.Pos) bool { return len(bytes.TrimSpace(f.lineAfter(at))) == 0 }

// lineBefore returns the part of a line that precedes a position.
func (f file) lineBefore(at token.Pos) []byte {
	before := f.text[:f.offset(at)]
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// isListOfRows reports whether a literal is a slice or a map whose elements have lines of their own, so that one can be added
// without changing any line.
func (f file) isListOfRows(literal *ast.CompositeLit) bool {
	return len(literal.Elts) > 0 && f.startsLine(literal.Rbrace) && !slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		return !f.startsLine(element.Pos()) || isField(element)
	})
}

// isField reports whether an element has a key that could be a field's name, as in "want: 1".
func isField(element ast.Expr) bool {
	pair, ok := element.(*ast.KeyValueExpr)
	if ok {
		_, ok = pair.Key.(*ast.Ident)
	}
	return ok
}

func (f file) hasComment(in ast.Node) bool {
	next, _ := slices.BinarySearchFunc(f.Comments, in.Pos(), func(group *ast.CommentGroup, at token.Pos) int { return int(group.Pos() - at) })
	return next < len(f.Comments) && f.Comments[next].Pos() < in.End()
}

// endOfParagraph returns the offset of the first blank line between two elements after the one with the given index, or else that
// of the line which closes the literal.
func (f file) endOfParagraph(literal *ast.CompositeLit, index int) int {
	for i := index; i+1 < len(literal.Elts); i++ {
		at := f.offset(literal.Elts[i].End())
		gap := f.between(literal.Elts[i].End(), literal.Elts[i+1].Pos())
		if bytes.Contains(gap, []byte("/*")) {
			continue // A blank line may lie inside the comment.
		}
		for line := range bytes.Lines(gap) {
			if len(bytes.TrimSpace(line)) == 0 && bytes.HasSuffix(line, []byte("\n")) {
				return at
			}
			at += len(line)
		}
	}
	return f.offset(literal.Rbrace) - len(f.lineBefore(literal.Rbrace))
}
