package schemata

import "go/ast"

// deferOperator deletes a defer statement:
//
//	defer f.Close()  =>  if false { defer f.Close() }    // the patch
//	defer f.Close()  =>  if !s.On() { defer f.Close() }  // the schema
func deferOperator() operator {
	return operator{
		OperatorInfo{Name: "defer", Summary: "delete a defer", Before: "defer f.Close()", After: "(nothing)"},
		func(n node) {
			if stmt, ok := n.ast().(*ast.DeferStmt); ok {
				n.add(n.skip(stmt, n.brief(stmt)+" is deleted"))
			}
		},
	}
}
