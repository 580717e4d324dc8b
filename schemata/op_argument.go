package schemata

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"
)

// argumentOperator passes another local variable of the same type:
//
//	move(from, to)  =>  move(to, to)                                        // the patch
//	move(from, to)  =>  if s.On() { move(to, to) } else { move(from, to) }  // the schema
func argumentOperator() operator {
	return operator{
		OperatorInfo{Name: "argument", Optional: true, Summary: "pass another variable of the same type", Before: "move(from, to)", After: "move(to, to)"},
		func(n node) {
			if n.cursor.ParentEdgeKind() == edge.CallExpr_Args && !n.isConversion(n.cursor.Parent().Node().(*ast.CallExpr)) {
				n.readAnotherVariable(nil)
			}
		},
	}
}
