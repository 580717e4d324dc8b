package schemata

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
)

// variableOperator assigns from another local variable of the same type:
//
//	best = left  =>  best = right                                     // the patch
//	best = left  =>  if s.On() { best = right } else { best = left }  // the schema
func variableOperator() operator {
	return operator{
		OperatorInfo{Name: "variable", Optional: true, Summary: "assign from another variable of the same type", Before: "best = left", After: "best = right"},
		func(n node) {
			if n.cursor.ParentEdgeKind() == edge.AssignStmt_Rhs {
				stmt := n.cursor.Parent().Node().(*ast.AssignStmt)
				target, _ := stmt.Lhs[n.cursor.ParentEdgeIndex()].(*ast.Ident)
				n.readAnotherVariable(n.info.Uses[target])
			}
		},
	}
}

// readAnotherVariable adds the mutant that replaces the node, if it is a local variable, by another variable of the same
// type. It chooses the most recently declared one that is in scope, but never except.
func (n node) readAnotherVariable(except types.Object) {
	id, _ := n.ast().(*ast.Ident)
	v, ok := n.info.Uses[id].(*types.Var)
	if !ok || v.Kind() == types.PackageVar {
		return
	}
	var best types.Object
	fileScope := n.info.Scopes[n.syntax]
	for scope := fileScope.Innermost(id.Pos()); scope != nil && scope != fileScope && best == nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			other, ok := scope.Lookup(name).(*types.Var)
			if ok && other != v && other != except && types.Identical(other.Type(), v.Type()) &&
				n.lookup(name, id.Pos()) == other && (best == nil || other.Pos() > best.Pos()) {
				best = other
			}
		}
	}
	if best == nil {
		return
	}
	if c, ok := n.substitute(id, v.Type(), best.Name()); ok {
		// The patch may wrap the new variable in a closure, to keep the old one in use. Go runs a call before it reads
		// the variables beside it, so the schema must keep that closure, or it could read another value.
		c.variant, c.minimalCompiles = best.Name(), false
		c.identity = []ast.Node{id, n.cursor.Parent().Node()}
		n.add(c)
	}
}
