package schemata

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// functions numbers the function bodies that hold mutants, from 1.
type functions map[inspector.Cursor]int

// owner returns the number of the function around c, or 0 if c is outside any function. The number is the function's index
// in the array hot. The first time that owner sees a function, it also inserts the copy of its original body (see
// keepOriginal).
func (fs functions) owner(r *rewriter, c inspector.Cursor) int {
	body, ok := functionBody(c)
	if !ok {
		return 0
	}
	if fs[body] == 0 {
		fs[body] = len(fs) + 1
		if r.file.canCopyBody(body) {
			r.keepOriginal(body, fs[body])
		}
	}
	return fs[body]
}

func (f *file) canCopyBody(body inspector.Cursor) bool {
	// The compiler numbers a function's closures (F.func1, F.func2), and a program can see those names in a stack trace.
	// Copying a body with closures would change the numbers.
	for range body.Preorder((*ast.FuncLit)(nil)) {
		return false
	}
	return !strings.Contains(f.source(body.Node()), "\n//line ")
}

// keepOriginal starts a function with a copy of its original body, which runs unless the active mutant lies in it:
//
//	func F(a, b int) int { return a + b }
//
// becomes
//
//	func F(a, b int) int { if !hot[1] { return a + b }; return live.Add(&s, a, b) }
//
// Without the copy, every function would pay for all its schemata in every trial, although a process has only one
// mutant. Labels belong to the whole function, so those in the copy are renamed.
func (r *rewriter) keepOriginal(body inspector.Cursor, number int) {
	f, block := r.file, body.Node().(*ast.BlockStmt)
	original := &rewriter{file: f}
	original.countSteps(body)
	for c := range body.Preorder((*ast.Ident)(nil)) {
		if id := c.Node().(*ast.Ident); id.Name != "_" {
			if _, isLabel := f.info.ObjectOf(id).(*types.Label); isLabel {
				original.wrap(id, originalLayer, f.added.prefix, "")
			}
		}
	}
	for c := range body.Children() {
		for stmt := range c.Preorder((*ast.AssignStmt)(nil)) {
			if withLabels(stmt) == c && !original.keepParameters(stmt.Node().(*ast.AssignStmt)) {
				return
			}
		}
	}
	inside := span{block.Lbrace + 1, block.Rbrace}
	end := "}"
	if f.signature(body).Results().Len() == 0 {
		end = "; return }"
	}
	r.enter(block, originalLayer, fmt.Sprintf("if !%s[%d] {%s%s%s", f.added.hot, number, f.lineDirectiveFor(inside.start), original.render(inside), end))
}

// keepParameters adapts a := statement in the copy of a body, if it assigns to a parameter or a named result. In the
// function's outermost block, := reuses such a variable. The copy lies in a nested block, where := would declare a new
// variable instead. So the copy assigns through a temporary variable:
//
//	n, err := read()  =>  n, _gomut_57 := read(); err = _gomut_57
//
// It reports false if that cannot be done.
func (r *rewriter) keepParameters(stmt *ast.AssignStmt) bool {
	if stmt.Tok != token.DEFINE {
		return true
	}
	for _, lhs := range stmt.Lhs {
		id := lhs.(*ast.Ident)
		if v, ok := r.file.info.Uses[id].(*types.Var); !ok || v.Kind() == types.LocalVar {
			continue
		}
		if _, isCall := ast.Unparen(stmt.Rhs[0]).(*ast.CallExpr); !isCall || len(stmt.Rhs) > 1 {
			return false // A temporary variable might not get the parameter's type.
		}
		temp := fmt.Sprintf("%s%d", r.file.added.prefix, r.file.offset(id.Pos()))
		r.replace(span{id.Pos(), id.End()}, temp)
		r.wrap(stmt, prefixLayer, "", "; "+id.Name+" = "+temp)
	}
	return true
}
