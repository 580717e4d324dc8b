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
		func(n node) {
			stmt, ok := n.ast().(*ast.BranchStmt)
			if !ok || stmt.Tok != token.BREAK && stmt.Tok != token.CONTINUE {
				return
			}
			loop, ok := n.branchTarget(n.cursor, token.CONTINUE, stmt.Label)
			if !ok {
				return
			}
			exited, _ := n.branchTarget(n.cursor, token.BREAK, stmt.Label)
			if outer := withLabels(exited); exited != loop && outer.Parent().Parent() == loop && isLast(outer) {
				return // Leaving a switch at the end of a loop's body is the same as continuing.
			}
			to := token.BREAK + token.CONTINUE - stmt.Tok // whichever of the two stmt is not
			if to == token.BREAK && n.mustTerminate(exited) {
				return
			}
			n.add(change{
				description: stmt.Tok.String() + " becomes " + to.String(),
				edits:       []edit{replace(tokenSpan(stmt.TokPos, stmt.Tok), to.String())},
			})
		},
	}
}
