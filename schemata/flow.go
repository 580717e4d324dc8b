package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// evaluationRoot returns the largest piece of code around the node that is evaluated as a unit: a simple statement, a
// variable declaration, an operand of && or ||, or an expression in the header of an if, for, switch or case. The compiler
// may reorder the reads of variables within such a unit (see effects.go), so a patched copy repeats all of it.
//
//	x = f(a + 1)      // The root of a + 1 is the assignment.
//	if ok && a+1 > b  // Here it is a+1 > b.
func (n node) evaluationRoot() inspector.Cursor {
	c := n.cursor
	for isExpr(c) {
		switch parent := c.Parent().Node().(type) {
		case *ast.BinaryExpr:
			if isLogical(parent.Op) {
				return c
			}
		case *ast.TypeAssertExpr:
			if parent.Type == nil { // x.(type)
				return c
			}
		case *ast.UnaryExpr:
			if c.Parent().Parent().ParentEdgeKind() == edge.CommClause_Comm {
				return c
			}
		case *ast.SendStmt:
			if c.Parent().ParentEdgeKind() == edge.CommClause_Comm {
				return c
			}
		case *ast.ValueSpec:
			isGlobal := c.Parent().Parent().ParentEdgeKind() == edge.File_Decls
			if isGlobal && len(parent.Values) > 1 { // Each package-level variable is initialised by itself.
				return c
			}
		case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.CaseClause:
			return c
		}
		c = c.Parent()
	}
	return c
}

func isExpr(c inspector.Cursor) bool {
	_, ok := c.Node().(ast.Expr)
	return ok
}

// isInStatementList reports whether the statement at c stands where any statement may, and not in a header such as that of a
// for loop.
func isInStatementList(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body, edge.LabeledStmt_Stmt:
		return true
	}
	return false
}

// withLabels returns the statement at c with the labels before it.
func withLabels(c inspector.Cursor) inspector.Cursor {
	for c.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		c = c.Parent()
	}
	return c
}

func withoutLabels(stmt ast.Stmt) ast.Stmt {
	if labeled, ok := stmt.(*ast.LabeledStmt); ok {
		return withoutLabels(labeled.Stmt)
	}
	return stmt
}

// isLast reports whether nothing but empty statements follows c in its parent.
func isLast(c inspector.Cursor) bool {
	for next, ok := c.NextSibling(); ok; next, ok = next.NextSibling() {
		if _, empty := next.Node().(*ast.EmptyStmt); !empty {
			return false
		}
	}
	return true
}

func isFunctionBody(c inspector.Cursor) bool {
	return c.ParentEdgeKind() == edge.FuncDecl_Body || c.ParentEdgeKind() == edge.FuncLit_Body
}

// functionBody returns the body of the innermost function around c, if there is one.
func functionBody(c inspector.Cursor) (inspector.Cursor, bool) {
	for block := range c.Enclosing((*ast.BlockStmt)(nil)) {
		if isFunctionBody(block) {
			return block, true
		}
	}
	return c, false
}

// signature returns the signature of the innermost function around c.
func (p *Package) signature(c inspector.Cursor) *types.Signature {
	body, _ := functionBody(c)
	if decl, ok := body.Parent().Node().(*ast.FuncDecl); ok {
		return p.info.Defs[decl.Name].(*types.Func).Signature()
	}
	return p.typeOf(body.Parent().Node().(*ast.FuncLit)).Underlying().(*types.Signature)
}

// mustTerminate reports whether the function would be missing a return if control could get past the statement at c.
func (p *Package) mustTerminate(c inspector.Cursor) bool {
	for ; !isFunctionBody(c); c = c.Parent() {
		switch c.Node().(type) {
		case *ast.CaseClause, *ast.CommClause:
			continue
		}
		switch c.ParentEdgeKind() {
		case edge.ForStmt_Body, edge.RangeStmt_Body:
			return false
		case edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body:
			if !isLast(c) {
				return false
			}
		}
	}
	return p.signature(c).Results().Len() > 0
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

// branchTarget returns the statement that a break would leave, or a continue would repeat, if it stood at c. The token tok
// says which of the two is meant, and label may be nil.
func (p *Package) branchTarget(c inspector.Cursor, tok token.Token, label *ast.Ident) (inspector.Cursor, bool) {
	for ; !isFunctionBody(c); c = c.Parent() {
		switch c.Node().(type) {
		case *ast.ForStmt, *ast.RangeStmt:
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if tok == token.CONTINUE {
				continue
			}
		default:
			continue
		}
		if labeled, ok := c.Parent().Node().(*ast.LabeledStmt); label == nil || ok && labeled.Label.Name == label.Name {
			return c, true
		}
	}
	return c, false
}

// branches returns the statements at or below c that jump with tok.
func branches(c inspector.Cursor, tok token.Token) []inspector.Cursor {
	return slices.DeleteFunc(slices.Collect(c.Preorder((*ast.BranchStmt)(nil))), func(b inspector.Cursor) bool {
		return b.Node().(*ast.BranchStmt).Tok != tok
	})
}

// isPanic reports whether n is a statement that calls the built-in panic.
func (p *Package) isPanic(n ast.Node) bool {
	stmt, ok := n.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := ast.Unparen(stmt.X).(*ast.CallExpr)
	return ok && p.builtinName(call) == "panic"
}

// callOf returns the call that a statement makes or defers, or nil.
func callOf(stmt ast.Node) (call *ast.CallExpr) {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		call, _ = ast.Unparen(stmt.X).(*ast.CallExpr)
	case *ast.DeferStmt:
		call = stmt.Call
	}
	return call
}
