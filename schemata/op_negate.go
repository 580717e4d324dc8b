package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
)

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
			// With a NaN, both < and >= are false.
			if e.Op == token.EQL || e.Op == token.NEQ || !mayBeBasic(s.typeOf(e.X), types.IsFloat) {
				c.form = s.weaveFlip
			}
			s.addToExpr(c)
		},
	}
}
