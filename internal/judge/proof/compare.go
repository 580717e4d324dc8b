package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// keepsValue reports whether the expression c, which holds the mutation, has the same value and effects in the mutant.
func (s *site) keepsValue(c inspector.Cursor) bool {
	before := s.stateAt(c)
	original, mutant := s.newEvaluation(s.step, before, nil), s.newEvaluation(s.step, before, s.mutation)
	x := c.Node().(ast.Expr)
	evaluate := func(e *evaluation) *term {
		if s.assigned != nil {
			return e.valueAs(x, s.assignedType())
		}
		return e.value(x)
	}
	a, b := evaluate(original), evaluate(mutant)
	return s.sameEffects(before.known, original, mutant) && s.same(original.known, a, b)
}

// stateAt returns the state in which the expression c is evaluated: that before the step, plus what the operands of && and || to
// its left must have been. For example, in "p != nil && p.ok", p.ok is evaluated only where p != nil.
func (s *site) stateAt(c inspector.Cursor) state {
	var guards []*ast.BinaryExpr
	for ; c.Node() != s.step.node; c = c.Parent() {
		if x, ok := c.Parent().Node().(*ast.BinaryExpr); ok && c.ParentEdgeKind() == edge.BinaryExpr_Y && (x.Op == token.LAND || x.Op == token.LOR) {
			guards = append(guards, x)
		}
	}
	e := s.newEvaluation(s.step, *s.step.before, nil)
	for _, x := range slices.Backward(guards) {
		left := e.value(x.X)
		e.known = e.known.with(s.is(left, x.Op == token.LAND))
	}
	return e.state
}

// sameEffects reports whether two evaluations have the same effects in the same order, except for reads that the mutant leaves
// out. Effects that the known facts rule out are ignored.
func (s *site) sameEffects(known *facts, original, mutant *evaluation) bool {
	isImpossible := func(e effect) bool { return known.exclude(e.guard) }
	rest := slices.DeleteFunc(mutant.effects, isImpossible)
	for _, e := range slices.DeleteFunc(original.effects, isImpossible) {
		if len(rest) > 0 && rest[0].what == e.what && s.same(known, rest[0].guard, e.guard) {
			rest = rest[1:]
		} else if !e.isRead {
			return false
		}
	}
	return len(rest) == 0 && !mutant.isMutationOpaque
}

// A position is how far the original or the mutant has come: its next step, and the values of its private variables.
type position struct {
	step   *step
	values map[*types.Var]*term
	// hasLooped says that it has gone back to the head of a loop. It advances no further, and the other of the two must come
	// there too.
	hasLooped bool
}

// A pair is the original and the mutant, run side by side from the mutated step.
type pair struct {
	*site
	epoch     int
	stepsLeft int // bounds the work of one proof
}

// rejoins reports whether, on every path from the mutated step, the original and the mutant arrive at one step with the same
// values in all variables that may still be read, having done nothing on the way that can be observed. From there they are
// the same program until the mutated step comes again, when the same argument applies.
func (s *site) rejoins() bool {
	const mostSteps = 200
	before := *s.step.before
	original, mutant := s.newEvaluation(s.step, before, nil), s.newEvaluation(s.step, before, s.mutation)
	a, b := original.run(), mutant.run()
	if !s.sameEffects(before.known, original, mutant) || original.epoch != mutant.epoch {
		return false
	}
	p := &pair{site: s, epoch: original.epoch, stepsLeft: mostSteps}
	return p.onEveryBranch(original, original.known, a, func(known *facts, x position) bool {
		return p.onEveryBranch(mutant, known, b, func(known *facts, y position) bool { return p.meet(known, x, y) })
	})
}

// onEveryBranch reports whether holds is true for each step that may follow an evaluation. If the step has a condition, a branch
// that the facts rule out is skipped, and each other branch gets the condition's outcome as a further fact.
func (p *pair) onEveryBranch(e *evaluation, known *facts, condition *term, holds func(*facts, position) bool) bool {
	for i, next := range e.step.next {
		onWay := known
		if condition != nil {
			if known.exclude(p.is(condition, i == 0)) {
				continue
			}
			onWay = known.with(p.is(condition, i == 0))
		}
		if !holds(onWay, position{next, e.values, next.index <= e.step.index}) {
			return false
		}
	}
	return len(e.step.next) > 0
}

// meet advances whichever of the original and the mutant is behind. It reports true once they agree at the same step, and false
// if either would first do something that can be observed.
func (p *pair) meet(known *facts, original, mutant position) bool {
	if original.step == mutant.step && p.agree(known, original, mutant) {
		return true
	}
	if !original.hasLooped && (mutant.hasLooped || original.step.index <= mutant.step.index) {
		return p.advance(known, original, true, func(known *facts, next position) bool { return p.meet(known, next, mutant) })
	}
	return p.advance(known, mutant, false, func(known *facts, next position) bool { return p.meet(known, original, next) })
}

// advance evaluates one step, and reports whether it has no effect and holds is true on every branch after it. MayRead lets the
// step read shared memory. Only the original may, since a read that the mutant adds could be a data race.
func (p *pair) advance(known *facts, from position, mayRead bool, holds func(*facts, position) bool) bool {
	p.stepsLeft--
	if p.stepsLeft < 0 || from.hasLooped || from.step.calls || from.step == p.exit {
		return false
	}
	e := p.newEvaluation(from.step, state{from.values, known, p.epoch}, nil)
	condition := e.run()
	if slices.ContainsFunc(e.effects, func(e effect) bool { return !e.isRead || !mayRead }) {
		return false
	}
	return p.onEveryBranch(e, e.known, condition, holds)
}

// agree reports whether two positions at the same step have the same value in each variable that may still be read.
func (p *pair) agree(known *facts, original, mutant position) bool {
	for _, v := range slices.Concat(slices.Collect(maps.Keys(original.values)), slices.Collect(maps.Keys(mutant.values))) {
		x, y := p.valueOf(&state{values: original.values}, v), p.valueOf(&state{values: mutant.values}, v)
		if x != y && p.isLive(v, original.step, p.step) && !p.same(known, x, y) {
			return false
		}
	}
	return true
}
