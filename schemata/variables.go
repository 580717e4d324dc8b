package schemata

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// variables records how a package uses its variables and imports.
type variables map[types.Object]*usage

type usage struct {
	reads     span // from the first read to the last; the compiler rejects a local variable or an import with none
	assigned  bool // it is assigned to after its declaration
	captured  bool // a function literal refers to it, and it is declared outside that literal
	addressed bool // its address is taken, also by slicing an array or by calling a pointer method
}

// findUsage looks at every use of a variable or an import in the package.
func (p *Package) findUsage(syntax []*ast.File) variables {
	vars := variables{}
	for c := range inspector.New(syntax).Root().Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		obj := p.info.Uses[id]
		switch obj.(type) {
		case *types.Var, *types.PkgName:
		default:
			continue
		}
		u := vars[obj]
		if u == nil {
			u = &usage{}
			vars[obj] = u
		}
		assigned, addressed := p.classifyUse(c)
		u.assigned = u.assigned || assigned
		u.addressed = u.addressed || addressed
		for lit := range c.Enclosing((*ast.FuncLit)(nil)) {
			u.captured = u.captured || obj.Pos() < lit.Node().Pos()
			break
		}
		if !assigned {
			if !u.reads.start.IsValid() {
				u.reads.start = id.Pos()
			}
			u.reads.end = id.End()
		}
	}
	return vars
}

// classifyUse says whether the variable at c, or a part of it, is assigned or has its address taken.
func (p *Package) classifyUse(c inspector.Cursor) (assigned, addressed bool) {
	for {
		t := p.typeOf(c.Node().(ast.Expr))
		_, isArray := coreType(t).(*types.Array)
		switch c.ParentEdgeKind() {
		case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
			return true, false
		case edge.UnaryExpr_X:
			return false, c.Parent().Node().(*ast.UnaryExpr).Op == token.AND
		case edge.SliceExpr_X:
			return false, isArray
		case edge.IndexExpr_X:
			if !isArray {
				return false, false
			}
		case edge.SelectorExpr_X:
			sel := p.info.Selections[c.Parent().Node().(*ast.SelectorExpr)]
			if _, isPointer := t.Underlying().(*types.Pointer); sel == nil || isPointer {
				return false, false
			}
			if method, ok := sel.Obj().(*types.Func); ok {
				recv := method.Signature().Recv()
				return false, recv != nil && deref(recv.Type()) != recv.Type()
			}
		case edge.ParenExpr_X:
		default:
			return false, false
		}
		c = c.Parent()
	}
}

// isStable reports whether no call can change v while an expression is being evaluated.
func (p *Package) isStable(v *types.Var) bool {
	u := p.variables[v]
	if v.Kind() == types.PackageVar {
		return v.Pkg() == p.types && !v.Exported() && !u.assigned && !u.addressed
	}
	return !u.addressed && (!u.captured || !u.assigned)
}

// holdsLastUse reports whether removing n could leave a variable or import unused.
func (f *file) holdsLastUse(n ast.Node) (holds bool) {
	ast.Inspect(n, func(m ast.Node) bool {
		switch m := m.(type) {
		case *ast.SelectorExpr:
			holds = holds || f.holdsLastUseOf(m.X, n)
			return !isIdent(m.X)
		case *ast.Ident:
			holds = holds || f.holdsLastUseOf(m, n)
		}
		return !holds
	})
	return holds
}

// holdsLastUseOf reports whether e names a local variable or an import that would be unused if n were removed.
func (f *file) holdsLastUseOf(e ast.Expr, n ast.Node) bool {
	id, _ := e.(*ast.Ident)
	obj := f.info.Uses[id]
	if obj == nil {
		return false
	}
	if pkg := obj.Pkg(); pkg != nil && pkg != f.types && obj.Parent() == pkg.Scope() {
		return true // The name comes from a dot import, whose other uses are not counted.
	}
	if v, ok := obj.(*types.Var); ok && (v.Kind() != types.LocalVar || contains(n, span{v.Pos(), v.Pos()})) {
		return false
	}
	u := f.variables[obj]
	return u != nil && contains(n, u.reads)
}

func isIdent(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}
