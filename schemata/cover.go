package schemata

import (
	"bytes"
	"go/ast"
	"slices"
)

// coverPrefix starts the names of the variables that cmd/cover adds to a package.
const coverPrefix = "goCover_"

// isCoverCounter reports whether cmd/cover inserted the statement.
func (f *file) isCoverCounter(stmt ast.Stmt) bool {
	if !f.hasCover {
		return false
	}
	text := f.text[f.offset(stmt.Pos()):]
	return bytes.HasPrefix(text, []byte(coverPrefix)) || bytes.HasPrefix(text, []byte("_cover_atomic_."))
}

// hideCoverCounters removes the statements that cmd/cover has inserted from the syntax tree, so that operators see only the
// user's statements. The counters still work, because the rewriter edits the file's text, in which they remain.
func (f *file) hideCoverCounters() {
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			n.List = slices.DeleteFunc(n.List, f.isCoverCounter)
		case *ast.CaseClause:
			n.Body = slices.DeleteFunc(n.Body, f.isCoverCounter)
		case *ast.CommClause:
			n.Body = slices.DeleteFunc(n.Body, f.isCoverCounter)
		case *ast.LabeledStmt:
			if f.isCoverCounter(n.Stmt) {
				n.Stmt = &ast.EmptyStmt{Semicolon: n.Stmt.Pos(), Implicit: true}
			}
		}
		return true
	})
}
