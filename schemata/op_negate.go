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
// With a NaN, both a < b and a >= b are false, so one is not the negation of the other. For floats, the operators <, <=, >
// and >= therefore run a patched copy.
func negateOperator() operator {
	swaps := map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL,
		token.LSS: token.GEQ, token.GEQ: token.LSS,
		token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	return operator{
		OperatorInfo{Name: "negate", Summary: "swap == and !=, < and >=, > and <=", Before: "a == b", After: "a != b"},
		func(n node) {
			e, ok := n.ast().(*ast.BinaryExpr)
			if !ok || swaps[e.Op] == token.ILLEGAL {
				return
			}
			c := n.swapOperator(swaps[e.Op])
			if e.Op == token.EQL || e.Op == token.NEQ || !mayBeBasic(n.typeOf(e.X), types.IsFloat) {
				c.form = n.flipForm
			}
			n.addToExpr(c)
		},
	}
}
