package proof

import (
	"slices"
	"strings"
)

// This file decides whether a formula follows from some facts, by showing that its opposite contradicts them. It turns
// comparisons into limits of the form x - y <= n, splits into cases wherever a formula can hold in two ways, and looks in each
// case for limits that no integers can meet. For example, a <= b and a != b imply a < b, since a >= b fails with both a < b and a
// > b.

// facts is a list of formulas that hold. Longer lists share their tails, and nil is the empty list.
type facts struct {
	formula *term
	rest    *facts
	size    int
}

func (f *facts) len() int {
	if f == nil {
		return 0
	}
	return f.size
}

func (f *facts) with(formula *term) *facts { return &facts{formula, f, f.len() + 1} }

func (f *facts) has(formula *term) bool {
	for f != nil && f.formula != formula {
		f = f.rest
	}
	return f != nil
}

// sharedWith returns the common tail of two lists: the facts that were known before two paths parted.
func (f *facts) sharedWith(g *facts) *facts {
	for f != g {
		if f.len() > g.len() {
			f = f.rest
		} else {
			g = g.rest
		}
	}
	return f
}

// imply reports whether a formula follows from the facts. It answers false when it cannot tell.
func (f *facts) imply(formula *term) bool { return f.refute(claim{formula, false}) }

// exclude reports whether a formula contradicts the facts. It answers false when it cannot tell.
func (f *facts) exclude(formula *term) bool { return f.refute(claim{formula, true}) }

// A claim says that a formula is true, or that it is false.
type claim struct {
	formula *term
	value   bool
}

// refute reports whether the goal contradicts the facts. It uses only the facts that share a symbol with the goal, directly or
// through other facts.
func (f *facts) refute(goal claim) bool {
	// These bounds count work rather than time, so that every machine proves the same mutants.
	const mostFacts, mostCases = 24, 64
	claims, symbols := []claim{goal}, slices.Clone(goal.formula.symbols)
	isRelevant := func(s *term) bool { return slices.Contains(symbols, s) }
	for known := 0; known < len(claims); {
		known = len(claims)
		for fact := f; fact != nil && len(claims) < mostFacts; fact = fact.rest {
			if c := (claim{fact.formula, true}); slices.ContainsFunc(c.formula.symbols, isRelevant) && !slices.Contains(claims, c) {
				claims, symbols = append(claims, c), append(symbols, c.formula.symbols...)
			}
		}
	}
	return search{casesLeft: new(mostCases)}.refute(claims)
}

// A search looks for a contradiction in every case that some claims allow. It is copied for each case.
type search struct {
	atoms     []claim // all the claims so far
	limits    []limit // what they say of integers
	choices   []claim // the claims that can hold in two ways, !(x && y) and x != y, and are not split yet
	casesLeft *int    // shared by all the copies
}

// A limit says that x - y <= n. A nil term is zero.
type limit struct {
	x, y *term
	n    int64
}

// refute adds claims, and reports whether every case then has a contradiction.
func (s search) refute(claims []claim) bool {
	// Clipping makes append copy the slices, which the other cases share.
	s.atoms, s.limits, s.choices = slices.Clip(s.atoms), slices.Clip(s.limits), slices.Clip(s.choices)
	for _, c := range claims {
		if !s.add(c) {
			return true
		}
	}
	if areInconsistent(s.limits) {
		return true
	}
	*s.casesLeft--
	if len(s.choices) == 0 || *s.casesLeft < 0 {
		return false
	}
	f := s.choices[0].formula
	s.choices = s.choices[1:]
	if f.kind == conjunction {
		return s.refute([]claim{{f.x, false}}) && s.refute([]claim{{f.y, false}})
	}
	// The choice is x != y, so either x < y or x > y.
	below, above := s, s
	below.limits = append(slices.Clip(s.limits), newLimit(f.x, f.y, -1))
	above.limits = append(slices.Clip(s.limits), newLimit(f.y, f.x, -1))
	return below.refute(nil) && above.refute(nil)
}

// add takes in a claim. It returns false if the claim directly contradicts an earlier one.
func (s *search) add(c claim) bool {
	f := c.formula
	if slices.Contains(s.atoms, claim{f, !c.value}) {
		return false
	}
	s.atoms = append(s.atoms, c)
	switch {
	case f.kind == truth:
		return (f.n != 0) == c.value
	case f.kind == negation:
		return s.add(claim{f.x, !c.value})
	case f.kind == conjunction && c.value:
		return s.add(claim{f.x, true}) && s.add(claim{f.y, true})
	case f.kind == equals && c.value:
		s.limits = append(s.limits, newLimit(f.x, f.y, 0), newLimit(f.y, f.x, 0))
	case f.kind == conjunction || f.kind == equals:
		s.choices = append(s.choices, c)
	case f.kind == atMost && c.value:
		s.limits = append(s.limits, newLimit(f.x, f.y, f.n))
	case f.kind == atMost:
		s.limits = append(s.limits, newLimit(f.y, f.x, -f.n-1))
	}
	return true
}

// newLimit returns the limit x - y <= n, with the constant parts of x and y moved into n.
func newLimit(x, y *term, n int64) limit {
	x, addedToX := split(x)
	y, addedToY := split(y)
	return limit{x, y, n - addedToX + addedToY}
}

// split returns t as the sum of a symbol, which is nil for a number, and a constant.
func split(t *term) (symbol *term, n int64) {
	switch t.kind {
	case number:
		return nil, t.n
	case offset:
		symbol, n = split(t.x)
		return symbol, n + t.n
	}
	return t, 0
}

// areInconsistent reports whether no integers meet all the limits. That is so if they form a cycle
// with a negative sum, which the Bellman-Ford algorithm finds.
func areInconsistent(limits []limit) bool {
	// Each symbol is a node, and node 0 stands for zero. An edge says that x - y <= n.
	symbols := []*term{nil}
	type edge struct {
		x, y int
		n    int64
	}
	var edges []edge
	// indexOf returns a symbol's node. For a new symbol, it adds the edges for its bounds and, if it is a string literal, for its
	// order among the other literals.
	indexOf := func(t *term) int {
		if i := slices.Index(symbols, t); i >= 0 {
			return i
		}
		i := len(symbols)
		if t.bounds.lo > -unbounded {
			edges = append(edges, edge{0, i, -t.bounds.lo})
		}
		if t.bounds.hi < unbounded {
			edges = append(edges, edge{i, 0, t.bounds.hi})
		}
		for j, u := range symbols {
			switch {
			case u == nil || u.kind != literal || t.kind != literal:
			case strings.Compare(t.id.(string), u.id.(string)) < 0:
				edges = append(edges, edge{i, j, -1})
			default:
				edges = append(edges, edge{j, i, -1})
			}
		}
		symbols = append(symbols, t)
		return i
	}
	for _, l := range limits {
		x, y := indexOf(l.x), indexOf(l.y)
		edges = append(edges, edge{x, y, l.n})
	}
	value := make([]int64, len(symbols))
	for range len(symbols) + 1 {
		changed := false
		for _, e := range edges {
			if value[e.x] > value[e.y]+e.n {
				value[e.x], changed = value[e.y]+e.n, true
			}
		}
		if !changed {
			return false
		}
	}
	return true
}
