package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
)

// arithmeticOperator swaps an arithmetic operator for its counterpart:
//
//	price + tax  =>  price - tax               // the patch
//	price + tax  =>  live.Add(&s, price, tax)  // the schema
func arithmeticOperator() operator {
	return operator{
		OperatorInfo{Name: "arithmetic", Summary: "swap + and -, * and /; % becomes *", Before: "price + tax", After: "price - tax"},
		func(n node) {
			e, ok := n.ast().(*ast.BinaryExpr)
			if !ok {
				return
			}
			to, ok := n.arithmeticSwap(e.Op, e.X, e.Y)
			if !ok {
				return
			}
			c := n.swapOperator(to)
			// Swapping + and - makes a difference unless the right operand is zero.
			if to.Precedence() == token.ADD.Precedence() && !n.isConstant(e.Y) {
				c.differsWhen = n.brief(e.Y) + " != 0"
			}
			c.form = n.binaryForm
			n.addToExpr(c)
		},
	}
}

// arithmeticSwap returns the counterpart of an arithmetic operator, unless that would change nothing or not compile.
func (p *Package) arithmeticSwap(op token.Token, x, y ast.Expr) (token.Token, bool) {
	to, differs := token.ILLEGAL, false
	switch op {
	case token.ADD:
		to, differs = token.SUB, !p.equals(y, 0)
	case token.SUB:
		to, differs = token.ADD, !p.equals(y, 0)
	case token.MUL:
		to, differs = token.QUO, !p.equals(y, 0, 1, -1)
	case token.QUO:
		to, differs = token.MUL, !p.equals(y, 1, -1)
	case token.REM:
		to, differs = token.MUL, true
	}
	return to, differs && p.info.Types[y].IsValue() && isBasic(p.typeOf(x), types.IsNumeric)
}
