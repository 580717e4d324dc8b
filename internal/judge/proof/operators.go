package proof

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (e *evaluation) unary(x *ast.UnaryExpr, t types.Type) *term {
	switch {
	case x.Op == token.NOT && classOf(t) == boolean:
		return e.not(e.value(x.X))
	case x.Op == token.SUB && classOf(t) == integer:
		return e.arithmetic(x, token.SUB, e.number(0), e.value(x.X), t)
	}
	return e.opaque(x, t)
}

func (e *evaluation) binary(x *ast.BinaryExpr, t types.Type) *term {
	switch op := e.operator(x, x.Op); {
	case (op == token.LAND || op == token.LOR) && classOf(t) == boolean:
		return e.logical(op, x.X, x.Y)
	// The comparisons share one precedence, and all the arithmetic operators have a higher one.
	case op.Precedence() == token.EQL.Precedence() && classOf(t) == boolean:
		return e.comparison(x, op)
	case op.Precedence() > token.EQL.Precedence():
		return e.arithmetic(x, op, e.value(x.X), e.value(x.Y), t)
	}
	return e.opaque(x, t)
}

// logical evaluates the right operand only under the condition that the left one does not decide.
func (e *evaluation) logical(op token.Token, x, y ast.Expr) *term {
	left := e.value(x)
	goesOn, known, guard := e.is(left, op == token.LAND), e.known, e.guard
	e.known, e.guard = known.with(goesOn), e.and(guard, goesOn)
	right := e.value(y)
	e.known, e.guard = known, guard
	if op == token.LAND {
		return e.and(left, right)
	}
	return e.or(left, right)
}

func (e *evaluation) comparison(c *ast.BinaryExpr, op token.Token) *term {
	left, right := e.info.TypeOf(c.X), e.info.TypeOf(c.Y)
	var x, y *term
	switch class := classOf(left); {
	case e.info.Types[c.Y].IsNil() && class != other:
		x, y = e.value(c.X), e.number(0)
	case e.info.Types[c.X].IsNil() && classOf(right) != other:
		x, y = e.value(c.Y), e.number(0)
	case class == classOf(right) && (class == boolean || class == integer || class == text):
		x, y = e.value(c.X), e.value(c.Y)
	default:
		// Floats have NaN, which is not even equal to itself, and a comparison of interfaces may panic.
		return e.opaque(c, types.Typ[types.Bool])
	}
	switch op {
	case token.EQL:
		return e.equal(x, y)
	case token.NEQ:
		return e.not(e.equal(x, y))
	case token.LSS:
		return e.atMost(x, y, -1)
	case token.LEQ:
		return e.atMost(x, y, 0)
	case token.GTR:
		return e.atMost(y, x, -1)
	}
	return e.atMost(y, x, 0)
}

// arithmetic returns the term for x op y, where n is the operation's node. Adding or subtracting a constant gives an offset,
// which the solver understands, but only where it is known not to overflow.
func (e *evaluation) arithmetic(n ast.Node, op token.Token, x, y *term, t types.Type) *term {
	result := parts{kind: operation, x: x, y: y, n: int64(op), typ: t}
	if classOf(t) != integer {
		// The compiler may fuse and round float operations differently in each place, so the node is part of the term's identity.
		// Joining strings allocates, which is an effect.
		result.id = n
		if !allAre(t, types.IsFloat|types.IsComplex) {
			e.addEffect(e.intern(result))
		}
		return e.intern(result)
	}
	switch {
	case op == token.QUO || op == token.REM:
		e.require(n, e.not(e.equal(y, e.number(0))))
	case op == token.SHL || op == token.SHR:
		e.require(n, e.atMost(e.number(0), y, 0))
	case op == token.ADD && y.kind == number && e.canAdd(x, y.n, t):
		return e.intern(parts{kind: offset, x: x, n: y.n, typ: t})
	case op == token.SUB && y.kind == number && e.canAdd(x, -y.n, t):
		return e.intern(parts{kind: offset, x: x, n: -y.n, typ: t})
	}
	return e.intern(result)
}

// canAdd reports whether x + n is known not to overflow.
func (e *evaluation) canAdd(x *term, n int64, t types.Type) bool {
	limits, _ := rangeOf(t)
	if n < 0 {
		return e.known.imply(e.atMost(e.number(limits.lo), x, n))
	}
	return e.known.imply(e.atMost(x, e.number(limits.hi), -n))
}
