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
		func(s site) {
			if s.cursor.ParentEdgeKind() == edge.AssignStmt_Rhs {
				stmt := s.cursor.Parent().Node().(*ast.AssignStmt)
				target, _ := stmt.Lhs[s.cursor.ParentEdgeIndex()].(*ast.Ident)
				s.readAnotherVariable(s.info.Uses[target])
			}
		},
	}
}

// readAnotherVariable replaces the site, if it is a local variable, by the latest declared other one of its type.
func (s site) readAnotherVariable(except types.Object) {
	id, _ := s.node().(*ast.Ident)
	v, ok := s.info.Uses[id].(*types.Var)
	if !ok || v.Kind() == types.PackageVar {
		return
	}
	var best types.Object
	fileScope := s.info.Scopes[s.syntax]
	for scope := fileScope.Innermost(id.Pos()); scope != nil && scope != fileScope && best == nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			other, ok := scope.Lookup(name).(*types.Var)
			if ok && other != v && other != except && types.Identical(other.Type(), v.Type()) &&
				s.lookup(name, id.Pos()) == other && (best == nil || other.Pos() > best.Pos()) {
				best = other
			}
		}
	}
	if best == nil {
		return
	}
	if c, ok := s.substitute(id, v.Type(), best.Name()); ok {
		// The patch may wrap the new variable in a closure, to keep the old one in use. Go runs a call before it reads
		// the plain variables beside it, so the schema must keep that closure, or it could read another value.
		c.variant, c.plainCompiles = best.Name(), false
		c.identity = []ast.Node{id, s.cursor.Parent().Node()}
		s.add(c)
	}
}
