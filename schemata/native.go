package schemata

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// natives numbers, from 1, the function bodies that hold mutants. Where it can, such a body starts
// with a copy of its original self, which runs at full speed unless the active mutant lies in it.
type natives map[inspector.Cursor]int

// owner returns the number of the function around c, or 0 for none.
func (ns natives) owner(l *loom, c inspector.Cursor) int {
	body, ok := functionBody(c)
	if !ok {
		return 0
	}
	if ns[body] == 0 {
		ns[body] = len(ns) + 1
		if l.file.canCopyBody(body) {
			l.weaveNative(body, ns[body])
		}
	}
	return ns[body]
}

func (f *file) canCopyBody(body inspector.Cursor) bool {
	// A second copy would renumber closures, whose names a program can see.
	for range body.Preorder((*ast.FuncLit)(nil)) {
		return false
	}
	return !strings.Contains(f.source(body.Node()), "\n//line ")
}

func (l *loom) weaveNative(body inspector.Cursor, number int) {
	f, block := l.file, body.Node().(*ast.BlockStmt)
	native := &loom{file: f}
	native.countSteps(body)
	for c := range body.Preorder((*ast.Ident)(nil)) {
		if id := c.Node().(*ast.Ident); id.Name != "_" {
			if _, isLabel := f.info.ObjectOf(id).(*types.Label); isLabel {
				native.wrap(id, nativeLayer, "_gomut_", "")
			}
		}
	}
	for c := range body.Children() {
		for stmt := range c.Preorder((*ast.AssignStmt)(nil)) {
			if withLabels(stmt) == c && !native.keepParameters(stmt.Node().(*ast.AssignStmt)) {
				return
			}
		}
	}
	inside := span{block.Lbrace + 1, block.Rbrace}
	end := "}"
	if f.signature(body).Results().Len() == 0 {
		end = "; return }"
	}
	l.enter(block, nativeLayer, fmt.Sprintf("if !%s[%d] {%s%s%s", hotName, number, f.resync(inside.start), native.render(inside), end))
}

// keepParameters stops a := from declaring anew, in the copy's block, the parameters and results
// that it assigns in the function's own block. It reports false if it cannot.
func (l *loom) keepParameters(stmt *ast.AssignStmt) bool {
	if stmt.Tok != token.DEFINE {
		return true
	}
	for _, lhs := range stmt.Lhs {
		id := lhs.(*ast.Ident)
		if v, ok := l.file.info.Uses[id].(*types.Var); !ok || v.Kind() == types.LocalVar {
			continue
		}
		if _, isCall := ast.Unparen(stmt.Rhs[0]).(*ast.CallExpr); !isCall || len(stmt.Rhs) > 1 {
			return false // a temporary variable might not get the parameter's type
		}
		temp := fmt.Sprintf("_gomut_%d", l.file.offset(id.Pos()))
		l.replace(span{id.Pos(), id.End()}, temp)
		l.wrap(stmt, prefixLayer, "", "; "+id.Name+" = "+temp)
	}
	return true
}
