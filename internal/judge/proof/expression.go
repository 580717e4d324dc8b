package proof

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (e *evaluation) isMutated(n ast.Node) bool { return e.mutation != nil && e.mutation.node == n }

// operator returns the operator of n, which is op unless the mutation swaps it.
func (e *evaluation) operator(n ast.Node, op token.Token) token.Token {
	if e.isMutated(n) && e.mutation.operator != token.ILLEGAL {
		return e.mutation.operator
	}
	return op
}

// valueAs evaluates x for an assignment to the type to. An implicit conversion gives a new term, since it can change what is
// known: a nil pointer that becomes an interface is not a nil interface.
func (e *evaluation) valueAs(x ast.Expr, to types.Type) *term {
	from := e.info.TypeOf(x)
	switch {
	case e.isMutated(x) && e.mutation.assigned != nil:
		return e.mutation.assigned
	case to == nil || from == nil:
		return e.opaque(x, nil)
	case e.info.Types[x].IsNil():
		return e.zero(to)
	case types.Identical(from, to):
		return e.value(x)
	}
	// The result depends on the operand's value, so a mutant of that value gives another term and another effect.
	converted := parts{kind: unknown, x: e.value(x), id: x, n: -1, typ: to}
	if types.IsInterface(to) && !isTypeParameter(to) && !types.IsInterface(from) {
		converted.kind = allocation
	}
	e.addEffect(e.intern(converted))
	return e.intern(converted)
}

// value evaluates an expression to a term, and notes its effects.
func (e *evaluation) value(x ast.Expr) *term {
	t := e.info.TypeOf(x)
	if e.isMutated(x) && e.mutation.value != nil {
		return e.mutation.value(e)
	}
	if value := e.info.Types[x].Value; value != nil {
		// The type checker's value is that of the original, so it is of no use if the mutation lies within the constant
		// expression.
		if m := e.mutation; m != nil && x.Pos() <= m.node.Pos() && m.node.End() <= x.End() {
			return e.opaque(x, t)
		}
		if e.isPortable(x) {
			return e.constant(value, t)
		}
		return e.unknown(types.ExprString(x)+" = "+value.ExactString(), 0, t)
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return e.value(x.X)
	case *ast.Ident:
		return e.name(x, t)
	case *ast.UnaryExpr:
		return e.unary(x, t)
	case *ast.BinaryExpr:
		return e.binary(x, t)
	case *ast.SelectorExpr:
		return e.selection(x, t)
	case *ast.IndexExpr:
		return e.element(x, t)
	case *ast.CallExpr:
		return e.call(x, t)
	case *ast.CompositeLit:
		return e.structLiteral(x, t)
	}
	return e.opaque(x, t)
}

func (e *evaluation) name(id *ast.Ident, t types.Type) *term {
	switch v := e.variable(id); {
	case e.owners[v]:
		return e.intern(parts{kind: allocation, x: e.valueOf(&e.state, v), id: v, typ: t})
	case e.private[v]:
		return e.valueOf(&e.state, v)
	case v != nil:
		return e.load(id, parts{id: v, typ: t})
	}
	return e.opaque(id, t)
}

// load reads a place in shared memory. Go does not say whether a read comes before or after the calls in its statement, so a read
// in a step that calls anything gives an unknown value.
func (e *evaluation) load(x ast.Expr, place parts) *term {
	if e.step.calls {
		return e.opaque(x, place.typ)
	}
	place.kind, place.n = load, int64(e.epoch)
	value := e.intern(place)
	// Only the first read of a place in an epoch is an effect. A second one cannot add a data race.
	if read := e.intern(parts{kind: wasRead, x: value}); x != e.holder && !e.known.has(read) {
		e.effects = append(e.effects, effect{value, e.guard, true})
		e.known = e.known.with(read)
	}
	return value
}

// require notes that the evaluation panics unless a formula holds, and so that it holds from here on.
func (e *evaluation) require(x ast.Node, formula *term) {
	if !e.known.imply(formula) {
		e.addEffect(e.intern(parts{kind: unknown, id: x, x: formula}))
		e.known = e.known.with(formula)
	}
}

