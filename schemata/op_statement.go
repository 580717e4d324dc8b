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
		func(s site) {
			switch n := s.node().(type) {
			case *ast.CaseClause:
				identity := []ast.Node{}
				for _, e := range n.List {
					identity = append(identity, e)
				}
				s.emptyCase(n.Body, identity)
			case *ast.CommClause:
				s.emptyCase(n.Body, []ast.Node{n.Comm})
			case ast.Stmt:
				if isInList(s.cursor) && s.isDeletable(n) {
					s.deleteStatement(n)
				}
			}
		},
	}
}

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
func (s site) deleteStatement(stmt ast.Stmt) {
	c := s.skip(stmt, s.brief(stmt)+" is deleted")
	if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN && len(assign.Lhs) == 1 {
		// Storing the value that is there already changes nothing.
		if x, y := assign.Lhs[0], assign.Rhs[0]; isFieldPath(x) && s.isComparableWith(y, s.typeOf(x)) {
			c.differsWhen = s.brief(x) + " != " + s.brief(y) + " beforehand"
			c.form = func(w schemaWriter) bool {
				w.wrap(stmt, guardLayer, "if !"+w.site()+".Try() { ", " }")
				w.wrap(y, operandLayer, w.call("Differs"), ", "+s.source(x)+")")
				return true
			}
		}
	}
	s.add(c)
}

// isFieldPath reports whether e is like a.b.c, which holds no mutant and can be read once more.
func isFieldPath(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name != "_"
	case *ast.SelectorExpr:
		return isFieldPath(e.X)
	}
	return false
}

// emptyCase adds the mutant that leaves out the body of a case, unless the function would then lack a return.
func (s site) emptyCase(body []ast.Stmt, identity []ast.Node) {
	if len(body) == 0 || s.mustTerminate(s.cursor) {
		return
	}
	last := body[len(body)-1]
	if branch, ok := withoutLabels(last).(*ast.BranchStmt); ok && (branch.Tok == token.FALLTHROUGH || len(body) == 1 && branch.Tok == token.BREAK && branch.Label == nil) {
		return
	}
	if _, isDefer := last.(*ast.DeferStmt); len(body) == 1 && (isDefer || s.isDeletable(last) || s.isPanic(last)) {
		return // Deleting that one statement is the same mutant.
	}
	c := s.skip(span{body[0].Pos(), last.End()}, "the case is emptied")
	c.variant, c.identity = "case", identity
	s.add(c)
}
