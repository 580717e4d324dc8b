package schemata

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// countSteps adds a step to each loop body, backward jump and function that may recurse, at or below c:
//
//	for i < n { … }  =>  for i < n { live.Step(); … }
//	goto again       =>  { live.Step(); goto again }
//
// A mutant that never ends then raises the step count without limit, which is how gomut recognises it. Unlike the elapsed
// time, the count does not depend on how busy the machine is.
func (r *rewriter) countSteps(c inspector.Cursor) {
	step := r.file.added.live + ".Step()"
	c.Inspect(nil, func(c inspector.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			return !forbidsAddedCalls(c)
		case *ast.BlockStmt:
			if isLoop(c.Parent().Node()) || isFunctionBody(c) && r.file.mayRecurse(c) {
				r.enter(n, stepLayer, step)
			}
		case *ast.BranchStmt:
			if n.Tok == token.GOTO && r.file.info.Uses[n.Label].Pos() < n.Pos() {
				r.wrap(n, stepLayer, "{ "+step+"; ", " }")
			}
		}
		return true
	})
}

// mayRecurse reports whether a function's body calls its own package, or a function that is chosen at run time.
func (p *Package) mayRecurse(body inspector.Cursor) bool {
	for c := range body.Preorder((*ast.CallExpr)(nil)) {
		if call := c.Node().(*ast.CallExpr); p.isOrdered(call) {
			if fn := typeutil.StaticCallee(p.info, call); fn == nil || fn.Pkg() == p.types {
				return true
			}
		}
	}
	return false
}
