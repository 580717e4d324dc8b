package proof

import (
	"go/token"
	"go/types"
)

// same reports whether two terms of one type are the same value, given the known facts.
func (ts *terms) same(known *facts, x, y *term) bool {
	if x == y {
		return true
	}
	x, y = ts.simplify(known, x), ts.simplify(known, y)
	switch {
	case x.kind == updated || y.kind == updated:
		return ts.sameFields(known, x, y, x) && ts.sameFields(known, x, y, y) && beforeUpdates(x) == beforeUpdates(y)
	case x.kind == allocation && y.kind == allocation:
		return x.id == y.id && ts.same(known, x.x, y.x)
	}
	return known.imply(ts.equal(x, y))
}

// sameFields reports whether the structs x and y agree in each field that was assigned in assigned, which is one of the two.
func (ts *terms) sameFields(known *facts, x, y, assigned *term) bool {
	for ; assigned.kind == updated; assigned = assigned.x {
		index, t := int(assigned.n), assigned.id.(types.Type)
		if !ts.same(known, ts.field(x, index, t), ts.field(y, index, t)) {
			return false
		}
	}
	return true
}

// beforeUpdates returns a struct as it was before any of its fields were assigned.
func beforeUpdates(t *term) *term {
	for t.kind == updated {
		t = t.x
	}
	return t
}

// simplify applies x - x == 0 and x ± 0 == x, which hold for integers even where the operation may overflow.
func (ts *terms) simplify(known *facts, t *term) *term {
	if t.kind != operation || t.class != integer {
		return t
	}
	op, zero := token.Token(t.n), ts.number(0)
	switch {
	case op == token.SUB && known.imply(ts.equal(t.x, t.y)):
		return zero
	case (op == token.ADD || op == token.SUB) && known.imply(ts.equal(t.y, zero)):
		return t.x
	case op == token.ADD && known.imply(ts.equal(t.x, zero)):
		return t.y
	}
	return t
}
