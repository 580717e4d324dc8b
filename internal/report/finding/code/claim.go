package code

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

// A Claim is something that is true of a test's input.
type Claim struct {
	// Text is a clause, such as "`key` is not a `[]byte`".
	Text string

	// A claim that compares subject with object allows some of the orders between them.
	// The subject is empty if the claim cannot be compared with others.
	subject, object string
	orders          orders
	number          *float64 // the object's value, if it is a constant
	isInteger       bool
}

// orders is a set of the ways in which two values can be ordered.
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

func ordersOf(op token.Token) orders { return orders(max(slices.Index(comparisons(), op), 0)) }

func (o orders) mirrored() orders { return o&equal | o&less<<2 | o&greater>>2 }

// IsComparison reports whether op is one of the six comparisons.
func IsComparison(op token.Token) bool { return ordersOf(op) != 0 }

// Claims returns what must all be true for control to go this way.
func (w Way) Claims() []Claim {
	w = w.bare()
	x, op, y := w.At.Operands()
	switch origin, _ := w.At.Origin(); {
	case Is[*ast.BinaryExpr](origin):
		return Way{origin, w.Holds}.Claims()
	case op == token.LAND && w.Holds, op == token.LOR && !w.Holds:
		return append(Way{x, w.Holds}.Claims(), Way{y, w.Holds}.Claims()...)
	case IsComparison(op) && w.Holds:
		return []Claim{compare(x, ordersOf(op), y)}
	case IsComparison(op):
		return []Claim{compare(x, anyOrder&^ordersOf(op), y)}
	case Is[ast.Stmt](w.At):
		return []Claim{{Text: w.At.entryText()}}
	}
	claim := Claim{Text: w.truthText(), subject: w.At.valueKey(), orders: less | greater}
	if w.Holds {
		claim.orders = equal
	}
	return []Claim{claim}
}

// Boundary returns the claim that the two sides of the comparison n are equal, or that the side which is not
// an integer constant exceeds that constant by offset.
func (n Node) Boundary(offset int64) Claim {
	x, _, y := n.Operands()
	if x.Constant() != nil {
		x, y = y, x
	}
	claim := compare(x, equal, y)
	bound := y.Quoted()
	if offset != 0 && claim.number != nil {
		claim.number = new(*claim.number + float64(offset))
		claim.object = fmt.Sprint(*claim.number)
		bound = Quote(claim.object)
	}
	if offset != 0 || !y.IsZero() || x.Callee() != "len" {
		claim.Text = x.subjectText() + " is exactly " + bound
	}
	return claim
}

func compare(x Node, allowed orders, y Node) Claim {
	claim := Claim{Text: comparisonText(x, allowed, y)}
	if x.Constant() != nil || y.Constant() == nil && y.Name() != "nil" && y.Source() < x.Source() {
		x, allowed, y = y, allowed.mirrored(), x
	}
	if y.valueKey() == "" {
		return claim
	}
	claim.subject, claim.object, claim.orders, claim.isInteger = x.valueKey(), y.valueKey(), allowed, x.isInteger()
	if value := y.Constant(); value != nil && (value.Kind() == constant.Int || value.Kind() == constant.Float) {
		// Neighbouring numbers must stay apart, and large ones do not as floats.
		if number, _ := constant.Float64Val(value); -1<<50 < number && number < 1<<50 {
			claim.number = &number
		}
	}
	return claim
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

// version tells apart the values that the variable n has over time, given the last assignment to it.
// One that comes later in a loop comes before the next round, so such a loop counts too.
func (n Node) version(write Node) string {
	if n.object() == nil {
		return ""
	}
	return fmt.Sprint(" ", n.object().Pos(), write.pos(), n.rewritingLoop().pos())
}

// Demands returns what must be true for the expression n to have a meaning: that what it selects from is not nil,
// that what it indexes is long enough, and that the values which it uses came with an ok that is true. The claims have no text.
func (n Node) Demands() (claims []Claim) {
	atLeast := func(subject string, bound float64) {
		claims = append(claims, Claim{subject: subject, object: fmt.Sprint(bound), orders: equal | greater, number: &bound, isInteger: true})
	}
	needsLength := func(x Node, bound float64) {
		if key := x.valueKey(); key != "" && bound > 0 {
			atLeast("len("+x.Source()+")"+strings.TrimPrefix(key, x.Source()), bound)
			claims = append(claims, Claim{subject: key, object: `""`, orders: less | greater})
		}
	}
	for part := range n.Within() {
		switch e := part.Syntax().(type) {
		case *ast.SelectorExpr:
			claims = append(claims, Claim{subject: part.At(e.X).valueKey(), object: "nil", orders: less | greater})
		case *ast.StarExpr:
			claims = append(claims, Claim{subject: part.At(e.X).valueKey(), object: "nil", orders: less | greater})
		case *ast.SliceExpr:
			needsLength(part.At(e.X), max(part.At(e.Low).integer(), part.At(e.High).integer()))
		case *ast.IndexExpr:
			needsLength(part.At(e.X), part.At(e.Index).integer()+1)
			if x, op, y := part.At(e.Index).Operands(); op == token.SUB {
				atLeast(x.valueKey(), y.integer())
			}
		case *ast.Ident:
			if targets := part.lastWrite().targets(); len(targets) == 2 && targets[0].object() == part.object() {
				claims = append(claims, Claim{subject: targets[1].Source() + targets[1].version(part.lastWrite()), orders: equal})
			}
		}
	}
	return claims
}

// integer returns the value of n if it is an integer constant, and otherwise 0.
func (n Node) integer() float64 {
	if value := n.Constant(); value != nil && value.Kind() == constant.Int {
		number, _ := constant.Float64Val(value)
		return number
	}
	return 0
}

// Agree reports whether two lists make the same claims about the same values, and not only in the same words.
func Agree(a, b []Claim) bool {
	return slices.EqualFunc(a, b, func(x, y Claim) bool {
		return x.subject != "" && x.subject == y.subject && x.object == y.object && x.orders == y.orders
	})
}

// Contradict reports whether the claims cannot all be true. It sees only what claims on the same expression say of each other.
func Contradict(claims []Claim) bool {
	for _, claim := range claims {
		if claim.subject == "" {
			continue
		}
		allowed := anyOrder
		var numeric []Claim
		for _, other := range claims {
			if other.subject == claim.subject && other.object == claim.object {
				allowed &= other.orders
			}
			if other.subject == claim.subject && other.number != nil {
				numeric = append(numeric, other)
			}
		}
		if allowed == 0 || len(numeric) > 0 && !satisfiable(numeric) {
			return true
		}
	}
	return false
}

// satisfiable reports whether some number meets all the claims. If one does, then so does one at or next to a bound.
func satisfiable(claims []Claim) bool {
	isLength := strings.HasPrefix(claims[0].subject, "len(") && strings.HasSuffix(strings.Fields(claims[0].subject)[0], ")")
	for _, claim := range claims {
		for _, side := range []orders{less, equal, greater} {
			value := beside(*claim.number, side, claim.isInteger)
			if (value >= 0 || !isLength) && !slices.ContainsFunc(claims, func(c Claim) bool { return !c.allows(value) }) {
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

func (c Claim) allows(value float64) bool {
	return c.orders&(less<<(cmp.Compare(value, *c.number)+1)) != 0
}
