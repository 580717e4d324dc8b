package schemata

import (
	"go/ast"
	"go/token"
)

// bitwiseOperator swaps a bitwise operator or a shift for its counterpart:
//
//	flags & mask  =>  flags | mask               // the patch
//	flags & mask  =>  live.And(&s, flags, mask)  // the schema
func bitwiseOperator() operator {
	return operator{
		OperatorInfo{Name: "bitwise", Summary: "swap & and |, << and >>; ^ and &^ become &", Before: "flags & mask", After: "flags | mask"},
		func(n node) {
			if e, ok := n.ast().(*ast.BinaryExpr); ok {
				if to, ok := n.bitwiseSwap(e.Op, e.Y); ok {
					c := n.swapOperator(to)
					c.form = n.binaryForm
					n.addToExpr(c)
				}
			}
		},
	}
}

// bitwiseSwap returns the counterpart of a bitwise operator, unless that would change nothing.
func (p *Package) bitwiseSwap(op token.Token, y ast.Expr) (token.Token, bool) {
	switch op {
	case token.AND:
		return token.OR, true
	case token.OR:
		return token.AND, p.info.Types[y].IsValue() // In a constraint, | is a union of types.
	case token.XOR, token.AND_NOT:
		return token.AND, true
	case token.SHL:
		return token.SHR, !p.equals(y, 0)
	case token.SHR:
		return token.SHL, !p.equals(y, 0)
	}
	return token.ILLEGAL, false
}
