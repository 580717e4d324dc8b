package schemata

import "go/ast"

func deferOperator() operator {
	return operator{
		OperatorInfo{Name: "defer", Summary: "delete a defer", Before: "defer f.Close()", After: "(nothing)"},
		func(s site) {
			if stmt, ok := s.node().(*ast.DeferStmt); ok {
				s.add(s.skip(stmt, s.brief(stmt)+" is deleted"))
			}
		},
	}
}
