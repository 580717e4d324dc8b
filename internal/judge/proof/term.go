package proof

import (
	"go/token"
	"go/types"
	"slices"
)

// A term stands for one value that the function computes. The value never changes, so whatever is learnt of it stays true. Terms
// are interned: two that are built from the same parts are the same pointer. A boolean term is also called a formula.
type term struct {
	parts
	class  class
	bounds interval // the values that it can have, as an integer
	// symbols are the terms within it that the solver treats as variables, because it does not know the meaning of their kind.
	symbols []*term
}

// parts is what identifies a term. The list of kinds says what x, y, n and id mean for each kind.
type parts struct {
	kind kind
	x, y *term
	n    int64
	id   any
	typ  types.Type
}

type kind int

// These are the kinds of term. The solver knows the meaning of the first group, and treats each term of the second as a symbol.
const (
	number      kind = iota // n; nil is the number 0
	offset                  // x + n, which does not overflow
	truth                   // n != 0
	negation                // !x
	conjunction             // x && y
	atMost                  // x <= y + n
	equals                  // x == y

	unknown    // a value of which nothing is known; id says where it comes from, and n tells several from there apart
	literal    // the string id
	zeroValue  // the zero value of a type whose class is other
	operation  // x op y, where the operator is n
	length     // len(x)
	field      // field n of the struct x
	updated    // the struct x with y in field n, whose type is id
	load       // the value in shared memory during the epoch n: of the variable id, the field id of x, or the element y of x
	wasRead    // the fact that the load x has been made
	allocation // a new pointer or interface that holds x
)

// terms makes and interns the terms of one function.
type terms struct{ interned map[parts]*term }

func (ts *terms) intern(p parts) *term {
	if t := ts.interned[p]; t != nil {
		return t
	}
	t := &term{parts: p, class: classOf(p.typ)}
	_, t.bounds = rangeOf(p.typ)
	switch p.kind {
	case number:
		t.bounds = interval{p.n, p.n}
	case length:
		t.bounds.lo = 0
	case allocation:
		t.bounds.lo = 1 // It is not nil, which is the number 0.
	case truth, negation, conjunction, atMost, equals:
		t.class = boolean
	case operation:
		t.bounds = boundsOfOperation(p, t.bounds)
	}
	if p.kind > equals {
		t.symbols = []*term{t}
	} else {
		t.symbols = symbolsOf(p.x, p.y)
	}
	ts.interned[p] = t
	return t
}

func symbolsOf(operands ...*term) (symbols []*term) {
	for _, t := range operands {
		if t == nil {
			continue
		}
		for _, s := range t.symbols {
			if !slices.Contains(symbols, s) {
				symbols = append(symbols, s)
			}
		}
	}
	return symbols
}

// boundsOfOperation narrows the bounds of a remainder and of a masked value.
func boundsOfOperation(p parts, ofType interval) interval {
	if classOf(p.typ) != integer || p.y.kind != number || p.y.n <= 0 {
		return ofType
	}
	switch op := token.Token(p.n); {
	case op == token.AND:
		return interval{0, p.y.n}
	case op == token.REM && p.x.bounds.lo >= 0:
		return interval{0, p.y.n - 1}
	case op == token.REM:
		return interval{1 - p.y.n, p.y.n - 1}
	}
	return ofType
}

func (ts *terms) number(n int64) *term { return ts.intern(parts{kind: number, n: n}) }

func (ts *terms) unknown(id any, n int, t types.Type) *term {
	return ts.intern(parts{kind: unknown, id: id, n: int64(n), typ: t})
}

func (ts *terms) literal(s string) *term {
	return ts.intern(parts{kind: literal, id: s, typ: types.Typ[types.String]})
}

func (ts *terms) truth(value bool) *term {
	if value {
		return ts.intern(parts{kind: truth, n: 1})
	}
	return ts.intern(parts{kind: truth})
}

func (ts *terms) zero(t types.Type) *term {
	switch classOf(t) {
	case boolean:
		return ts.truth(false)
	case text:
		return ts.literal("")
	case other:
		return ts.intern(parts{kind: zeroValue})
	}
	return ts.number(0)
}

func (ts *terms) not(x *term) *term {
	switch x.kind {
	case truth:
		return ts.truth(x.n == 0)
	case negation:
		return x.x
	}
	return ts.intern(parts{kind: negation, x: x})
}

// is returns the formula that x has a given value.
func (ts *terms) is(x *term, value bool) *term {
	if value {
		return x
	}
	return ts.not(x)
}

func (ts *terms) and(x, y *term) *term {
	if x == ts.truth(true) {
		return y
	}
	return ts.intern(parts{kind: conjunction, x: x, y: y})
}

func (ts *terms) or(x, y *term) *term { return ts.not(ts.and(ts.not(x), ts.not(y))) }

// atMost returns the formula x <= y + n, so x < y is atMost(x, y, -1). It serves for strings too, with an n of 0 or -1, because
// any finite set of strings can be numbered in order.
func (ts *terms) atMost(x, y *term, n int64) *term {
	return ts.intern(parts{kind: atMost, x: x, y: y, n: n})
}

// equal returns the formula that x and y are one value, which nothing can tell apart. It spells out what the solver would not
// know: that a string is empty just when its length is 0, and that a nil slice has the length 0.
func (ts *terms) equal(x, y *term) *term {
	empty := ts.literal("")
	if x == empty || x.kind == number {
		x, y = y, x
	}
	switch {
	case x == y:
		return ts.truth(true)
	case x.class == boolean:
		return ts.or(ts.and(x, y), ts.and(ts.not(x), ts.not(y)))
	case y == empty:
		return ts.equal(ts.length(x), ts.number(0))
	case x.class == text:
		return ts.or(ts.intern(parts{kind: equals, x: x, y: y}), ts.and(ts.equal(x, empty), ts.equal(y, empty)))
	case x.class == slice && y.kind == number:
		return ts.and(ts.intern(parts{kind: equals, x: x, y: y}), ts.equal(ts.length(x), y))
	}
	return ts.intern(parts{kind: equals, x: x, y: y})
}

// length returns the length of a string or a slice.
func (ts *terms) length(x *term) *term {
	switch x.kind {
	case literal:
		return ts.number(int64(len(x.id.(string))))
	case number:
		return ts.number(0)
	}
	return ts.intern(parts{kind: length, x: x, typ: types.Typ[types.Int]})
}

// field returns the field of the struct x that has the given index, and the type t.
func (ts *terms) field(x *term, index int, t types.Type) *term {
	switch {
	case x.kind == zeroValue:
		return ts.zero(t)
	case x.kind == updated && x.n == int64(index):
		return x.y
	case x.kind == updated:
		return ts.field(x.x, index, t)
	}
	return ts.intern(parts{kind: field, x: x, n: int64(index), typ: t})
}

// update returns the struct x with a new value in the field that has the given index, and the type t.
func (ts *terms) update(x *term, index int, t types.Type, value *term) *term {
	return ts.intern(parts{kind: updated, x: x, y: value, n: int64(index), id: t})
}
