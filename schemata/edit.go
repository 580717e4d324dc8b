package schemata

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// An edit puts text in place of a range of the file.
type edit struct {
	span
	text string
}

func replace(n ast.Node, text string) edit   { return edit{span{n.Pos(), n.End()}, text} }
func insert(pos token.Pos, text string) edit { return edit{span{pos, pos}, text} }

func surround(n ast.Node, before, after string) []edit {
	return []edit{insert(n.Pos(), before), insert(n.End(), after)}
}

// splice returns the part of text that the node within covers, with the edits applied. The function offset converts a
// position to an index into text.
func splice(text []byte, offset func(token.Pos) int, within ast.Node, edits []edit) string {
	var out strings.Builder
	at := offset(within.Pos())
	for _, e := range inOrder(edits) {
		out.Write(text[at:offset(e.start)])
		out.WriteString(e.text)
		at = offset(e.end)
	}
	out.Write(text[at:offset(within.End())])
	return out.String()
}

func inOrder(edits []edit) []edit {
	if len(edits) == 1 {
		return edits
	}
	return slices.SortedStableFunc(slices.Values(edits), func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
}

// extent returns the range from the first edit to the last.
func extent(edits []edit) span {
	all := edits[0].span
	for _, e := range edits {
		all = span{min(all.start, e.start), max(all.end, e.end)}
	}
	return all
}

// edited returns the source of n with the edits applied.
func (f *file) edited(n ast.Node, edits []edit) string { return splice(f.text, f.offset, n, edits) }

// merge returns one edit with the effect of several.
func (f *file) merge(edits []edit) edit {
	all := extent(edits)
	return edit{all, f.edited(all, edits)}
}

// swapToken replaces an operator. It adds a space where the new operator could join the next token: a+-b must not become
// a--b.
func (f *file) swapToken(pos token.Pos, from, to token.Token) edit {
	old := tokenSpan(pos, from)
	text := to.String()
	if next := f.offset(old.end); next < len(f.text) && strings.IndexByte("+-*&^<", f.text[next]) >= 0 {
		text += " "
	}
	return replace(old, text)
}

// followsKeyword reports whether n touches the word before it, as in return(x), so that new text needs a space.
func (f *file) followsKeyword(n ast.Node) bool {
	before := f.text[f.offset(n.Pos())-1]
	return before >= 'a' && before <= 'z'
}

// swapOperator changes the operator of the node, a binary expression. Where the new operator binds more or less
// tightly, it adds parentheses, so that the operands and the parent stay what they were:
//
//	a && b && c  =>  (a || b) && c
func (n node) swapOperator(to token.Token) change {
	e := n.ast().(*ast.BinaryExpr)
	swap := n.swapToken(e.OpPos, e.Op, to)
	c := change{description: e.Op.String() + " becomes " + to.String(), edits: []edit{swap}}
	if x, ok := e.X.(*ast.BinaryExpr); ok && x.Op.Precedence() < to.Precedence() {
		c.edits = append(c.edits, surround(x, "(", ")")...)
	}
	if y, ok := e.Y.(*ast.BinaryExpr); ok && y.Op.Precedence() <= to.Precedence() {
		c.edits = append(c.edits, surround(y, "(", ")")...)
	}
	if parent, ok := n.cursor.Parent().Node().(*ast.BinaryExpr); ok {
		if outer := parent.Op.Precedence(); outer > to.Precedence() || outer == to.Precedence() && parent.Y == e {
			c.edits = append(c.edits, surround(e, "(", ")")...)
		}
	}
	return c
}

// brief returns the source of n for a description: on one line, and short.
func (f *file) brief(n ast.Node) string {
	const limit = 60
	end := min(f.offset(n.End()), f.offset(n.Pos())+8*limit) // A large node is not copied whole only to be cut short.
	text, _, cut := strings.Cut(string(f.text[f.offset(n.Pos()):end]), "\n")
	if f.fromCgo {
		text = undoCgo(text)
	}
	if runes := []rune(text); len(runes) > limit {
		text, cut = string(runes[:limit]), true
	}
	if cut {
		return strings.TrimSpace(text) + " …"
	}
	return text
}
