package schemata

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// maxCopyBytes bounds the unchanged code that one mutant's copy may repeat. Without a bound, a huge statement with many
// mutants would grow with the square of its size. A mutant over the bound gets no schema, and is rebuilt.
const maxCopyBytes = 8 << 10

// copies collects the mutants that run a patched copy of the code around them, by evaluation root (see
// [node.evaluationRoot]). A copy is the most general schema, since it keeps the types and the order of evaluation
// of the patch, whatever the change is:
//
//	total *= n  =>  if s.On() { total /= n } else { total *= n }
//
// A variable that was declared inside those blocks would go out of scope at their end, so the values of a declaration go
// through temporary variables:
//
//	x := f(a)  =>  var (t T); if s.On() { t = f(b) } else { t = f(a) }; x := t
//
// Where no if statement may stand, as in the header of another, the choice is made in a closure:
//
//	if f(a) {  =>  if func() (t bool) { if s.On() { t = f(b) } else { t = f(a) }; return }() {
type copies map[inspector.Cursor][]patchedCopy

// A patchedCopy is the text of an evaluation root with one mutant's patch applied, and the condition under which it runs.
type patchedCopy struct{ condition, text string }

// A copyTarget says how copies of an evaluation root take its place.
type copyTarget struct {
	code ast.Node // what is copied: the root, or only the right side if the root declares variables
	// inClosure is set where no if statement may stand, so that the choice is made in a closure. That is a last resort,
	// since runtime.Caller sees the closure's frame.
	inClosure bool
	results   []string // the types of the code's values
}

// add arranges that the mutant runs a patched copy whenever condition holds. It reports false if no copy can be made.
func (cs copies) add(m *mutant, condition string) bool {
	root := m.evaluationRoot()
	at, ok := m.copyTarget(root)
	edits := m.edits
	if m.minimalCompiles {
		edits = []edit{*m.minimal}
	}
	changed := extent(edits)
	if !ok || !contains(at.code, changed) || at.code.End()-at.code.Pos()-(changed.end-changed.start) > maxCopyBytes {
		return false
	}
	cs[root] = append(cs[root], patchedCopy{condition, m.lineDirectiveFor(at.code.Pos()) + m.edited(at.code, edits)})
	return true
}

// copyTarget says how copies can take the place of an evaluation root. It reports false if they cannot: the root is a
// variable that a range clause assigns to, or the communication of a select case; the type of a value cannot be written
// there; or a call of recover would move into a closure.
func (f *file) copyTarget(root inspector.Cursor) (copyTarget, bool) {
	at := copyTarget{code: root.Node(), inClosure: !isInStatementList(root)}
	var results []types.Type
	switch n := root.Node().(type) {
	case ast.Expr:
		isTarget := root.ParentEdgeKind() == edge.RangeStmt_Key || root.ParentEdgeKind() == edge.RangeStmt_Value
		if isTarget {
			return at, false
		}
		results = []types.Type{f.typeOf(n)}
	case *ast.ValueSpec:
		names := make([]ast.Expr, len(n.Names))
		for i, name := range n.Names {
			names[i] = name
		}
		at.code, results = f.declaredValues(names, n.Values)
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			at.code, results = f.declaredValues(n.Lhs, n.Rhs)
		}
	}
	for _, t := range results {
		name, ok := f.typeName(t, at.code.Pos())
		if !ok {
			return at, false
		}
		at.results = append(at.results, name)
	}
	return at, root.ParentEdgeKind() != edge.CommClause_Comm && (!at.inClosure || !f.callsRecover(root.Node()))
}

// declaredValues returns the right side of a declaration, and the types that it is assigned to.
func (f *file) declaredValues(names, values []ast.Expr) (span, []types.Type) {
	assigned := make([]types.Type, len(names))
	for i, name := range names {
		assigned[i] = f.typeOf(name)
		if tuple, ok := f.typeOf(values[0]).(*types.Tuple); ok && name.(*ast.Ident).Name == "_" {
			assigned[i] = types.Default(tuple.At(i).Type())
		}
	}
	return span{values[0].Pos(), values[len(values)-1].End()}, assigned
}

// callsRecover reports whether n calls recover, which would stop no panic if it were moved into a closure.
func (f *file) callsRecover(n ast.Node) (calls bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && f.builtinName(call) == "recover" {
			calls = true
		}
		_, isFunc := n.(*ast.FuncLit)
		return !calls && !isFunc
	})
	return calls
}

// write adds the choice between the copies and the original at each evaluation root, inner ones first.
func (cs copies) write(r *rewriter) {
	roots := slices.SortedFunc(maps.Keys(cs), func(a, b inspector.Cursor) int { return int(b.Index() - a.Index()) })
	for _, root := range roots {
		at, _ := r.file.copyTarget(root)
		var names, declared []string
		for i, t := range at.results {
			names = append(names, fmt.Sprintf("%s%d_%d", r.file.added.prefix, root.Index(), i))
			declared = append(declared, names[i]+" "+t)
		}
		values, assign := strings.Join(names, ", "), ""
		if values != "" {
			assign = values + " = "
		}
		var choice strings.Builder
		for _, c := range cs[root] {
			fmt.Fprintf(&choice, "if %s { %s%s } else ", c.condition, assign, c.text)
		}
		before, after := choice.String()+"{ "+assign, " }"
		switch {
		case at.inClosure:
			before, after = "func() ("+strings.Join(declared, ", ")+") { "+before, after+"; return }()"
		case values != "": // The names that := declares must come into scope only after its values.
			left := span{root.Node().Pos(), at.code.Pos()}
			r.replace(left, "var ("+strings.Join(declared, "; ")+");"+r.file.lineDirectiveFor(left.end))
			after += "; " + r.file.source(left) + values
		}
		r.wrap(at.code, copyLayer, before, after)
	}
}
