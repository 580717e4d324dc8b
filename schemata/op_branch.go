package schemata

import (
	"go/ast"
	"go/token"
)

// branchOperator swaps break and continue:
//
//	continue  =>  break                                  // the patch
//	continue  =>  if s.On() { break } else { continue }  // the schema
//
// It declines a break that would let control reach the end of a function with results, which does not compile.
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
				return // Leaving a switch at the end of a loop's body is the same as continuing.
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
