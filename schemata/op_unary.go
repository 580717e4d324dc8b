package schemata

import (
	"go/ast"
	"go/token"
)

// unaryOperator drops a !, - or ^:
//
//	!done  =>  done           // the patch
//	!done  =>  s.Flip(!done)  // the schema
func unaryOperator() operator {
	return operator{
		OperatorInfo{Name: "unary", Summary: "drop !, - or ^", Before: "!done", After: "done"},
		func(n node) {
			e, ok := n.ast().(*ast.UnaryExpr)
			if !ok || e.Op != token.NOT && e.Op != token.SUB && e.Op != token.XOR {
				return
			}
			drop := replace(tokenSpan(e.OpPos, e.Op), "")
			if n.followsKeyword(e) || e.X.Pos() == drop.end && !isPrimary(e.X) {
				drop.text = " " // The neighbours must not join into one token.
			}
			c := change{description: n.brief(e) + " becomes " + n.brief(e.X), edits: []edit{drop}, form: n.flipForm}
			if e.Op != token.NOT {
				c.form = n.undoForm
			}
			if e.Op == token.SUB && !n.isConstant(e) {
				c.differsWhen = n.brief(e.X) + " != 0"
			}
			n.addToExpr(c)
		},
	}
}

// isPrimary reports whether e, the operand of a unary operator, does not itself start with an operator.
func isPrimary(e ast.Expr) bool {
	switch e.(type) {
	case *ast.UnaryExpr, *ast.StarExpr:
		return false
	}
	return true
}

// undoForm applies - or ^ a second time for the mutant, which undoes it:
//
//	-n  =>  live.Neg(&s, -n)
func (n node) undoForm(w schemaWriter) bool {
	e := n.ast().(*ast.UnaryExpr)
	helper := "Neg"
	if e.Op == token.XOR {
		helper = "Not"
	}
	helper, ok := n.instantiate(helper, e)
	if !ok || !n.canHoist() {
		return false
	}
	w.wrap(e, operatorLayer, w.call(helper), ")")
	return true
}
