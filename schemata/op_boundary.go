package schemata

import (
	"go/ast"
	"go/token"
)

// boundaryOperator moves the boundary of a comparison, so that only equal operands give another result:
//
//	age >= 18  =>  age > 18               // the patch
//	age >= 18  =>  live.Geq(&s, age, 18)  // the schema
func boundaryOperator() operator {
	swaps := map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}
	return operator{
		OperatorInfo{Name: "boundary", Summary: "swap < and <=, > and >=", Before: "age >= 18", After: "age > 18"},
		func(n node) {
			e, ok := n.ast().(*ast.BinaryExpr)
			if !ok || swaps[e.Op] == token.ILLEGAL {
				return
			}
			c := n.swapOperator(swaps[e.Op])
			c.differsWhen = n.brief(e.X) + " == " + n.brief(e.Y)
			c.form = func(w schemaWriter) bool { return n.hasTypeBool(e) && n.binaryForm(w) }
			n.addToExpr(c)
		},
	}
}
