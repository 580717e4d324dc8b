package code

// This file turns branches into constraints on a test's input, and finds constraints that contradict each other. It is no general
// solver: it only compares constraints on one and the same expression, such as "n >= 10" and "n < 5".

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
)

// A Constraint is something that must be true of a test's input. It has a text for people and, where possible, a form that
// [Contradict] and [Agree] can reason about.
type Constraint struct {
	// Text is a clause, such as "`key` is not of type `[]byte`".
	Text string

	// The form for reasoning is a comparison of subject with object, each as [Node.valueKey] gives it. For "n >= 10", the subject
	// is n, the object is 10, and orders is equal|greater. A boolean expression is a subject without an object, whose orders are
	// equal for true and less|greater for false. The subject is empty if the constraint has no such form.
	subject, object string
	orders          orders
	number          *float64 // the object's value, if it is a numeric constant
	isInteger       bool     // the subject is known to be an integer
}

// orders is a set of the outcomes that a comparison of two values allows. For example, <= allows less|equal.
type orders uint8

const (
	less orders = 1 << iota
	equal
	greater
	anyOrder = less | equal | greater
)

// comparisons lists the operators, each at the index of the orders for which it is true.
func comparisons() []token.Token {
	return []token.Token{
		less: token.LSS, equal: token.EQL, greater: token.GTR,
		less | equal: token.LEQ, less | greater: token.NEQ, equal | greater: token.GEQ,
	}
}

// ordersOf returns the orders for which op is true, or 0 if op is no comparison.
func ordersOf(op token.Token) orders { return orders(max(slices.Index(comparisons(), op), 0)) }

// mirrored returns the orders for the two sides swapped: less becomes greater, and the reverse.
func (o orders) mirrored() orders { return o&equal | o&less<<2 | o&greater>>2 }

// IsComparison reports whether op is one of the six comparisons.
func IsComparison(op token.Token) bool { return ordersOf(op) != 0 }

// Constraints returns what must all be true for control to take the branch.
func (b Branch) Constraints() []Constraint {
	b = b.withoutNegation()
	x, op, y := b.At.Operands()
	switch origin, _ := b.At.Origin(); {
	case Is[*ast.BinaryExpr](origin):
		return Branch{origin, b.Holds}.Constraints()
	case op == token.LAND && b.Holds, op == token.LOR && !b.Holds:
		return append(Branch{x, b.Holds}.Constraints(), Branch{y, b.Holds}.Constraints()...)
	case IsComparison(op) && b.Holds:
		return []Constraint{compare(x, ordersOf(op), y)}
	case IsComparison(op):
		return []Constraint{compare(x, anyOrder&^ordersOf(op), y)}
	case Is[ast.Stmt](b.At):
		return []Constraint{{Text: b.At.entryText()}}
	}
	constraint := Constraint{Text: b.truthText(), subject: b.At.valueKey(), orders: less | greater}
	if b.Holds {
		constraint.orders = equal
	}
	return []Constraint{constraint}
}

// Boundary returns the constraint that the two sides of the comparison n are equal. An offset is added to the side that is a
// numeric constant: for "age > 64", the offset 0 gives "age is exactly 64", and 1 gives "age is exactly 65".
func (n Node) Boundary(offset int64) Constraint {
	x, _, y := n.Operands()
	if x.Constant() != nil {
		x, y = y, x
	}
	constraint := compare(x, equal, y)
	bound := y.Quoted()
	if offset != 0 && constraint.number != nil {
		constraint.number = new(*constraint.number + float64(offset))
		constraint.object = fmt.Sprint(*constraint.number)
		bound = Quote(constraint.object)
	}
	// For a length of 0, the text from compare is better: "`x` is empty".
	if offset != 0 || !y.IsZero() || x.Callee() != "len" {
		constraint.Text = x.subjectText() + " is exactly " + bound
	}
	return constraint
}

// compare returns the constraint that x and y are in one of the allowed orders.
func compare(x Node, allowed orders, y Node) Constraint {
	constraint := Constraint{Text: comparisonText(x, allowed, y)}
	// The sides get a fixed order, with a constant or nil on the right, so that "a < b" and "b > a" have the same form.
	if x.Constant() != nil || y.Constant() == nil && y.Name() != "nil" && y.Source() < x.Source() {
		x, allowed, y = y, allowed.mirrored(), x
	}
	if y.valueKey() == "" {
		return constraint
	}
	constraint.subject, constraint.object, constraint.orders, constraint.isInteger = x.valueKey(), y.valueKey(), allowed, x.isInteger()
	if value := y.Constant(); value != nil && (value.Kind() == constant.Int || value.Kind() == constant.Float) {
		// A float64 cannot tell a very large integer from the next one, which [satisfiable] has to do.
		if number, _ := constant.Float64Val(value); -1<<50 < number && number < 1<<50 {
			constraint.number = &number
		}
	}
	return constraint
}

