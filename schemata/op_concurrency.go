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
// The first two run a patched copy. The schema of the third guards each call with the same if !s.On(). A Lock is removed
// together with its Unlock, because unlocking a mutex that is not locked is a fatal error, so any test would kill the
// mutant.
func concurrencyOperator() operator {
	return operator{
		OperatorInfo{
			Name: "concurrency", Optional: true,
			Summary: "drop go, remove a Lock with its Unlock, pass context.Background()",
			Before:  "go send(ctx)", After: "send(ctx)",
		},
		func(n node) {
			switch code := n.ast().(type) {
			case *ast.GoStmt:
				n.add(change{description: "go is dropped", edits: []edit{replace(span{code.Pos(), code.Call.Pos()}, "")}})
			case *ast.ExprStmt:
				n.removeLock(code)
			case ast.Expr:
				if n.cursor.ParentEdgeKind() == edge.CallExpr_Args {
					n.dropContext(code)
				}
			}
		},
	}
}

// mutexCall returns the receiver's source and the method's name, if stmt calls or defers a method of package sync. Otherwise
// both are empty.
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
func (n node) removeLock(lock *ast.ExprStmt) {
	mutex, method := n.mutexCall(lock)
	if method != "Lock" && method != "RLock" || !isInStatementList(n.cursor) {
		return
	}
	unlock := strings.TrimSuffix(method, "Lock") + "Unlock"
	stmts := []ast.Node{lock}
	body, _ := functionBody(n.cursor)
	for c := range body.Preorder((*ast.ExprStmt)(nil), (*ast.DeferStmt)(nil)) {
		m, name := n.mutexCall(c.Node())
		if m != mutex || c.Node().Pos() <= lock.Pos() {
			continue
		}
		if owner, _ := functionBody(c); owner != body || name == method || !isInStatementList(c) {
			break
		}
		if name == unlock {
			stmts = append(stmts, c.Node())
		}
	}
	if len(stmts) == 1 {
		return
	}
	c := n.skip(lock, n.brief(lock)+" and its "+unlock+" are removed")
	deletions := []edit{*c.minimal}
	for _, stmt := range stmts[1:] {
		skip := n.skip(stmt, "")
		c.edits, deletions = append(c.edits, skip.edits...), append(deletions, *skip.minimal)
	}
	c.minimal = new(n.merge(deletions))
	c.form = func(w schemaWriter) bool {
		for _, stmt := range stmts {
			w.skip(stmt)
		}
		return true
	}
	n.add(c)
}

// dropContext passes context.Background() in place of the node, if that is some other context.
func (n node) dropContext(arg ast.Expr) {
	t := n.typeOf(arg)
	if !isInterface(t) || t.String() != "context.Context" || n.info.Types[arg].IsType() {
		return
	}
	if call, ok := ast.Unparen(arg).(*ast.CallExpr); ok && (n.calleeName(call) == "context.Background" || n.calleeName(call) == "context.TODO") {
		return
	}
	if background, ok := n.qualified("context", "Background()", arg.Pos()); ok {
		if c, ok := n.substitute(arg, t, background); ok {
			c.identity = []ast.Node{arg, n.cursor.Parent().Node()}
			n.add(c)
		}
	}
}
