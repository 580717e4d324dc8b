package code

// This file puts constraints into words.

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

// Differs returns a clause which says that the expression n does not have the value, which is given as source text.
func (n Node) Differs(value string) string {
	if origin, _ := n.Origin(); value == "nil" && n.isError() && origin.Callee() != "" {
		return origin.Quoted() + " fails"
	}
	return n.subjectText() + " is not " + Quote(value)
}

// truthText says that a boolean expression other than a comparison has the branch's value. For the ok of a type assertion, a map
// index or a receive, it says what that ok means.
func (b Branch) truthText() string {
	origin, index := b.At.Origin()
	switch syntax := origin.Syntax().(type) {
	case *ast.TypeAssertExpr:
		if index == 1 {
			return origin.At(syntax.X).subjectText() + choose(b.Holds, " is of type ", " is not of type ") + origin.At(syntax.Type).Quoted()
		}
	case *ast.IndexExpr:
		if index == 1 {
			return origin.At(syntax.X).Quoted() + choose(b.Holds, " has the key ", " lacks the key ") + origin.At(syntax.Index).Quoted()
		}
	case *ast.UnaryExpr:
		if index == 1 && syntax.Op == token.ARROW {
			return origin.At(syntax.X).Quoted() + choose(b.Holds, " delivers a value", " is closed")
		}
	case *ast.CallExpr:
		return origin.Quoted() + choose(b.Holds, " returns true", " returns false")
	}
	if _, op, _ := b.At.Operands(); op == token.LAND || op == token.LOR {
		// [Branch.Constraints] splits a true && and a false ||. So this is a false && or a true ||, for which one side is enough.
		return "(" + strings.Join(b.alternatives(op), " or ") + ")"
	}
	return b.At.Quoted() + choose(b.Holds, " is true", " is false")
}

// alternatives returns a clause for each operand of a chain of op, such as a || b || c.
func (b Branch) alternatives(op token.Token) []string {
	if x, own, y := b.At.Operands(); own == op {
		return append(Branch{x, b.Holds}.alternatives(op), Branch{y, b.Holds}.alternatives(op)...)
	}
	if constraints := b.Constraints(); len(constraints) == 1 {
		return []string{constraints[0].Text}
	}
	return []string{b.At.Quoted() + choose(b.Holds, " is true", " is false")}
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
