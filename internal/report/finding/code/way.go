package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Way is one direction that control can take. Ways are comparable.
type Way struct {
	// At is a condition, a clause of a switch or select statement, or a range loop.
	At Node
	// Holds is the value of a condition. It is true for a clause that is chosen, and for a loop that is entered.
	Holds bool
}

// A Guard is a way that control must take to get to some node.
type Guard struct {
	Way
	// Passed is set if the node does not lie in the way's own branch, but after another that was not taken.
	Passed bool
}

// Guards returns the guards of n, the nearest first. The caller must not change them.
func (n Node) Guards() []Guard {
	if !n.Valid() {
		return nil
	}
	if _, known := n.pkg.guards[n]; !known {
		n.pkg.guards[n] = n.findGuards()
	}
	return n.pkg.guards[n]
}

func (n Node) findGuards() (guards []Guard) {
	for inner := range n.Outward() {
		outer := inner.Parent()
		switch syntax := outer.Syntax().(type) {
		case *ast.IfStmt:
			switch inner.Syntax() {
			case syntax.Body:
				guards = append(guards, Guard{Way: Way{outer.At(syntax.Cond), true}})
			case syntax.Else:
				guards = append(guards, Guard{Way{outer.At(syntax.Cond), false}, Is[*ast.IfStmt](inner)})
			}
		case *ast.ForStmt:
			if inner.Syntax() == syntax.Body && syntax.Cond != nil {
				guards = append(guards, Guard{Way{outer.At(syntax.Cond), true}, true})
			}
		case *ast.RangeStmt:
			if inner.Syntax() == syntax.Body {
				guards = append(guards, Guard{Way{outer, true}, true})
			}
		case *ast.BlockStmt:
			guards = append(guards, inner.earlierExits()...)
		case *ast.CaseClause, *ast.CommClause:
			if Is[ast.Stmt](inner) {
				guards = append(append(guards, inner.earlierExits()...), Guard{Way: outer.Chosen()})
			}
			guards = append(guards, outer.earlierCases()...)
		}
	}
	return guards
}

// earlierExits returns the conditions, among the statements before n in its block, under which control would have left the block.
func (n Node) earlierExits() (guards []Guard) {
	for cursor, ok := n.cursor.PrevSibling(); ok; cursor, ok = cursor.PrevSibling() {
		var chain []Guard
		for stmt := (Node{n.pkg, cursor}); Is[*ast.IfStmt](stmt); {
			syntax := stmt.Syntax().(*ast.IfStmt)
			cond := stmt.At(syntax.Cond)
			if !(Way{cond, true}).Exit().Valid() {
				break
			}
			chain = append(chain, Guard{Way{cond, false}, true})
			if syntax.Else == nil {
				break
			}
			stmt = stmt.At(syntax.Else)
		}
		slices.Reverse(chain)
		guards = append(guards, chain...)
	}
	return guards
}

// earlierCases returns the conditions that a switch without a tag has tried before it comes to the clause n.
func (n Node) earlierCases() (guards []Guard) {
	for cursor, ok := n.cursor.PrevSibling(); ok; cursor, ok = cursor.PrevSibling() {
		way := Node{n.pkg, cursor}.Chosen()
		if jump, ok := way.Exit().Syntax().(*ast.BranchStmt); ok && jump.Tok == token.FALLTHROUGH {
			return nil
		}
		if way.At.IsCondition() {
			guards = append(guards, Guard{way.Opposite(), true})
		}
	}
	return guards
}

// Chosen returns the way into the clause n. For a clause that is a single condition, it is that of the condition.
func (n Node) Chosen() Way {
	if clause, ok := n.Syntax().(*ast.CaseClause); ok && len(clause.List) == 1 && n.At(clause.List[0]).IsCondition() {
		return Way{n.At(clause.List[0]), true}
	}
	return Way{n, true}
}

// IsCondition reports whether n is the whole condition of an if or for statement, or of a clause in a switch without a tag.
func (n Node) IsCondition() bool {
	switch n.Parent().Syntax().(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return Is[ast.Expr](n)
	case *ast.CaseClause:
		stmt, ok := n.Parent().Parent().Parent().Syntax().(*ast.SwitchStmt)
		return ok && stmt.Tag == nil && Is[ast.Expr](n)
	}
	return false
}

// Branch returns the block or clause that the way leads into, if it has one of its own.
func (w Way) Branch() Node {
	owner := w.At
	if w.At.IsCondition() {
		owner = w.At.Parent()
	}
	switch syntax := owner.Syntax().(type) {
	case *ast.IfStmt:
		if w.Holds {
			return owner.At(syntax.Body)
		}
		if block, ok := syntax.Else.(*ast.BlockStmt); ok {
			return owner.At(block)
		}
	case *ast.RangeStmt:
		return owner.At(syntax.Body)
	case *ast.CaseClause, *ast.CommClause:
		if w.Holds {
			return owner
		}
	}
	return Node{}
}

// Statements returns the statements of the way's branch.
func (w Way) Statements() (statements []Node) {
	branch := w.Branch()
	if !branch.Valid() {
		return nil
	}
	for cursor := range branch.cursor.Children() {
		if stmt := (Node{branch.pkg, cursor}); Is[ast.Stmt](stmt) {
			statements = append(statements, stmt)
		}
	}
	return statements
}

