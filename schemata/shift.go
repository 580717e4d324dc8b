package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
)

func isShift(op token.Token) bool { return op == token.SHL || op == token.SHR }

// typeShiftCounts corrects the recorded type of each shift count that is untyped but not constant, as in x << (1<<n - 1).
// The compiler computes such a count as a uint. Package types leaves it untyped, so a schema would compute it as an int.
func (p *Package) typeShiftCounts(file *ast.File) {
	for n := range ast.Preorder(file) {
		var count ast.Expr
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if isShift(n.Op) {
				count = n.Y
			}
		case *ast.AssignStmt:
			if isShift(n.Tok - assignOffset) {
				count = n.Rhs[0]
			}
		}
		if count != nil && !p.isConstant(count) {
			p.makeUnsigned(count)
		}
	}
}

// makeUnsigned records the type uint for an untyped expression, and for the operands that take their type from it.
func (p *Package) makeUnsigned(e ast.Expr) {
	tv := p.info.Types[e]
	if !isBasic(tv.Type, types.IsUntyped) {
		return
	}
	tv.Type = types.Typ[types.Uint]
	p.info.Types[e] = tv
	if p.isConstant(e) {
		return
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		p.makeUnsigned(e.X)
	case *ast.UnaryExpr:
		p.makeUnsigned(e.X)
	case *ast.BinaryExpr:
		p.makeUnsigned(e.X)
		if !isShift(e.Op) {
			p.makeUnsigned(e.Y)
		}
	}
}