// structOf evaluates x, which is a struct or an owner. For an owner, it returns the struct that the owner points to.
func (e *evaluation) structOf(x ast.Expr) *term {
	if v := e.variable(x); e.owners[v] {
		return e.valueOf(&e.state, v)
	}
	return e.value(x)
}

func (e *evaluation) selection(x *ast.SelectorExpr, t types.Type) *term {
	if !e.isOwnField(x) {
		return e.opaque(x, t)
	}
	index, holder := e.info.Selections[x].Index()[0], e.info.TypeOf(x.X)
	switch {
	case e.owners[e.variable(x.X)] && !e.step.calls, e.privateRoot(x) != nil && !is[*ast.ReturnStmt](e.step.node):
		return e.field(e.structOf(x.X), index, t)
	case is[*types.Struct](holder.Underlying()):
		// To read one field of a shared struct is not to read the others, which another goroutine may be writing.
		if e.privateRoot(x) == nil {
			outer := e.holder
			e.holder = ast.Unparen(x.X)
			whole := e.value(x.X)
			e.holder = outer
			return e.load(x, parts{x: whole, id: index, typ: t})
		}
		return e.field(e.value(x.X), index, t)
	case is[*types.Pointer](holder.Underlying()) && !e.owners[e.variable(x.X)]:
		pointer := e.value(x.X)
		e.require(x, e.not(e.equal(pointer, e.number(0))))
		return e.load(x, parts{x: pointer, id: index, typ: t})
	}
	return e.opaque(x, t)
}

func (e *evaluation) element(x *ast.IndexExpr, t types.Type) *term {
	if class := classOf(e.info.TypeOf(x.X)); class != slice && class != text || classOf(e.info.TypeOf(x.Index)) != integer {
		return e.opaque(x, t)
	}
	list, index := e.value(x.X), e.value(x.Index)
	e.require(x, e.and(e.atMost(e.number(0), index, 0), e.atMost(index, e.length(list), -1)))
	return e.load(x, parts{x: list, y: index, typ: t})
}

// call evaluates the few calls whose results the proofs know: len, conversions of nil and between integers, and writes that never
// fail.
func (e *evaluation) call(x *ast.CallExpr, t types.Type) *term {
	if e.neverFails(x) && classOf(t) == nilable {
		e.opaque(x, t)
		return e.number(0)
	}
	if len(x.Args) != 1 {
		return e.opaque(x, t)
	}
	from := e.info.TypeOf(x.Args[0])
	switch class := classOf(from); {
	case e.builtin(x) == "len" && (class == slice || class == text):
		return e.length(e.value(x.Args[0]))
	case e.builtin(x) == "len" && is[*types.Map](from.Underlying()):
		size := e.load(x, parts{x: e.value(x.Args[0]), id: "len", typ: t})
		e.known = e.known.with(e.atMost(e.number(0), size, 0))
		return size
	case e.info.Types[x.Fun].IsType() && e.info.Types[x.Args[0]].IsNil():
		return e.zero(t)
	case e.info.Types[x.Fun].IsType() && class == integer && classOf(t) == integer:
		operand := e.value(x.Args[0])
		_, before := rangeOf(from)
		if after, _ := rangeOf(t); after.contains(before) {
			return operand
		}
		return e.intern(parts{kind: unknown, id: "conversion", x: operand, typ: t})
	}
	return e.opaque(x, t)
}

func (e *evaluation) structLiteral(x *ast.CompositeLit, t types.Type) *term {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return e.opaque(x, t)
	}
	value := e.zero(t)
	for index, element := range x.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element, index = pair.Value, 0
			for fields.Field(index).Name() != pair.Key.(*ast.Ident).Name {
				index++
			}
		}
		fieldType := fields.Field(index).Type()
		value = e.update(value, index, fieldType, e.valueAs(element, fieldType))
	}
	return value
}
