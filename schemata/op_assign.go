package schemata

import (
	"go/ast"
	"go/token"
)

// assignOffset converts between the token of a binary operator and that of its compound assignment, which package token
// lists in the same order: token.MUL + assignOffset is token.MUL_ASSIGN.
const assignOffset = token.ADD_ASSIGN - token.ADD

// assignOperator swaps the operator of a compound assignment:
//
//	total += n  =>  total -= n                // the patch
//	total += n  =>  total += live.Neg(&s, n)  // the schema
//
// Writing total = live.Add(&s, total, n) would evaluate the left side twice, and that may be a[next()]. Only
// addition and subtraction can be swapped by changing the right side; the other operators run a patched copy.
func assignOperator() operator {
	return operator{
		OperatorInfo{Name: "assign", Summary: "swap += and -=, *= and /=, and the other compound assignments", Before: "total += n", After: "total -= n"},
		func(n node) {
			stmt, ok := n.ast().(*ast.AssignStmt)
			if !ok || stmt.Tok == token.ASSIGN || stmt.Tok == token.DEFINE {
				return
			}
			op, x, y := stmt.Tok-assignOffset, stmt.Lhs[0], stmt.Rhs[0]
			to, ok := n.arithmeticSwap(op, x, y)
			if !ok {
				to, ok = n.bitwiseSwap(op, y)
			}
			if !ok {
				return
			}
			c := change{
				description: stmt.Tok.String() + " becomes " + (to + assignOffset).String(),
				edits:       []edit{replace(tokenSpan(stmt.TokPos, stmt.Tok), (to + assignOffset).String())},
			}
			if op == token.ADD || op == token.SUB {
				if !n.isConstant(y) {
					c.differsWhen = n.brief(y) + " != 0"
				}
				c.form = func(w schemaWriter) bool {
					helper, ok := n.instantiate("Neg", y)
					if ok {
						w.wrap(y, operandLayer, w.call(helper), ")")
					}
					return ok
				}
			}
			n.add(c)
		},
	}
}
