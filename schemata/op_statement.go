package schemata

import (
	"go/ast"
	"go/token"
	"slices"
)

// statementOperator deletes a statement, or all the statements of a case:
//
//	flush()  =>  if false { flush() }    // the patch
//	flush()  =>  if !s.On() { flush() }  // the schema
//
// It declines declarations, without which later code would not compile.
func statementOperator() operator {
	return operator{
		OperatorInfo{Name: "statement", Summary: "delete a call, assignment, ++, -- or send; empty a case", Before: "flush()", After: "(nothing)"},
		func(n node) {
			switch stmt := n.ast().(type) {
			case *ast.CaseClause:
				identity := []ast.Node{}
				for _, e := range stmt.List {
					identity = append(identity, e)
				}
				n.emptyCase(stmt.Body, identity)
			case *ast.CommClause:
				n.emptyCase(stmt.Body, []ast.Node{stmt.Comm})
			case ast.Stmt:
				if isInStatementList(n.cursor) && n.isDeletable(stmt) {
					n.deleteStatement(stmt)
				}
			}
		},
	}
}

// isDeletable reports whether the statement operator deletes statements like stmt. It leaves a call of panic to the error
// operator, and deleting _ = x would change nothing.
func (f *file) isDeletable(stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		_, isCall := ast.Unparen(stmt.X).(*ast.CallExpr)
		return isCall && !f.isPanic(stmt)
	case *ast.AssignStmt:
		return stmt.Tok != token.DEFINE && (f.hasEffect(stmt) || slices.ContainsFunc(stmt.Lhs, func(e ast.Expr) bool { return f.source(e) != "_" }))
	case *ast.IncDecStmt, *ast.SendStmt:
		return true
	}
	return false
}

// deleteStatement adds the mutant that leaves out stmt. For a simple assignment, a probe compares the two values:
//
//	p.n = n  =>  if !s.Try() { p.n = live.Differs(&s, n, p.n) }
func (n node) deleteStatement(stmt ast.Stmt) {
	c := n.skip(stmt, n.brief(stmt)+" is deleted")
	if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN && len(assign.Lhs) == 1 {
		// Storing the value that is there already changes nothing.
		if x, y := assign.Lhs[0], assign.Rhs[0]; isFieldPath(x) && n.probeCanCompare(y, n.typeOf(x)) {
			c.differsWhen = n.brief(x) + " != " + n.brief(y) + " beforehand"
			c.form = func(w schemaWriter) bool {
				w.wrap(stmt, guardLayer, "if !"+w.site()+".Try() { ", " }")
				w.wrap(y, operandLayer, w.call("Differs"), ", "+n.source(x)+")")
				return true
			}
		}
	}
	n.add(c)
}

// isFieldPath reports whether e is a variable or a chain of fields, such as a.b.c. Such an expression holds no mutant and
// has no effect, so a schema may repeat its text to read it an extra time.
func isFieldPath(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name != "_"
	case *ast.SelectorExpr:
		return isFieldPath(e.X)
	}
	return false
}

// emptyCase adds the mutant that leaves out the body of a case, unless the function would then lack a return. The parameter
// identity holds the case's expressions, which go into the mutant's ID.
func (n node) emptyCase(body []ast.Stmt, identity []ast.Node) {
	if len(body) == 0 || n.mustTerminate(n.cursor) {
		return
	}
	last := body[len(body)-1]
	if branch, ok := withoutLabels(last).(*ast.BranchStmt); ok && (branch.Tok == token.FALLTHROUGH || len(body) == 1 && branch.Tok == token.BREAK && branch.Label == nil) {
		return
	}
	if _, isDefer := last.(*ast.DeferStmt); len(body) == 1 && (isDefer || n.isDeletable(last) || n.isPanic(last)) {
		return // Deleting that one statement is the same mutant.
	}
	c := n.skip(span{body[0].Pos(), last.End()}, "the case is emptied")
	c.variant, c.identity = "case", identity
	n.add(c)
}
