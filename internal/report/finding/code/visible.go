package code

// This file estimates how much of a package's private state and code its callers, and so its tests, can observe.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// IsHidden reports whether n names a private field that no exported function uses in a result.
func (n Node) IsHidden() bool {
	if selector, ok := n.Syntax().(*ast.SelectorExpr); ok {
		n = n.At(selector.Sel)
	}
	field, ok := n.object().(*types.Var)
	return ok && field.IsField() && !field.Exported() && !slices.ContainsFunc(n.pkg.uses[field.Origin()], func(use Node) bool {
		stmt, _ := Enclosing[ast.Stmt](use)
		return Is[*ast.SelectorExpr](use.Parent()) && Is[*ast.ReturnStmt](stmt) && use.Declaration().isEntryPoint()
	})
}

// IsDiscarded reports whether n is a part of a private function's result that all callers assign to the blank identifier.
func (n Node) IsDiscarded() bool {
	stmt, syntax := Enclosing[*ast.ReturnStmt](n)
	owner, _ := stmt.function()
	function, ok := owner.Syntax().(*ast.FuncDecl)
	if !ok || function.Name.IsExported() || len(syntax.Results) != function.Type.Results.NumFields() {
		return false
	}
	index := slices.IndexFunc(syntax.Results, func(e ast.Expr) bool { return stmt.At(e).Contains(n) })
	uses := n.pkg.uses[n.pkg.info.Defs[function.Name]]
	return index >= 0 && len(uses) > 0 && !slices.ContainsFunc(uses, func(callee Node) bool {
		if Is[*ast.SelectorExpr](callee.Parent()) {
			callee = callee.Parent()
		}
		call, isCall := callee.Parent().Syntax().(*ast.CallExpr)
		targets := callee.Parent().Parent().targets()
		return !isCall || call.Fun != callee.Syntax() || len(targets) != len(syntax.Results) || targets[index].Name() != "_"
	})
}

// IsTrivial reports whether d is a function like a getter or a thin wrapper. Its body is a single return or call statement, with
// at most one call, == or != in it. Conversions do not count as calls.
func (d Declaration) IsTrivial() bool {
	if !d.IsFunction() {
		return false
	}
	function := d.pkg.functions[d.object]
	syntax, ok := function.Syntax().(*ast.FuncDecl)
	if !ok || len(syntax.Body.List) != 1 {
		return false
	}
	stmt := function.At(syntax.Body.List[0])
	steps := 0
	for part := range stmt.Within() {
		switch e := part.Syntax().(type) {
		case *ast.FuncLit, *ast.IndexExpr, *ast.CompositeLit:
			return false
		case *ast.BinaryExpr:
			if e.Op != token.EQL && e.Op != token.NEQ {
				return false
			}
			steps++
		case *ast.CallExpr:
			if !part.isConversion() {
				steps++
			}
		}
	}
	return (Is[*ast.ReturnStmt](stmt) || Is[*ast.ExprStmt](stmt)) && steps <= 1
}
