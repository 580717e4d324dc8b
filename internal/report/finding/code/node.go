package code

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/sys/terminal"
)

// A Node is a node of the syntax tree that can also find its parents and its package's types. Nodes are comparable. The zero Node
// stands for none: its Syntax is nil, and its Parent is the zero Node.
type Node struct {
	pkg    *pkg
	cursor inspector.Cursor
}

// Valid reports whether n stands for any syntax.
func (n Node) Valid() bool { return n.pkg != nil }

// Syntax returns the node itself.
func (n Node) Syntax() ast.Node {
	if !n.Valid() {
		return nil
	}
	return n.cursor.Node()
}

// Parent returns the node around n, passing over parentheses.
func (n Node) Parent() Node {
	if !n.Valid() || Is[*ast.File](n) {
		return Node{}
	}
	parent := Node{n.pkg, n.cursor.Parent()}
	if Is[*ast.ParenExpr](parent) {
		return parent.Parent()
	}
	return parent
}

// At returns the node for syntax that lies within n, without the parentheses around it. For nil it returns the zero Node.
func (n Node) At(syntax ast.Node) Node {
	if syntax == nil {
		return Node{}
	}
	if e, ok := syntax.(ast.Expr); ok {
		syntax = ast.Unparen(e)
	}
	cursor, ok := n.cursor.FindNode(syntax)
	if !ok {
		return Node{}
	}
	return Node{n.pkg, cursor}
}

// Outward yields n and then each node around it.
func (n Node) Outward() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at := n; at.Valid() && yield(at); {
			at = at.Parent()
		}
	}
}

// Within yields n and all nodes within it, in the order of the source.
func (n Node) Within() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for cursor := range n.cursor.Preorder() {
			if !yield(Node{n.pkg, cursor}) {
				return
			}
		}
	}
}

// Is reports whether n's syntax is a T.
func Is[T ast.Node](n Node) bool {
	_, ok := n.Syntax().(T)
	return ok
}

// Enclosing returns the innermost T that is n or lies around it.
func Enclosing[T ast.Node](n Node) (node Node, syntax T) {
	for outer := range n.Outward() {
		if found, ok := outer.Syntax().(T); ok {
			return outer, found
		}
	}
	return Node{}, syntax
}

// Contains reports whether inner is n or lies within it.
func (n Node) Contains(inner Node) bool {
	return n.Valid() && n.pkg == inner.pkg && n.cursor.Contains(inner.cursor)
}

// Compare orders two nodes of a file by where they start.
func (n Node) Compare(other Node) int { return cmp.Compare(n.pos(), other.pos()) }

// Offsets returns the bytes of its file that n covers.
func (n Node) Offsets() (start, end int) {
	file := n.pkg.fset.File(n.Syntax().Pos())
	return file.Offset(n.Syntax().Pos()), file.Offset(n.Syntax().End())
}

// Source returns n's text as it is written.
func (n Node) Source() string {
	start, end := n.Offsets()
	return string(n.pkg.sources[n.pkg.fset.File(n.Syntax().Pos())][start:end])
}

// Quoted returns n's text as it stands in a sentence.
func (n Node) Quoted() string { return Quote(n.Source()) }

// quotedInFull is [Node.Quoted] for what a test has to copy: it neither shortens a string nor changes its spaces.
func (n Node) quotedInFull() string {
	if literal, ok := n.Syntax().(*ast.BasicLit); ok && literal.Kind == token.STRING && n.Constant().Kind() == constant.String {
		return "`" + strings.ReplaceAll(strconv.Quote(constant.StringVal(n.Constant())), "`", `\x60`) + "`"
	}
	return n.Quoted()
}

// Quote returns code as it stands in a sentence: on one line, cut short, and between backquotes.
func Quote(code string) string {
	const longest = 80
	code = strings.ReplaceAll(strings.Join(strings.Fields(code), " "), "`", `"`)
	return "`" + terminal.Clip(code, longest) + "`"
}

// Name returns the identifier that n is or ends in, or else "".
func (n Node) Name() string {
	switch syntax := n.Syntax().(type) {
	case *ast.Ident:
		return syntax.Name
	case *ast.SelectorExpr:
		return syntax.Sel.Name
	}
	return ""
}

// Callee returns the function that n calls as it is written, such as "time.Sleep", or "" if n is no call.
func (n Node) Callee() string {
	if call, ok := n.Syntax().(*ast.CallExpr); ok {
		return types.ExprString(call.Fun)
	}
	return ""
}

// Constant returns n's value, or nil if n is not constant. It is also nil if the value depends on an import, since those are not
// read.
func (n Node) Constant() constant.Value {
	switch e := n.Syntax().(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case ast.Expr:
		return n.pkg.info.Types[e].Value
	}
	return nil
}

// IsZero reports whether n spells out a zero value.
func (n Node) IsZero() bool {
	return slices.Contains([]string{"nil", "false", "0", "0.0", `""`}, n.Source()) || strings.HasPrefix(n.Source(), "[]") && strings.HasSuffix(n.Source(), "(nil)")
}

// IsOdd reports whether n is an integer constant with its lowest bit set.
func (n Node) IsOdd() bool {
	value := n.Constant()
	return value != nil && value.Kind() == constant.Int && constant.Sign(constant.BinaryOp(value, token.AND, constant.MakeInt64(1))) != 0
}

// IsImported reports whether n is a name from another package, such as os.Getwd.
func (n Node) IsImported() bool {
	selector, ok := n.Syntax().(*ast.SelectorExpr)
	if !ok {
		return false
	}
	_, isPackage := n.At(selector.X).object().(*types.PkgName)
	return isPackage
}

// Comments returns the text of the comments within n.
func (n Node) Comments() string {
	_, file := Enclosing[*ast.File](n)
	var text strings.Builder
	for _, group := range file.Comments {
		if n.Syntax().Pos() <= group.Pos() && group.End() <= n.Syntax().End() {
			text.WriteString(group.Text())
		}
	}
	return text.String()
}

func (n Node) object() types.Object {
	if id, ok := n.Syntax().(*ast.Ident); ok {
		return n.pkg.info.ObjectOf(id)
	}
	return nil
}

func (n Node) isInteger() bool {
	if n.Callee() == "len" || n.Callee() == "cap" {
		return true
	}
	t := n.pkg.info.TypeOf(n.Syntax().(ast.Expr))
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

// Operands returns the two sides of a binary expression and its operator, which is token.ILLEGAL for any other node.
func (n Node) Operands() (x Node, op token.Token, y Node) {
	e, ok := n.Syntax().(*ast.BinaryExpr)
	if !ok {
		return Node{}, token.ILLEGAL, Node{}
	}
	return n.At(e.X), e.Op, n.At(e.Y)
}

func (n Node) pos() token.Pos {
	if !n.Valid() {
		return token.NoPos
	}
	return n.Syntax().Pos()
}
