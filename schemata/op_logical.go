package schemata

import (
	"go/ast"
	"go/token"
)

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
			c.form = s.weaveLogical
			s.addToExpr(c)
		},
	}
}

// weaveLogical uses De Morgan's law, which keeps the short circuit: a || b is !(!a && !b).
func (s site) weaveLogical(w weaver) bool {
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
	right := liveBool(!stop)
	if s.isInert(e.Y) {
		right = s.source(e.Y)
	}
	w.wrap(e.X, operandLayer, w.site()+".Left(", ", "+liveBool(stop)+", "+right+")")
	w.wrap(e.Y, operandLayer, w.site()+".Right(", ", "+liveBool(stop)+")")
	return true
}
