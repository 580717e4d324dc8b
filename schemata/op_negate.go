package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
)

// negateOperator turns a comparison into its opposite:
//
//	a == b  =>  a != b          // the patch
//	a == b  =>  s.Flip(a == b)  // the schema
//
// With a NaN, both a < b and a >= b are false, so flipping is wrong for the order of floats. Those run a patched copy.
func negateOperator() operator {
	swaps := map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL,
		token.LSS: token.GEQ, token.GEQ: token.LSS,
		token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	return operator{
		OperatorInfo{Name: "negate", Summary: "swap == and !=, < and >=, > and <=", Before: "a == b", After: "a != b"},
		func(s site) {
			e, ok := s.node().(*ast.BinaryExpr)
			if !ok || swaps[e.Op] == token.ILLEGAL {
				return
			}
			c := s.swapOperator(swaps[e.Op])
			if e.Op == token.EQL || e.Op == token.NEQ || !mayBeBasic(s.typeOf(e.X), types.IsFloat) {
				c.form = s.flipForm
			}
			s.addToExpr(c)
		},
	}
}
