package schemata

import (
	"go/ast"
	"strings"

	"golang.org/x/tools/go/ast/edge"
)

// concurrencyOperator makes three kinds of change:
//
//	go send(ctx)               =>  send(ctx)
//	send(ctx)                  =>  send(context.Background())
//	mu.Lock(); …; mu.Unlock()  =>  if false { mu.Lock() }; …; if false { mu.Unlock() }
//
// The first two run a patched copy. The schema of the third guards each call with the same if !s.On(). A Lock goes
// with its Unlock because unlocking a free mutex is a fatal error, by which any test would kill the mutant.
func concurrencyOperator() operator {
	return operator{
		OperatorInfo{
			Name: "concurrency", Optional: true,
			Summary: "drop go, remove a Lock with its Unlock, pass context.Background()",
			Before:  "go send(ctx)", After: "send(ctx)",
		},
		func(s site) {
			switch n := s.node().(type) {
			case *ast.GoStmt:
				s.add(change{description: "go is dropped", edits: []edit{replace(span{n.Pos(), n.Call.Pos()}, "")}})
			case *ast.ExprStmt:
				s.removeLock(n)
			case ast.Expr:
				if s.cursor.ParentEdgeKind() == edge.CallExpr_Args {
					s.dropContext(n)
				}
			}
		},
	}
}

// mutexCall returns the mutex and the method of a statement that calls or defers one of package sync's.
func (f *file) mutexCall(stmt ast.Node) (mutex, method string) {
	call := callOf(stmt)
	if strings.HasPrefix(f.calleeName(call), "sync.") {
		if sel, ok := call.Fun.(*ast.SelectorExpr); ok {
			return f.source(sel.X), sel.Sel.Name
		}
	}
	return "", ""
}

// removeLock removes a Lock, and each Unlock of the same mutex up to the function's next Lock of it.
func (s site) removeLock(lock *ast.ExprStmt) {
	mutex, method := s.mutexCall(lock)
	if method != "Lock" && method != "RLock" || !isInList(s.cursor) {
		return
	}
	unlock := strings.TrimSuffix(method, "Lock") + "Unlock"
	stmts := []ast.Node{lock}
	body, _ := functionBody(s.cursor)
	for c := range body.Preorder((*ast.ExprStmt)(nil), (*ast.DeferStmt)(nil)) {
		m, name := s.mutexCall(c.Node())
		if m != mutex || c.Node().Pos() <= lock.Pos() {
			continue
		}
		if owner, _ := functionBody(c); owner != body || name == method || !isInList(c) {
			break
		}
		if name == unlock {
			stmts = append(stmts, c.Node())
		}
	}
	if len(stmts) == 1 {
		return
	}
	c := s.skip(lock, s.brief(lock)+" and its "+unlock+" are removed")
	for _, stmt := range stmts[1:] {
		c.edits = append(c.edits, s.skip(stmt, "").edits...)
	}
	c.form = func(w schemaWriter) bool {
		for _, stmt := range stmts {
			w.skip(stmt)
		}
		return true
	}
	s.add(c)
}

// dropContext passes context.Background() in place of the site, if that is some other context.
func (s site) dropContext(arg ast.Expr) {
	t := s.typeOf(arg)
	if !isInterface(t) || t.String() != "context.Context" || s.info.Types[arg].IsType() {
		return
	}
	if call, ok := ast.Unparen(arg).(*ast.CallExpr); ok && (s.calleeName(call) == "context.Background" || s.calleeName(call) == "context.TODO") {
		return
	}
	if background, ok := s.qualified("context", "Background()", arg.Pos()); ok {
		if c, ok := s.substitute(arg, t, background); ok {
			c.identity = []ast.Node{arg, s.cursor.Parent().Node()}
			s.add(c)
		}
	}
}
