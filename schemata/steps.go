package schemata

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// countSteps makes every endless run at or below c count without end.
func (l *loom) countSteps(c inspector.Cursor) {
	const step = liveName + ".Step()"
	c.Inspect(nil, func(c inspector.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			return !mustNotGrow(c)
		case *ast.BlockStmt:
			if isLoop(c.Parent().Node()) || isFunctionBody(c) && l.file.mayRecurse(c) {
				l.enter(n, stepLayer, step)
			}
		case *ast.BranchStmt:
			if n.Tok == token.GOTO && l.file.info.Uses[n.Label].Pos() < n.Pos() {
				l.wrap(n, stepLayer, "{ "+step+"; ", " }")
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
