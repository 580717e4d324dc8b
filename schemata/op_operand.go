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
		func(n node) {
			parent, ok := n.cursor.Parent().Node().(*ast.BinaryExpr)
			if !ok || !isLogical(parent.Op) || n.isConstant(parent) {
				return
			}
			// In a && b && c, each of the three is dropped by itself, so a && b as a whole is not.
			if chain, ok := ast.Unparen(n.ast().(ast.Expr)).(*ast.BinaryExpr); ok && chain.Op == parent.Op {
				return
			}
			neutral := parent.Op == token.LAND
			if n.isConstant(n.ast().(ast.Expr)) {
				return
			}
			c := n.force(neutral)
			c.description = n.brief(n.ast()) + " is dropped"
			c.minimal = &edit{span: span{parent.X.End(), parent.End()}}
			if n.ast() == parent.X {
				c.minimal = &edit{span: span{parent.Pos(), parent.Y.Pos()}}
			}
			n.add(c)
		},
	}
}
