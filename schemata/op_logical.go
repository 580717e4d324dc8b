package schemata

import (
	"go/ast"
	"go/token"
)

// logicalOperator swaps && and ||:
//
//	ready && valid  =>  ready || valid  // the patch
//
// Its schema is that of [site.logicalForm].
func logicalOperator() operator {
	return operator{
		OperatorInfo{Name: "logical", Summary: "swap && and ||", Before: "ready && valid", After: "ready || valid"},
		func(s site) {
			e, ok := s.node().(*ast.BinaryExpr)
			if !ok || !isLogical(e.Op) {
				return
			}
			c := s.swapOperator(token.LAND + token.LOR - e.Op)
			c.differsWhen = "just one of " + s.brief(e.X) + " and " + s.brief(e.Y) + " true"
			c.form = s.logicalForm
			s.addToExpr(c)
		},
	}
}

// logicalForm negates both operands and the result for the mutant. By De Morgan's law, !(!a && !b) is a || b:
//
//	a && f()  =>  ((s.Flip(a) && ((f()) != s.Is())) != s.Is())
//
// A helper that took both operands would lose the short circuit, and p != nil && *p would panic. If the right
// operand has no effects, Left and Right do the negating, and let a probe see whether the result would differ:
//
//	a && b  =>  ((s.Left(a, false, b) && s.Right(b, false)) != s.Is())
func (s site) logicalForm(w schemaWriter) bool {
	e := s.node().(*ast.BinaryExpr)
	if !s.isPlainBool(e) {
		return false
	}
	w.wrap(e, operatorLayer, "((", ") != "+w.site()+".Is())")
	if s.hasEffect(e.Y) {
		w.wrap(e.X, operandLayer, w.site()+".Flip(", ")")
		w.wrap(e.Y, operandLayer, "((", ") != "+w.site()+".Is())")
		return true
	}
	stop := e.Op == token.LOR
	right := s.liveBool(!stop)
	if s.isInert(e.Y) {
		right = s.source(e.Y)
	}
	w.wrap(e.X, operandLayer, w.site()+".Left(", ", "+s.liveBool(stop)+", "+right+")")
	w.wrap(e.Y, operandLayer, w.site()+".Right(", ", "+s.liveBool(stop)+")")
	return true
}
