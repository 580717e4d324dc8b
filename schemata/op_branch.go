package schemata

import (
	"go/ast"
	"go/token"
)

func branchOperator() operator {
	return operator{
		OperatorInfo{Name: "branch", Summary: "swap break and continue", Before: "continue", After: "break"},
		func(s site) {
			stmt, ok := s.node().(*ast.BranchStmt)
			if !ok || stmt.Tok != token.BREAK && stmt.Tok != token.CONTINUE {
				return
			}
			loop, ok := s.branchTarget(s.cursor, token.CONTINUE, stmt.Label)
			if !ok {
				return
			}
			left, _ := s.branchTarget(s.cursor, token.BREAK, stmt.Label)
			if outer := withLabels(left); left != loop && outer.Parent().Parent() == loop && isLast(outer) {
				return // leaving a switch at the end of a loop's body is continuing
			}
			to := token.BREAK + token.CONTINUE - stmt.Tok
			if to == token.BREAK && s.mustTerminate(left) {
				return
			}
			s.add(change{
				description: stmt.Tok.String() + " becomes " + to.String(),
				edits:       []edit{replace(tokenSpan(stmt.TokPos, stmt.Tok), to.String())},
			})
		},
	}
}
