package schemata

import "go/ast"

// deferOperator deletes a defer statement:
//
//	defer f.Close()  =>  if false { defer f.Close() }    // the patch
//	defer f.Close()  =>  if !s.On() { defer f.Close() }  // the schema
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
