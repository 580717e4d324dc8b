package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// An evaluation carries out one step on terms, with or without a mutation.
type evaluation struct {
	*function
	state
	step     *step
	mutation *mutation
	guard    *term    // the condition under which && and || let the present operand be evaluated
	effects  []effect // in the order in which they happen
	holder   ast.Expr // the struct whose field is being read, which is no read of the whole struct
	// isMutationOpaque says that the mutation lies within code whose meaning the proofs do not know, so that nothing can be
	// proved.
	isMutationOpaque bool
}

// An effect is something besides its value by which an evaluation can be observed: a call, a store, an allocation,
// a possible panic, or a read of shared memory.
type effect struct {
	// what identifies the effect, and guard is the condition under which it happens.
	what, guard *term
	// isRead marks a read. Nothing can see that one is left out, but the race detector may see one that is added.
	isRead bool
}

func (f *function) newEvaluation(s *step, before state, m *mutation) *evaluation {
	return &evaluation{function: f, state: before, step: s, mutation: m, guard: f.truth(true)}
}

func (e *evaluation) addEffect(what *term) {
	e.effects = append(e.effects, effect{what: what, guard: e.guard})
}

// opaque evaluates code whose meaning the proofs do not know. It gives an unknown value of type t, and counts as an effect.
func (e *evaluation) opaque(n ast.Node, t types.Type) *term {
	if m := e.mutation; m != nil && n.Pos() <= m.node.Pos() && m.node.End() <= n.End() {
		e.isMutationOpaque = true
	}
	value := e.unknown(n, 0, t)
	e.addEffect(value)
	return value
}

// run carries out the step. For a condition it returns the value.
func (e *evaluation) run() (condition *term) {
	if e.mutation != nil && e.mutation.deletes {
		return nil
	}
	switch n := e.step.node.(type) {
	case nil:
		if e.step.calls {
			e.addEffect(e.unknown(e.step, 0, nil))
		}
	case *ast.AssignStmt:
		if overwrites(n) {
			e.assignAll(n.Lhs, n.Rhs)
		} else {
			// Package token lists += and its kin in the same order as + and its kin, and ++ and -- in the order of + and -.
			e.modify(n.Lhs[0], e.operator(n, n.Tok)-token.ADD_ASSIGN+token.ADD, e.value(n.Rhs[0]))
		}
	case *ast.IncDecStmt:
		e.modify(n.X, e.operator(n, n.Tok)-token.INC+token.ADD, e.one(e.info.TypeOf(n.X)))
	case *ast.ValueSpec:
		e.assignAll(targets(n), n.Values)
	case *ast.ReturnStmt:
		e.setResults(n)
	case *ast.RangeStmt:
		e.opaque(n, nil)
		for _, target := range targets(n) {
			e.assign(target, e.unknown(target, 1, e.info.TypeOf(target)))
		}
	default:
		if e.step.isCondition {
			condition = e.value(n.(ast.Expr))
		} else {
			e.opaque(n, nil)
		}
	}
	if e.step.calls {
		e.epoch = e.step.index
	}
	return condition
}

func (e *evaluation) one(t types.Type) *term {
	if classOf(t) == integer {
		return e.number(1)
	}
	return e.unknown("1", 0, t)
}

// modify carries out target = target op operand.
func (e *evaluation) modify(target ast.Expr, op token.Token, operand *term) {
	e.assign(target, e.arithmetic(e.step.node, op, e.value(target), operand, e.info.TypeOf(target)))
}

func (e *evaluation) assignAll(to, from []ast.Expr) {
	wanted := make([]types.Type, len(to))
	for i, target := range to {
		wanted[i] = e.info.TypeOf(target)
	}
	if v := e.variable(to[0]); e.owners[v] {
		e.assign(to[0], e.newStruct(from[0]))
		return
	}
	for i, value := range e.valuesAs(from, wanted) {
		e.assign(to[i], value)
	}
}

// newStruct evaluates the &T{…} or new(T) that declares an owner, and returns the struct. The allocation is an effect.
func (e *evaluation) newStruct(pointer ast.Expr) *term {
	e.addEffect(e.unknown(pointer, 0, nil))
	if address, ok := pointer.(*ast.UnaryExpr); ok {
		return e.value(address.X)
	}
	return e.zero(nil)
}

func (e *evaluation) setResults(stmt *ast.ReturnStmt) {
	if len(stmt.Results) == 0 {
		return
	}
	var wanted []types.Type
	for _, result := range e.exit.reads {
		wanted = append(wanted, result.Type())
	}
	for i, value := range e.valuesAs(stmt.Results, wanted) {
		e.set(e.exit.reads[i], value)
	}
}

// valuesAs evaluates the right side of an assignment to some types. A missing side gives zero values.
func (e *evaluation) valuesAs(from []ast.Expr, wanted []types.Type) []*term {
	if len(from) == 1 && len(wanted) > 1 {
		e.opaque(from[0], nil)
	}
	values := make([]*term, len(wanted))
	for i, t := range wanted {
		switch {
		case len(from) == 0:
			values[i] = e.zero(t)
		case len(from) == len(wanted):
			values[i] = e.valueAs(from[i], t)
		case i == 1 && e.neverFails(from[0]):
			values[i] = e.number(0)
		default:
			values[i] = e.unknown(from[0], 1+i, t)
		}
	}
	return values
}

// neverFails reports whether x calls one of the methods whose documentation says that the error is always nil.
func (e *evaluation) neverFails(x ast.Expr) bool {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := typeutil.StaticCallee(e.info, call)
	if callee == nil {
		return false
	}
	receiver, method, _ := strings.Cut(callee.FullName(), ").")
	return slices.Contains([]string{"(*strings.Builder", "(*bytes.Buffer"}, receiver) &&
		slices.Contains([]string{"Write", "WriteByte", "WriteRune", "WriteString"}, method)
}

// assign stores a value. Only a private variable or a field of one keeps the value. A store to an element of a private array
// makes the whole array unknown, and a store to shared memory is an effect that begins a new epoch.
func (e *evaluation) assign(target ast.Expr, value *term) {
	root := e.privateRoot(target)
	selector, isField := ast.Unparen(target).(*ast.SelectorExpr)
	element, isElement := ast.Unparen(target).(*ast.IndexExpr)
	id, isName := target.(*ast.Ident)
	switch {
	case isName && id.Name == "_":
	case root == nil:
		e.opaque(e.step.node, nil)
		e.epoch = e.step.index
	case isElement:
		e.opaque(e.step.node, nil)
		e.assign(element.X, e.unknown(element, 1, nil))
	case isField:
		e.assign(selector.X, e.update(e.structOf(selector.X), e.info.Selections[selector].Index()[0], e.info.TypeOf(selector), value))
	default:
		e.set(root, value)
	}
}

func (e *evaluation) set(v *types.Var, value *term) {
	e.values = maps.Clone(e.values)
	e.values[v] = value
}
