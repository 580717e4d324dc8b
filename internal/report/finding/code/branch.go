package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Branch is one outcome of a decision, as in branch coverage: a condition is true or is false, a clause is chosen, or a range
// loop is entered. It need not have code of its own: an if statement without else still has two branches. The zero Branch stands
// for none. Branches are comparable.
type Branch struct {
	// At is a boolean expression (a whole condition or an operand of one), a clause of a switch or select, or a range loop.
	At Node
	// Holds is the value of the expression. It is true for a clause that is chosen, and for a loop that is entered.
	Holds bool
}

// A Guard is a branch that control must take to get to some node.
type Guard struct {
	Branch
	// Implicit is set for a guard that a reader tends to take for granted: that an earlier if statement did not leave the block,
	// that an earlier case or link of an else-if chain did not match, or that a loop is entered. It is not set if the node lies
	// in the branch's own if block, else block or clause.
	Implicit bool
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
				guards = append(guards, Guard{Branch: Branch{outer.At(syntax.Cond), true}})
			case syntax.Else:
				guards = append(guards, Guard{Branch{outer.At(syntax.Cond), false}, Is[*ast.IfStmt](inner)})
			}
		case *ast.ForStmt:
			if inner.Syntax() == syntax.Body && syntax.Cond != nil {
				guards = append(guards, Guard{Branch{outer.At(syntax.Cond), true}, true})
			}
		case *ast.RangeStmt:
			if inner.Syntax() == syntax.Body {
				guards = append(guards, Guard{Branch{outer, true}, true})
			}
		case *ast.BlockStmt:
			guards = append(guards, inner.earlierExits()...)
		case *ast.CaseClause, *ast.CommClause:
			if Is[ast.Stmt](inner) {
				guards = append(append(guards, inner.earlierExits()...), Guard{Branch: outer.Chosen()})
			}
			guards = append(guards, outer.earlierCases()...)
		}
	}
	return guards
}

