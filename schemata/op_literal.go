package schemata

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"
)

// nonEmptyString is what an empty string becomes.
const nonEmptyString = `"gomut"`

// literalOperator gives a literal another value:
//
//	retries := 3  =>  retries := 4                         // the patch
//	retries := 3  =>  retries := live.Pick[int](&s, 3, 4)  // the schema
//
// The schema names the type, because a literal takes it from its context and the result of a call does not.
func literalOperator() operator {
	return operator{
		OperatorInfo{Name: "literal", Summary: `swap true and false, "s" and ""; n becomes n+1`, Before: "retries := 3", After: "retries := 4"},
		func(n node) {
			if c, ok := n.otherLiteral(); ok {
				n.addToExpr(c)
			}
		},
	}
}

func (p *Package) isLiteral(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		return (e.Name == "true" || e.Name == "false") && p.info.Uses[e] == types.Universe.Lookup(e.Name)
	}
	return false
}

// otherLiteral returns the change that gives the node another value, if it is a literal.
func (n node) otherLiteral() (change, bool) {
	var text, suffix string
	switch lit := n.ast().(type) {
	case *ast.Ident:
		if !n.isLiteral(lit) {
			return change{}, false
		}
		text = n.boolText(lit.Name == "false", lit.Pos())
	case *ast.BasicLit:
		text = nextLiteral(lit)
		if lines := strings.Count(lit.Value, "\n"); lines > 0 { // The line breaks stay, so that later lines keep their numbers.
			text, suffix = `""`, " +"+strings.Repeat("\n", lines)+`""`
		}
	default:
		return change{}, false
	}
	c := change{description: n.brief(n.ast()) + " becomes " + text, edits: []edit{replace(n.ast(), text)}}
	if n.followsKeyword(n.ast()) {
		c.edits[0].text = " " + text
	}
	if suffix != "" {
		c.minimal, c.edits = &c.edits[0], []edit{replace(n.ast(), "("+text+suffix+")")}
	}
	// The parent's tokens go into the ID too. Otherwise all the zeros of a function would be told apart only by rank (see
	// id.go), and adding one would change the IDs of those after it. Parents that are lists or whole control statements are
	// left out.
	switch parent := n.cursor.Parent().Node(); parent.(type) {
	case *ast.CompositeLit, *ast.CaseClause, *ast.ForStmt, *ast.IfStmt, *ast.SwitchStmt, *ast.RangeStmt:
	default:
		c.identity = []ast.Node{n.ast(), parent}
	}
	return c, true
}

// nextLiteral returns the text that replaces a literal. A number or a character grows by one, and as far as possible keeps
// its style, such as hexadecimal. A string becomes empty, unless it is empty already.
func nextLiteral(lit *ast.BasicLit) string {
	value := constant.MakeFromLiteral(lit.Value, lit.Kind, 0)
	if lit.Kind == token.STRING {
		if constant.StringVal(value) == "" {
			return nonEmptyString
		}
		return `""`
	}
	next := constant.BinaryOp(value, token.ADD, constant.MakeInt64(1))
	switch lit.Kind {
	case token.INT:
		format := map[string]string{"0x": "%#x", "0b": "%#b", "0o": "%O"}[strings.ToLower(lit.Value[:min(2, len(lit.Value))])]
		if format == "" && len(lit.Value) > 1 && lit.Value[0] == '0' {
			format = "%#o"
		}
		if format != "" {
			return fmt.Sprintf(format, constant.Val(next))
		}
		return next.ExactString()
	case token.CHAR:
		if r, _ := constant.Int64Val(next); r <= unicode.MaxASCII {
			return strconv.QuoteRune(rune(r))
		}
	case token.FLOAT:
		f, _ := constant.Float64Val(next)
		text := strconv.FormatFloat(f, 'f', -1, 64)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		if exact := constant.MakeFromLiteral(text, token.FLOAT, 0); exact.Kind() != constant.Unknown && constant.Compare(exact, token.EQL, next) && len(text) < 20 {
			return text
		}
	}
	return "(" + lit.Value + " + 1)"
}