// Exit returns the statement that ends the way's branch by leaving it: a return, a jump or a panic.
func (w Way) Exit() Node {
	statements := w.Statements()
	if len(statements) == 0 {
		return Node{}
	}
	last := statements[len(statements)-1]
	if Is[*ast.ReturnStmt](last) || Is[*ast.BranchStmt](last) || last.IsPanic() {
		return last
	}
	return Node{}
}

// OnlySkips reports whether all that the way does is to pass over a branch which would have come back to the same place.
func (w Way) OnlySkips() bool {
	stmt, ok := w.At.Parent().Syntax().(*ast.IfStmt)
	return ok && w.At.IsCondition() && !w.Holds && stmt.Else == nil && !w.Opposite().Exit().Valid()
}

// WorksOnOperands reports whether the way's condition is that of a loop, or of a branch that uses one of the variables it tests.
// Such a branch tends to do less and less as they near the boundary, unlike one that a mere threshold turns on.
func (w Way) WorksOnOperands() bool {
	branch := Way{w.At, true}.Branch()
	if !w.At.IsCondition() || !branch.Valid() {
		return Is[*ast.ForStmt](w.At.Parent())
	}
	tested := w.At.variables()
	return slices.ContainsFunc(branch.variables(), func(v *types.Var) bool { return slices.Contains(tested, v) })
}

// IsLastResort reports whether the way is the default clause of a switch on values, and only fails.
func (w Way) IsLastResort() bool {
	clause, ok := w.At.Syntax().(*ast.CaseClause)
	return ok && clause.List == nil && Is[*ast.SwitchStmt](w.At.Parent().Parent()) && w.Exit().Fails()
}

// FollowsLoop reports whether the statement n comes right after a loop that may return.
func (n Node) FollowsLoop() bool {
	cursor, ok := n.cursor.PrevSibling()
	if !ok {
		return false
	}
	loop := Node{n.pkg, cursor}
	return (Is[*ast.ForStmt](loop) || Is[*ast.RangeStmt](loop)) && slices.ContainsFunc(slices.Collect(loop.Within()), Is[*ast.ReturnStmt])
}

// Opposite returns the other way of the same condition.
func (w Way) Opposite() Way { return Way{w.At, !w.Holds} }

// Neighbours reports whether both ways compare the same expression, so that together they mark out a range of it.
func (w Way) Neighbours(other Way) bool {
	x, op, _ := w.At.Operands()
	otherX, otherOp, _ := other.At.Operands()
	isOrder := func(op token.Token) bool { return IsComparison(op) && op != token.EQL && op != token.NEQ }
	return isOrder(op) && isOrder(otherOp) && x.valueKey() != "" && x.valueKey() == otherX.valueKey()
}

// IsSetting reports whether the way depends only on a package-level variable, which a test has to set.
func (w Way) IsSetting() bool { return w.bare().At.isGlobal() }

// Flag returns the local variable that the way depends on alone, unless a single expression defines that.
func (w Way) Flag() Node {
	flag := w.bare().At
	if origin, _ := flag.Origin(); !flag.IsLocal() || origin.Valid() {
		return Node{}
	}
	return flag
}

// bare returns the same way without negations.
func (w Way) bare() Way {
	if not, ok := w.At.Syntax().(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return Way{w.At.At(not.X), !w.Holds}.bare()
	}
	return w
}

// FailedCall returns the call that must have returned an error for control to go this way.
func (w Way) FailedCall() Node {
	x, op, y := w.At.Operands()
	if op != token.NEQ && op != token.EQL || y.Name() != "nil" || (op == token.NEQ) != w.Holds || !x.isError() {
		return Node{}
	}
	if origin, _ := x.Origin(); origin.Callee() != "" {
		return origin
	}
	return Node{}
}

// Failure returns the way that control takes if the call in the statement n fails, provided that n keeps only the call's error.
func (n Node) Failure() (Way, bool) {
	assign, ok := n.Syntax().(*ast.AssignStmt)
	if !ok || slices.ContainsFunc(n.targets(), func(target Node) bool { return target.Name() != "_" && !target.isError() }) {
		return Way{}, false
	}
	check := n.Parent()
	if next, ok := n.cursor.NextSibling(); ok && !Is[*ast.IfStmt](check) {
		check = Node{n.pkg, next}
	}
	stmt, ok := check.Syntax().(*ast.IfStmt)
	if !ok {
		return Way{}, false
	}
	way := Way{check.At(stmt.Cond), true}
	return way, way.FailedCall() == n.At(assign.Rhs[0])
}

// Decides returns the whole boolean expression that part belongs to, the value that it then has,
// and the values that the other parts must have for this part to decide it.
func Decides(part Way) (whole Way, others []Way) {
	whole = part
	for {
		parent := whole.At.Parent()
		x, op, y := parent.Operands()
		not, isUnary := parent.Syntax().(*ast.UnaryExpr)
		switch neutral := op == token.LAND; {
		case isUnary && not.Op == token.NOT:
			whole.Holds = !whole.Holds
		case op != token.LAND && op != token.LOR:
			return whole, others
		case y == whole.At:
			others = slices.Insert(others, 0, Way{x, neutral})
		default:
			others = append(others, Way{y, neutral})
		}
		whole.At = parent
	}
}
