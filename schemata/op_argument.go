package schemata

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"
)

func argumentOperator() operator {
	return operator{
		OperatorInfo{Name: "argument", Optional: true, Summary: "pass another variable of the same type", Before: "move(from, to)", After: "move(to, to)"},
		func(s site) {
			if s.cursor.ParentEdgeKind() == edge.CallExpr_Args && !s.isConversion(s.cursor.Parent().Node().(*ast.CallExpr)) {
				s.readAnotherVariable(nil)
			}
		},
	}
}
