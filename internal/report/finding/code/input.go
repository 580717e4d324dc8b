package code

// This file puts claims into words.

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// comparisonText says that x and y are in one of the allowed orders.
func comparisonText(x Node, allowed orders, y Node) string {
	origin, _ := x.Origin()
	isSame := allowed&equal != 0
	switch {
	case y.Name() == "nil" && x.isError() && origin.Callee() != "":
		return origin.Quoted() + choose(isSame, " succeeds", " fails")
	case y.Name() == "nil":
		return x.subjectText() + choose(isSame, " is nil", " is not nil")
	case y.Source() == `""` && (allowed == equal || !isSame):
		return x.subjectText() + choose(isSame, " is empty", " is not empty")
	case y.Source() == "0" && x.Callee() == "len" && allowed&(equal|greater) != equal|greater && allowed != less:
		if args := x.Syntax().(*ast.CallExpr).Args; len(args) == 1 {
			return x.At(args[0]).subjectText() + choose(isSame, " is empty", " is not empty")
		}
	}
	return Quote(x.operandSource() + " " + comparisons()[allowed].String() + " " + y.operandSource())
}

// operandSource returns n's text with the parentheses that it is written in.
func (n Node) operandSource() string {
	if outer := (Node{n.pkg, n.cursor.Parent()}); Is[*ast.ParenExpr](outer) {
		return outer.Source()
	}
	return n.Source()
}

// subjectText names a value. The name of a local variable means little to a reader, so it comes with the call that defines it.
func (n Node) subjectText() string {
	if origin, _ := n.Origin(); n.IsLocal() && origin.Callee() != "" && origin.Callee() != "append" {
		return n.Quoted() + " (from " + origin.Quoted() + ")"
	}
	return n.Quoted()
}

// Differs says that the expression n has another value than the one that is spelled out.
func (n Node) Differs(value string) string {
	if origin, _ := n.Origin(); value == "nil" && n.isError() && origin.Callee() != "" {
		return origin.Quoted() + " fails"
	}
	return n.subjectText() + " is not " + Quote(value)
}

// truthText says that a boolean expression other than a comparison has the way's value.
func (w Way) truthText() string {
	origin, index := w.At.Origin()
	switch syntax := origin.Syntax().(type) {
	case *ast.TypeAssertExpr:
		if index == 1 {
			return origin.At(syntax.X).subjectText() + choose(w.Holds, " is of type ", " is not of type ") + origin.At(syntax.Type).Quoted()
		}
	case *ast.IndexExpr:
		if index == 1 {
			return origin.At(syntax.X).Quoted() + choose(w.Holds, " has the key ", " lacks the key ") + origin.At(syntax.Index).Quoted()
		}
	case *ast.UnaryExpr:
		if index == 1 && syntax.Op == token.ARROW {
			return origin.At(syntax.X).Quoted() + choose(w.Holds, " delivers a value", " is closed")
		}
	case *ast.CallExpr:
		return origin.Quoted() + choose(w.Holds, " returns true", " returns false")
	}
	if _, op, _ := w.At.Operands(); op == token.LAND || op == token.LOR {
		// Claims has taken apart what must all be true, so one of the two sides is enough here.
		return "(" + strings.Join(w.alternatives(op), " or ") + ")"
	}
	return w.At.Quoted() + choose(w.Holds, " is true", " is false")
}

// alternatives words each link of a chain of op.
func (w Way) alternatives(op token.Token) []string {
	if x, own, y := w.At.Operands(); own == op {
		return append(Way{x, w.Holds}.alternatives(op), Way{y, w.Holds}.alternatives(op)...)
	}
	if claims := w.Claims(); len(claims) == 1 {
		return []string{claims[0].Text}
	}
	return []string{w.At.Quoted() + choose(w.Holds, " is true", " is false")}
}

// entryText says that the clause n is chosen, or that the range loop n is entered.
func (n Node) entryText() string {
	switch syntax := n.Syntax().(type) {
	case *ast.RangeStmt:
		return n.At(syntax.X).Quoted() + " is not empty"
	case *ast.CommClause:
		if syntax.Comm == nil {
			return "no channel of the `select` is ready"
		}
		return n.At(syntax.Comm).Quoted() + " is ready first"
	case *ast.CaseClause:
		return n.Parent().Parent().clauseText(syntax)
	}
	return ""
}

// clauseText says that the switch statement n chooses the clause.
func (n Node) clauseText(clause *ast.CaseClause) string {
	var subject Node
	relation := ""
	switch syntax := n.Syntax().(type) {
	case *ast.SwitchStmt:
		if syntax.Tag != nil {
			subject = n.At(syntax.Tag)
		}
	case *ast.TypeSwitchStmt:
		for part := range n.At(syntax.Assign).Within() {
			if assertion, ok := part.Syntax().(*ast.TypeAssertExpr); ok && assertion.Type == nil {
				subject, relation = part.At(assertion.X), "of type "
			}
		}
	}
	var choices []string
	for cursor := range n.At(clause).Parent().cursor.Children() {
		// A default clause is described by the choices of all the others.
		if other := cursor.Node().(*ast.CaseClause); other == clause || clause.List == nil {
			for _, e := range other.List {
				choices = append(choices, n.At(e).Quoted())
			}
		}
	}
	if slices.Equal(choices, []string{"`nil`"}) {
		relation = ""
	}
	const mostListed = 4
	switch {
	case !subject.Valid() && clause.List == nil:
		return "no case of the `switch` holds"
	case !subject.Valid():
		return strings.Join(choices, " or ") + " is true"
	case clause.List != nil:
		return subject.subjectText() + " is " + relation + strings.Join(choices, " or ")
	case len(choices) == 0 || len(choices) > mostListed:
		return subject.subjectText() + " matches no case of the `switch`"
	}
	return subject.subjectText() + " is not " + relation + strings.Join(choices, " or ")
}

func choose(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}