// valueKey returns a text that two expressions share only if they have the same value, as far as the assignments
// between them tell. It is empty for an expression that may have another value each time.
func (n Node) valueKey() string {
	var key strings.Builder
	key.WriteString(n.Source())
	for part := range n.Within() {
		unary, isUnary := part.Syntax().(*ast.UnaryExpr)
		if callee := part.Callee(); callee != "" && callee != "len" || isUnary && unary.Op == token.ARROW {
			return ""
		}
		if _, isVariable := part.object().(*types.Var); isVariable {
			key.WriteString(part.version(part.lastWrite()))
		}
	}
	return key.String()
}

// version returns a text that tells apart the values which the variable n has over time, given the last assignment before n. It
// also holds the innermost loop that assigns to the variable, since an assignment later in that loop comes before n in the next
// round.
func (n Node) version(write Node) string {
	if n.object() == nil {
		return ""
	}
	return fmt.Sprint(" ", n.object().Pos(), write.pos(), n.rewritingLoop().pos())
}

// Preconditions returns what must be true for the expression n to have a meaningful value: p is not nil for p.x and *p, s is long
// enough for s[3] and s[:4], and ok is true for a v from "v, ok := ...". The constraints have no text, and only serve
// [Contradict].
func (n Node) Preconditions() (constraints []Constraint) {
	atLeast := func(subject string, bound float64) {
		constraints = append(constraints, Constraint{subject: subject, object: fmt.Sprint(bound), orders: equal | greater, number: &bound, isInteger: true})
	}
	needsLength := func(x Node, bound float64) {
		if key := x.valueKey(); key != "" && bound > 0 {
			atLeast("len("+x.Source()+")"+strings.TrimPrefix(key, x.Source()), bound)
			constraints = append(constraints, Constraint{subject: key, object: `""`, orders: less | greater})
		}
	}
	for part := range n.Within() {
		switch e := part.Syntax().(type) {
		case *ast.SelectorExpr:
			constraints = append(constraints, Constraint{subject: part.At(e.X).valueKey(), object: "nil", orders: less | greater})
		case *ast.StarExpr:
			constraints = append(constraints, Constraint{subject: part.At(e.X).valueKey(), object: "nil", orders: less | greater})
		case *ast.SliceExpr:
			needsLength(part.At(e.X), max(part.At(e.Low).integer(), part.At(e.High).integer()))
		case *ast.IndexExpr:
			needsLength(part.At(e.X), part.At(e.Index).integer()+1)
			if x, op, y := part.At(e.Index).Operands(); op == token.SUB {
				atLeast(x.valueKey(), y.integer())
			}
		case *ast.Ident:
			if targets := part.lastWrite().targets(); len(targets) == 2 && targets[0].object() == part.object() {
				constraints = append(constraints, Constraint{subject: targets[1].Source() + targets[1].version(part.lastWrite()), orders: equal})
			}
		}
	}
	return constraints
}

// integer returns the value of n if it is an integer constant, and otherwise 0.
func (n Node) integer() float64 {
	if value := n.Constant(); value != nil && value.Kind() == constant.Int {
		number, _ := constant.Float64Val(value)
		return number
	}
	return 0
}

// Agree reports whether two lists make the same constraints about the same values, and not only in the same words.
func Agree(a, b []Constraint) bool {
	return slices.EqualFunc(a, b, func(x, y Constraint) bool {
		return x.subject != "" && x.subject == y.subject && x.object == y.object && x.orders == y.orders
	})
}

// Contradict reports whether the constraints cannot all be true. It only compares constraints that have the same subject, so it
// misses a contradiction such as a < b, b < c and c < a.
func Contradict(constraints []Constraint) bool {
	for _, constraint := range constraints {
		if constraint.subject == "" {
			continue
		}
		allowed := anyOrder
		var numeric []Constraint
		for _, other := range constraints {
			if other.subject == constraint.subject && other.object == constraint.object {
				allowed &= other.orders
			}
			if other.subject == constraint.subject && other.number != nil {
				numeric = append(numeric, other)
			}
		}
		if allowed == 0 || len(numeric) > 0 && !satisfiable(numeric) {
			return true
		}
	}
	return false
}

// satisfiable reports whether some number meets all the constraints, which must have the same subject and numeric objects. If any
// number does, then so does one at or next to one of those objects, so only these are tried. A length cannot be negative.
func satisfiable(constraints []Constraint) bool {
	isLength := strings.HasPrefix(constraints[0].subject, "len(") && strings.HasSuffix(strings.Fields(constraints[0].subject)[0], ")")
	for _, constraint := range constraints {
		for _, side := range []orders{less, equal, greater} {
			value := beside(*constraint.number, side, constraint.isInteger)
			if (value >= 0 || !isLength) && !slices.ContainsFunc(constraints, func(c Constraint) bool { return !c.allows(value) }) {
				return true
			}
		}
	}
	return false
}

// beside returns the value that is next to number on the given side.
func beside(number float64, side orders, isInteger bool) float64 {
	if side == equal {
		return number
	}
	step := 1.0
	if side == less {
		step = -1
	}
	if isInteger {
		return number + step
	}
	return math.Nextafter(number, number+step)
}

// allows reports whether the constraint holds if its subject has the value.
func (c Constraint) allows(value float64) bool {
	// The shift turns the -1, 0 and 1 of cmp.Compare into less, equal and greater.
	return c.orders&(less<<(cmp.Compare(value, *c.number)+1)) != 0
}
