package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// recordWrites notes the assignments of a file.
func (n Node) recordWrites() {
	for stmt := range n.Within() {
		for _, target := range stmt.targets() {
			if variable := target.root().object(); variable != nil {
				n.pkg.writes[variable] = append(n.pkg.writes[variable], stmt)
			}
		}
	}
}

// targets returns what n assigns to.
func (n Node) targets() (targets []Node) {
	switch stmt := n.Syntax().(type) {
	case *ast.AssignStmt:
		for _, e := range stmt.Lhs {
			targets = append(targets, n.At(e))
		}
	case *ast.IncDecStmt:
		targets = append(targets, n.At(stmt.X))
	}
	return targets
}

// root returns the variable that n is a part of: p, for p.items[i].
func (n Node) root() Node {
	switch e := n.Syntax().(type) {
	case *ast.SelectorExpr:
		return n.At(e.X).root()
	case *ast.IndexExpr:
		return n.At(e.X).root()
	case *ast.StarExpr:
		return n.At(e.X).root()
	}
	return n
}

// variables returns the variables and fields that n uses. In p.name, that is only the field.
func (n Node) variables() (variables []*types.Var) {
	for part := range n.Within() {
		if selector, ok := part.Parent().Syntax().(*ast.SelectorExpr); ok && selector.X == part.Syntax() {
			if _, isField := n.pkg.info.Uses[selector.Sel].(*types.Var); isField {
				continue
			}
		}
		if variable, ok := part.object().(*types.Var); ok {
			variables = append(variables, variable)
		}
	}
	return variables
}

// lastWrite returns the last statement before the identifier n that assigns to its variable.
func (n Node) lastWrite() Node {
	function, _ := Enclosing[*ast.FuncDecl](n)
	for _, stmt := range slices.Backward(n.pkg.writes[n.object()]) {
		if function.Contains(stmt) && stmt.Syntax().End() <= n.Syntax().Pos() {
			return stmt
		}
	}
	return Node{}
}

// rewritingLoop returns the innermost loop around the identifier n that assigns to its variable.
func (n Node) rewritingLoop() Node {
	for outer := range n.Outward() {
		if (Is[*ast.ForStmt](outer) || Is[*ast.RangeStmt](outer)) && slices.ContainsFunc(n.pkg.writes[n.object()], outer.Contains) {
			return outer
		}
	}
	return Node{}
}

// body returns the body of the loop n.
func (n Node) body() Node {
	switch loop := n.Syntax().(type) {
	case *ast.ForStmt:
		return n.At(loop.Body)
	case *ast.RangeStmt:
		return n.At(loop.Body)
	}
	return Node{}
}

// Origin returns the expression that the identifier n has its value from: f(), for the err after "v, err := f()". That expression
// may have several results, of which n holds the one at index (here 1). The origin is the zero Node if n may have its value from
// elsewhere, as when the last assignment lies in a block that does not hold n.
func (n Node) Origin() (origin Node, index int) {
	write := n.lastWrite()
	assign, ok := write.Syntax().(*ast.AssignStmt)
	scope := write.Parent()
	if Is[*ast.IfStmt](scope) {
		scope = scope.Parent() // What an if statement starts with runs whichever way it goes.
	}
	loop := n.rewritingLoop()
	if !ok || assign.Tok != token.ASSIGN && assign.Tok != token.DEFINE || !scope.Contains(n) || loop.Valid() && !loop.body().Contains(write) {
		return Node{}, 0
	}
	index = slices.IndexFunc(write.targets(), func(target Node) bool { return target.object() == n.object() })
	switch {
	case index < 0:
		return Node{}, 0
	case len(assign.Rhs) == 1:
		return write.At(assign.Rhs[0]), index
	case index < len(assign.Rhs):
		return write.At(assign.Rhs[index]), 0
	}
	return Node{}, 0
}

// Assigns reports whether the statement n assigns to the variable that the identifier stands for.
func (n Node) Assigns(variable Node) bool { return slices.Contains(n.pkg.writes[variable.object()], n) }

// IsLocal reports whether n is an identifier that its function declares, other than as a parameter.
func (n Node) IsLocal() bool {
	_, function := Enclosing[*ast.FuncDecl](n)
	variable := n.object()
	return function != nil && function.Body != nil && variable != nil && function.Body.Pos() < variable.Pos() && variable.Pos() < function.End()
}

// isGlobal reports whether n is an identifier for a package-level variable.
func (n Node) isGlobal() bool {
	variable, ok := n.object().(*types.Var)
	return ok && variable.Parent() == n.pkg.types.Scope()
}

// WritesState reports whether n assigns to something that may outlive the call: a field, an element or a package-level variable.
func (n Node) WritesState() bool {
	return slices.ContainsFunc(n.targets(), func(target Node) bool { return !Is[*ast.Ident](target) || target.isGlobal() })
}
