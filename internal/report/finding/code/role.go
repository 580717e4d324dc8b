package code

// This file guesses from the syntax and the names of code what it is for, such as logging, locking or pooling.

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// Shape returns the kinds of syntax node in the body of the function d, with repeats in a row left out. Functions that differ
// only in names and values have the same shape. It is empty if d is no function.
func (d Declaration) Shape() string {
	if !d.IsFunction() {
		return ""
	}
	function := d.pkg.functions[d.object]
	syntax, ok := function.Syntax().(*ast.FuncDecl)
	if !ok {
		return ""
	}
	var kinds []string
	for part := range function.At(syntax.Body).Within() {
		kinds = append(kinds, fmt.Sprintf("%T", part.Syntax()))
	}
	return strings.Join(slices.Compact(kinds), " ")
}

// IsFixed reports whether the expression n is made of constants and private package-level variables that nothing assigns to,
// so that no input has a say in its value.
func (n Node) IsFixed() bool {
	for part := range n.Within() {
		switch part.Syntax().(type) {
		case *ast.CallExpr:
			if !part.isConversion() {
				return false
			}
		case *ast.Ident:
			object := part.object()
			variable, isVariable := object.(*types.Var)
			if object == nil || isVariable && !variable.IsField() && (!part.isGlobal() || variable.Exported() || len(n.pkg.writes[variable]) > 0) {
				return false
			}
		}
	}
	return Is[ast.Expr](n)
}

func (n Node) isConversion() bool {
	call, ok := n.Syntax().(*ast.CallExpr)
	if !ok {
		return false
	}
	_, isType := n.At(call.Fun).object().(*types.TypeName)
	return isType || Is[*ast.ArrayType](n.At(call.Fun))
}

var (
	logCall = regexp.MustCompile(`(^|\.)_?\w*([lL]ogger|\b[sk]?log|Log)\.(Trace|Debug|Info|Warn|Warning|Error|Print)(f|ln|w|Context)?$`)
	logName = regexp.MustCompile(`(?i)trace|debug|info|warn|error|print|log|write`)
)

// OnlyLogs reports whether the statement n writes to a log, in a function whose name does not make that its job.
func (n Node) OnlyLogs() bool {
	stmt, ok := n.Syntax().(*ast.ExprStmt)
	return ok && logCall.MatchString(n.At(stmt.X).Callee()) && n.Declaration().Valid() && !logName.MatchString(n.Declaration().Name())
}

var lockCall = regexp.MustCompile(`(^|\.)R?(Lock|Unlock)$`)

// Locks reports whether n is a call, or a statement with a call, that takes or releases a lock.
func (n Node) Locks() bool { return lockCall.MatchString(n.Call().Callee()) }

// Call returns the call that the statement n consists of, or else n.
func (n Node) Call() Node {
	switch stmt := n.Syntax().(type) {
	case *ast.ExprStmt:
		return n.At(stmt.X)
	case *ast.DeferStmt:
		return n.At(stmt.Call)
	}
	return n
}

var poolCall = regexp.MustCompile(`(?i)pool\w*\.put$`)

// Recycles reports whether n lies in, or is a call of, a function that is there to hand its argument or receiver back to a pool.
func (n Node) Recycles() bool {
	function, _ := Enclosing[*ast.FuncDecl](n)
	if function.endsInPool() {
		return true
	}
	call, ok := n.Syntax().(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := n.At(call.Fun)
	if selector, ok := callee.Syntax().(*ast.SelectorExpr); ok {
		callee = callee.At(selector.Sel)
	}
	if function := n.pkg.functions[callee.object()]; function.Valid() {
		return function.endsInPool()
	}
	// The methods of other packages are known only by their names.
	return callee.Name() == "Free" && len(call.Args) == 0
}

// endsInPool reports whether the function n puts what it was given into a pool, and calls nothing else but to clear it.
func (n Node) endsInPool() bool {
	function, ok := n.Syntax().(*ast.FuncDecl)
	if !ok || function.Body == nil || len(function.Body.List) == 0 {
		return false
	}
	last, ok := function.Body.List[len(function.Body.List)-1].(*ast.ExprStmt)
	if !ok || !poolCall.MatchString(n.At(last.X).Callee()) {
		return false
	}
	for part := range n.At(function.Body).Within() {
		if part.Callee() != "" && !clearingCall.MatchString(part.Callee()) && part != n.At(last.X) {
			return false
		}
	}
	return true
}

var clearingCall = regexp.MustCompile(`(?i)(^|\.)(reset|clear|free|len|cap)$`)