// earlierExits returns a guard for each if statement before n in its block that ends in a return, a jump or a panic. Control gets
// to n only if that statement's condition is false.
func (n Node) earlierExits() (guards []Guard) {
	for cursor, ok := n.cursor.PrevSibling(); ok; cursor, ok = cursor.PrevSibling() {
		var chain []Guard
		for stmt := (Node{n.pkg, cursor}); Is[*ast.IfStmt](stmt); {
			syntax := stmt.Syntax().(*ast.IfStmt)
			cond := stmt.At(syntax.Cond)
			if !(Branch{cond, true}).Exit().Valid() {
				break
			}
			chain = append(chain, Guard{Branch{cond, false}, true})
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

// earlierCases returns a guard for each condition that a switch without a tag must find false before it comes to the clause n. It
// returns none if an earlier clause falls through, since control may then get to n although that clause matched.
func (n Node) earlierCases() (guards []Guard) {
	for cursor, ok := n.cursor.PrevSibling(); ok; cursor, ok = cursor.PrevSibling() {
		branch := Node{n.pkg, cursor}.Chosen()
		if jump, ok := branch.Exit().Syntax().(*ast.BranchStmt); ok && jump.Tok == token.FALLTHROUGH {
			return nil
		}
		if branch.At.IsCondition() {
			guards = append(guards, Guard{branch.Opposite(), true})
		}
	}
	return guards
}

// Chosen returns the branch into the clause n. For a clause that is a single condition, as in "case x > 0:", it is the true
// branch of that condition, so that it equals the branch which a mutant of the condition asks for.
func (n Node) Chosen() Branch {
	if clause, ok := n.Syntax().(*ast.CaseClause); ok && len(clause.List) == 1 && n.At(clause.List[0]).IsCondition() {
		return Branch{n.At(clause.List[0]), true}
	}
	return Branch{n, true}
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

// Body returns the block or clause that the branch leads into. It returns the zero Node if there is none, as for the false branch
// of an if statement without an else block, and also for the condition of a for statement.
func (b Branch) Body() Node {
	owner := b.At
	if b.At.IsCondition() {
		owner = b.At.Parent()
	}
	switch syntax := owner.Syntax().(type) {
	case *ast.IfStmt:
		if b.Holds {
			return owner.At(syntax.Body)
		}
		if block, ok := syntax.Else.(*ast.BlockStmt); ok {
			return owner.At(block)
		}
	case *ast.RangeStmt:
		return owner.At(syntax.Body)
	case *ast.CaseClause, *ast.CommClause:
		if b.Holds {
			return owner
		}
	}
	return Node{}
}

// Statements returns the statements of the branch's body.
func (b Branch) Statements() (statements []Node) {
	body := b.Body()
	if !body.Valid() {
		return nil
	}
	for cursor := range body.cursor.Children() {
		if stmt := (Node{body.pkg, cursor}); Is[ast.Stmt](stmt) {
			statements = append(statements, stmt)
		}
	}
	return statements
}

// Exit returns the last statement of the branch's body if that is a return, a jump or a panic, and otherwise the zero Node.
func (b Branch) Exit() Node {
	statements := b.Statements()
	if len(statements) == 0 {
		return Node{}
	}
	last := statements[len(statements)-1]
	if Is[*ast.ReturnStmt](last) || Is[*ast.BranchStmt](last) || last.IsPanic() {
		return last
	}
	return Node{}
}

// OnlySkips reports whether b is the false branch of an if statement that has no else and whose body does not end in an exit.
// Both branches then go on at the same statement, and b only skips the body.
func (b Branch) OnlySkips() bool {
	stmt, ok := b.At.Parent().Syntax().(*ast.IfStmt)
	return ok && b.At.IsCondition() && !b.Holds && stmt.Else == nil && !b.Opposite().Exit().Valid()
}

// WorksOnOperands reports whether the branch's condition is that of a loop, or guards a body that uses a variable which the
// condition tests. Such a body tends to have no effect at the boundary, as in "if n > 0 { total += n }". A body that uses other
// variables, as in "if n > 9 { name += "+" }", has its full effect there.
func (b Branch) WorksOnOperands() bool {
	body := Branch{b.At, true}.Body()
	if !b.At.IsCondition() || !body.Valid() {
		return Is[*ast.ForStmt](b.At.Parent())
	}
	tested := b.At.variables()
	return slices.ContainsFunc(body.variables(), func(v *types.Var) bool { return slices.Contains(tested, v) })
}

// IsFailingDefault reports whether the branch is the default clause of a switch on values, and ends in a panic or an error.
func (b Branch) IsFailingDefault() bool {
	clause, ok := b.At.Syntax().(*ast.CaseClause)
	return ok && clause.List == nil && Is[*ast.SwitchStmt](b.At.Parent().Parent()) && b.Exit().Fails()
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

// Opposite returns the other branch of the same condition.
func (b Branch) Opposite() Branch { return Branch{b.At, !b.Holds} }

// BoundsSameValue reports whether both branches compare the same left side by <, <=, > or >=, as "n < 300" and "n < 400" do.
// Together they may mark out a range of that value.
func (b Branch) BoundsSameValue(other Branch) bool {
	x, op, _ := b.At.Operands()
	otherX, otherOp, _ := other.At.Operands()
	isOrder := func(op token.Token) bool { return IsComparison(op) && op != token.EQL && op != token.NEQ }
	return isOrder(op) && isOrder(otherOp) && x.valueKey() != "" && x.valueKey() == otherX.valueKey()
}

// DependsOnGlobal reports whether the condition is just a package-level variable or its negation. A test has to set that
// variable.
func (b Branch) DependsOnGlobal() bool { return b.withoutNegation().At.isGlobal() }

// Flag returns the local variable if the condition is just that variable or its negation, as in "if found". It returns the zero
// Node if the variable has a single [Node.Origin], as the ok of "v, ok := m[k]" has, since it then only names that expression.
func (b Branch) Flag() Node {
	flag := b.withoutNegation().At
	if origin, _ := flag.Origin(); !flag.IsLocal() || origin.Valid() {
		return Node{}
	}
	return flag
}

// withoutNegation returns the same branch without a leading !: "!x is true" becomes "x is false".
func (b Branch) withoutNegation() Branch {
	if not, ok := b.At.Syntax().(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return Branch{b.At.At(not.X), !b.Holds}.withoutNegation()
	}
	return b
}

// FailedCall returns the call that must have returned an error for control to take the branch: f(), for the true branch of "if
// err := f(); err != nil". It returns the zero Node for any other kind of branch.
func (b Branch) FailedCall() Node {
	x, op, y := b.At.Operands()
	if op != token.NEQ && op != token.EQL || y.Name() != "nil" || (op == token.NEQ) != b.Holds || !x.isError() {
		return Node{}
	}
	if origin, _ := x.Origin(); origin.Callee() != "" {
		return origin
	}
	return Node{}
}

// Failure returns the branch that control takes if the call in the statement n fails. It reports false unless n assigns only the
// call's error, as "_, err = f()" does, and the if statement that n starts or precedes tests that error.
func (n Node) Failure() (Branch, bool) {
	assign, ok := n.Syntax().(*ast.AssignStmt)
	if !ok || slices.ContainsFunc(n.targets(), func(target Node) bool { return target.Name() != "_" && !target.isError() }) {
		return Branch{}, false
	}
	check := n.Parent()
	if next, ok := n.cursor.NextSibling(); ok && !Is[*ast.IfStmt](check) {
		check = Node{n.pkg, next}
	}
	stmt, ok := check.Syntax().(*ast.IfStmt)
	if !ok {
		return Branch{}, false
	}
	branch := Branch{check.At(stmt.Cond), true}
	return branch, branch.FailedCall() == n.At(assign.Rhs[0])
}

// Decides returns the whole boolean expression that part belongs to, with the value that it has when part decides it. It also
// returns the values that the other operands must have for part to decide. For example, if part is "b is false" in "a && b || c",
// then whole is false, and others is "a is true" and "c is false".
func Decides(part Branch) (whole Branch, others []Branch) {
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
			others = slices.Insert(others, 0, Branch{x, neutral})
		default:
			others = append(others, Branch{y, neutral})
		}
		whole.At = parent
	}
}
