package proof

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// The proofs follow the values of private variables only. A variable is private if it belongs to the function, its address is
// never taken, and no closure mentions it. No call, goroutine, deferred function or unsafe pointer can then see or change it.
//
// A private pointer is an owner if it is declared as p := &T{…} or p := new(T), and is used only to select fields and to be
// returned. The struct that it points to is then as private as a variable.

// findPrivateVariables starts from all the variables that the function declares, and strikes out each one that some use
// disqualifies.
func (f *function) findPrivateVariables() {
	f.private, f.owners = map[*types.Var]bool{}, map[*types.Var]bool{}
	for result := range f.signature.Results().Variables() {
		f.private[result] = true
	}
	for c := range f.cursor.Preorder((*ast.Ident)(nil)) {
		if v, ok := f.info.Defs[c.Node().(*ast.Ident)].(*types.Var); ok && !v.IsField() {
			f.private[v], f.owners[v] = true, f.declaresOwner(c)
		}
	}
	for c := range f.cursor.Preorder((*ast.Ident)(nil)) {
		v := f.variable(c.Node().(*ast.Ident))
		switch {
		case !f.private[v]:
		case enclosingFunction(c) != f.cursor || f.isExposed(c):
			f.private[v], f.owners[v] = false, false
		case f.owners[v] && c.Node().Pos() != v.Pos():
			f.owners[v] = c.ParentEdgeKind() == edge.ReturnStmt_Results || f.selectsOwnField(c.Parent()) && !f.isExposed(c.Parent())
		}
	}
}

func enclosingFunction(c inspector.Cursor) inspector.Cursor {
	for function := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return function
	}
	return inspector.Cursor{}
}

// variable returns the variable that e names, or nil if e is anything else.
func (f *function) variable(e ast.Expr) *types.Var {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := f.info.ObjectOf(id).(*types.Var)
	return v
}

// declaresOwner reports whether name is declared as name := &T{…} or name := new(T), where T is a struct.
func (f *function) declaresOwner(name inspector.Cursor) bool {
	stmt, ok := name.Parent().Node().(*ast.AssignStmt)
	if !ok || len(stmt.Lhs) != 1 {
		return false
	}
	pointer, ok := f.info.TypeOf(stmt.Rhs[0]).(*types.Pointer)
	if !ok || !is[*types.Struct](pointer.Elem().Underlying()) {
		return false
	}
	switch e := stmt.Rhs[0].(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND && is[*ast.CompositeLit](e.X)
	case *ast.CallExpr:
		return f.builtin(e) == "new" && f.info.Types[e.Args[0]].IsType()
	}
	return false
}

// selectsOwnField reports whether c selects a field that is not promoted from an embedded one.
func (f *function) selectsOwnField(c inspector.Cursor) bool {
	e, ok := c.Node().(*ast.SelectorExpr)
	return ok && f.isOwnField(e)
}

func (f *function) isOwnField(e *ast.SelectorExpr) bool {
	s := f.info.Selections[e]
	return s != nil && s.Kind() == types.FieldVal && len(s.Index()) == 1
}

// isExposed reports whether the proofs could miss a change to the operand c. That is so if its address, or that of a part of it,
// is taken, also implicitly, as by slicing an array or calling a method with a pointer receiver. It is also so if a case of a
// select statement assigns to c, since the control-flow graph does not show that assignment where it happens.
func (f *function) isExposed(c inspector.Cursor) bool {
	t := f.info.TypeOf(c.Node().(ast.Expr))
	// Slicing or indexing can expose an array, whose elements lie within the variable. The class other has arrays, and also the
	// type parameters that may stand for one.
	holdsParts := t != nil && classOf(t) == other
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X:
		return f.isExposed(c.Parent())
	case edge.UnaryExpr_X:
		return c.Parent().Node().(*ast.UnaryExpr).Op == token.AND
	case edge.SliceExpr_X:
		return holdsParts
	case edge.IndexExpr_X:
		return holdsParts && (!is[*types.Array](t.Underlying()) || f.isExposed(c.Parent()))
	case edge.AssignStmt_Lhs:
		return c.Parent().ParentEdgeKind() == edge.CommClause_Comm
	case edge.SelectorExpr_X:
		s := f.info.Selections[c.Parent().Node().(*ast.SelectorExpr)]
		if s == nil || is[*types.Pointer](t.Underlying()) {
			return false
		}
		if s.Kind() == types.FieldVal {
			return len(s.Index()) > 1 || f.isExposed(c.Parent())
		}
		receiver := s.Obj().(*types.Func).Signature().Recv()
		return receiver != nil && is[*types.Pointer](receiver.Type().Underlying())
	}
	return false
}

// privateRoot returns the private variable that e is, or that e is a part of. Otherwise it returns nil.
func (f *function) privateRoot(e ast.Expr) *types.Var {
	if element, ok := ast.Unparen(e).(*ast.IndexExpr); ok && is[*types.Array](f.info.TypeOf(element.X).Underlying()) {
		return f.privateRoot(element.X)
	}
	selector, ok := ast.Unparen(e).(*ast.SelectorExpr)
	switch {
	case !ok && f.private[f.variable(e)]:
		return f.variable(e)
	case !ok || !f.isOwnField(selector):
		return nil
	case f.owners[f.variable(selector.X)] || is[*types.Struct](f.info.TypeOf(selector.X).Underlying()):
		return f.privateRoot(selector.X)
	}
	return nil
}

// targets returns what a statement assigns to.
func targets(n ast.Node) (assigned []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			assigned = append(assigned, name)
		}
	case *ast.RangeStmt:
		for _, e := range []ast.Expr{n.Key, n.Value} {
			if e != nil {
				assigned = append(assigned, e)
			}
		}
	}
	return assigned
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
