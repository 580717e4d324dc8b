package schemata

import (
	"go/ast"
	"go/token"
)

// operandOperator drops one side of && or ||, by forcing it to the value that leaves the result to the other side:
//
//	ready && valid  =>  ready && (true || (valid))                // the patch, shown as "ready"
//	ready && valid  =>  ready && (s.Try() || s.Saw(valid, true))  // the schema
func operandOperator() operator {
	return operator{
		OperatorInfo{Name: "operand", Summary: "drop one side of && or ||", Before: "ready && valid", After: "ready"},
		func(s site) {
			parent, ok := s.cursor.Parent().Node().(*ast.BinaryExpr)
			if !ok || !isLogical(parent.Op) || s.isConstant(parent) {
				return
			}
			// In a chain, each link is dropped by itself.
			if chain, ok := ast.Unparen(s.node().(ast.Expr)).(*ast.BinaryExpr); ok && chain.Op == parent.Op {
				return
			}
			neutral := parent.Op == token.LAND
			if s.isConstant(s.node().(ast.Expr)) {
				return
			}
			c := s.force(neutral)
			c.description = s.brief(s.node()) + " is dropped"
			c.plain = &edit{span: span{parent.X.End(), parent.End()}}
			if s.node() == parent.X {
				c.plain = &edit{span: span{parent.Pos(), parent.Y.Pos()}}
			}
			s.add(c)
		},
	}
}
