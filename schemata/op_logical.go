package schemata

import (
	"go/ast"
	"go/token"
)

// logicalOperator swaps && and ||:
//
//	ready && valid  =>  ready || valid  // the patch
//
// Its schema is that of [node.logicalForm].
func logicalOperator() operator {
	return operator{
		OperatorInfo{Name: "logical", Summary: "swap && and ||", Before: "ready && valid", After: "ready || valid"},
		func(n node) {
			e, ok := n.ast().(*ast.BinaryExpr)
			if !ok || !isLogical(e.Op) {
				return
			}
			c := n.swapOperator(token.LAND + token.LOR - e.Op)
			c.differsWhen = "just one of " + n.brief(e.X) + " and " + n.brief(e.Y) + " true"
			c.form = n.logicalForm
			n.addToExpr(c)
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
func (n node) logicalForm(w schemaWriter) bool {
	e := n.ast().(*ast.BinaryExpr)
	if !n.hasTypeBool(e) {
		return false
	}
	w.wrap(e, operatorLayer, "((", ") != "+w.site()+".Is())")
	if n.hasEffect(e.Y) {
		w.wrap(e.X, operandLayer, w.site()+".Flip(", ")")
		w.wrap(e.Y, operandLayer, "((", ") != "+w.site()+".Is())")
		return true
	}
	// live.Site.Left explains stop and right.
	stop := e.Op == token.LOR
	right := n.liveBool(!stop)
	if n.isInert(e.Y) {
		right = n.source(e.Y)
	}
	w.wrap(e.X, operandLayer, w.site()+".Left(", ", "+n.liveBool(stop)+", "+right+")")
	w.wrap(e.Y, operandLayer, w.site()+".Right(", ", "+n.liveBool(stop)+")")
	return true
}
