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
		func(s site) {
			e, ok := s.node().(*ast.UnaryExpr)
			if !ok || e.Op != token.NOT && e.Op != token.SUB && e.Op != token.XOR {
				return
			}
			drop := replace(tokenSpan(e.OpPos, e.Op), "")
			if s.followsKeyword(e) || e.X.Pos() == drop.end && !isPrimary(e.X) {
				drop.text = " " // The neighbours must not join into one token.
			}
			c := change{description: s.brief(e) + " becomes " + s.brief(e.X), edits: []edit{drop}, form: s.flipForm}
			if e.Op != token.NOT {
				c.form = s.undoForm
			}
			if e.Op == token.SUB && !s.isConstant(e) {
				c.differsWhen = s.brief(e.X) + " != 0"
			}
			s.addToExpr(c)
		},
	}
}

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
func (s site) undoForm(w schemaWriter) bool {
	e := s.node().(*ast.UnaryExpr)
	helper := "Neg"
	if e.Op == token.XOR {
		helper = "Not"
	}
	helper, ok := s.instantiate(helper, e)
	if !ok || !s.canHoist() {
		return false
	}
	w.wrap(e, operatorLayer, w.call(helper), ")")
	return true
}
