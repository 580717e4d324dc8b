package schemata

import (
	"go/ast"
	"go/token"
)

// assignOffset is the distance from each binary operator to its compound assignment.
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
		func(s site) {
			stmt, ok := s.node().(*ast.AssignStmt)
			if !ok || stmt.Tok == token.ASSIGN || stmt.Tok == token.DEFINE {
				return
			}
			op, x, y := stmt.Tok-assignOffset, stmt.Lhs[0], stmt.Rhs[0]
			to, ok := s.arithmeticSwap(op, x, y)
			if !ok {
				to, ok = s.bitwiseSwap(op, y)
			}
			if !ok {
				return
			}
			c := change{
				description: stmt.Tok.String() + " becomes " + (to + assignOffset).String(),
				edits:       []edit{replace(tokenSpan(stmt.TokPos, stmt.Tok), (to + assignOffset).String())},
			}
			if op == token.ADD || op == token.SUB {
				if !s.isConstant(y) {
					c.differsWhen = s.brief(y) + " != 0"
				}
				c.form = func(w schemaWriter) bool {
					helper, ok := s.instantiate("Neg", y)
					if ok {
						w.wrap(y, operandLayer, w.call(helper), ")")
					}
					return ok
				}
			}
			s.add(c)
		},
	}
}
