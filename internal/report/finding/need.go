package finding

// This file works out, from a mutant's operator and the code around it, what a test must do to kill the mutant. There are two
// main paths. A mutant that changes the value of a condition needs an input on which the condition decides differently
// (fromDecision). Any other mutant needs an input that gets to its statement, and a check of what that does (fromStatement).

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// A need is what a test must do to kill one mutant.
type need struct {
	mutant  *result.Mutant
	subject *subject
	node    code.Node // what the mutant changes; not valid without the source
	field   code.Node // the name of the field, if the mutant leaves one out of a literal
	// isNew is set if there is a baseline and it does not accept the mutant.
	isNew bool

	// branch is the branch that the test must take, or the zero Branch if the function's main path will do.
	branch code.Branch
	// constraints is what must all be true of the test's input.
	constraints []code.Constraint
	// isNarrow is set if the constraints ask for more than it takes to enter the branch. For example, any age from 18 up makes
	// "age < 18" false, but only 18 itself kills the mutant "age <= 18".
	isNarrow bool
	// check is what the test must assert, as a clause that can follow "check that". If it is empty and there is no detail, any
	// sign that the branch was taken will do.
	check string
	// detail is set in place of check if the change shows only for some inputs, and gomut cannot say which.
	detail detail

	// risk is the kind of bug that the tests would miss here. It goes into the rank. See rank.go.
	risk risk
	// minorReason, if set, says why the mutant is probably not worth a test. See minor.go.
	minorReason minorReason
	// These hold the results of [need.estimateChance] and [need.estimateVisibility], which sorting asks for many times.
	chance, visibility float64
}

// A detail describes a change inside an expression or a table, for advice of the form "check an input for which the result would
// differ if `100` becomes `101` in `n*19/100`".
type detail struct {
	change  string // the change in words, or the quoted entry of a table
	place   string // the quoted code around the change, the table's name, or a line number
	inTable bool   // the change lies in a literal of a slice, array or map
}

// needOf returns the need of the undetected mutant m.
func (s *subject) needOf(m *result.Mutant, index *code.Index) need {
	n := need{mutant: m, subject: s, node: index.Find(m, m.Plain.Start, m.Plain.End), risk: exactValue}
	if m.Operator == "operand" {
		n.node = index.Find(m, m.Start, m.End) // m.Plain spans the && or || too, and only the operand is wanted.
	}
	if m.Operator == "concurrency" && strings.HasSuffix(m.Description, "Unlock are removed") {
		// m.Plain reaches to the last Unlock, and only the Lock is wanted.
		lock, _ := code.Enclosing[*ast.ExprStmt](index.Find(m, m.Start, m.Start+1))
		n.node = lock.Call()
	}
	switch part, constraint, isDecision := n.decision(); {
	case m.Operator == "body" && m.Status == result.Survived:
		n.risk = wholeBody
	case m.Operator == "body":
		n.risk = returnedValue
	case !n.node.Valid():
		n.fromReport()
	case isDecision:
		n.fromDecision(part, constraint)
	default:
		n.fromStatement()
	}
	switch {
	case !n.node.Valid():
	case n.node.Call().Recycles():
		n.minorReason = shortcut
	case m.Operator != "body":
		n.minorReason = n.whyMinor()
	}
	n.chance, n.visibility = n.estimateChance(), n.estimateVisibility()
	return n
}

// lacksInput reports whether the tests need a new input to kill the mutant, so that a new assertion alone would not do. Mostly
// the verdict says so. But a changed literal counts as infected whenever it is reached, so its verdict cannot tell. If such a
// literal is the bound of a comparison or lies in a table, it is taken to need a particular input.
func (n need) lacksInput() bool {
	m := n.mutant
	return m.Status == result.NotCovered || m.Reason == result.NotInfected || n.detail.inTable || m.Operator == "literal" && n.risk == boundaryValue
}

// fromReport fills in the need from the mutant's own fields, for when its source is missing or has changed.
func (n *need) fromReport() {
	n.detail = detail{change: n.changeText(), place: fmt.Sprint("line ", n.mutant.Line)}
	if n.mutant.DiffersWhen != "" {
		n.narrowTo(code.Quote(n.mutant.DiffersWhen))
	}
}

// decision reports whether the mutant changes the value of a boolean expression. If so, part is that expression, which may be an
// operand of a larger condition, with the value that the original must have for the mutant to differ. For example, a condition
// that is forced to false differs only where it should be true. If the mutant differs only at one value, as <= does from <, then
// boundary names that value; otherwise it is nil.
func (n need) decision() (part code.Branch, boundary *code.Constraint, ok bool) {
	node, m := n.node, n.mutant
	_, op, y := node.Operands()
	switch {
	case !node.Valid():
	case m.Operator == "condition":
		return code.Branch{At: node, Holds: m.Plain.Text == "false"}, nil, node.IsCondition()
	case m.Operator == "return" && node.Constant() == nil && (m.Plain.Text == "true" || m.Plain.Text == "false"):
		return code.Branch{At: node, Holds: m.Plain.Text == "false"}, nil, true
	case m.Operator == "statement":
		// To delete "err = f()" before "if err != nil" changes that condition, and shows only when f fails.
		failure, ok := node.Failure()
		return failure, nil, ok
	case m.Operator == "logical" && y.Valid():
		// x && y differs from x || y if x is true and y false, and x || y from x && y if x is false and y true.
		return code.Branch{At: y, Holds: op == token.LOR}, nil, true
	case m.Operator == "operand", m.Operator == "negate" && code.IsComparison(op), m.Operator == "unary" && strings.HasPrefix(node.Source(), "!"):
		// An operand of && decides the whole by being false, and one of || by being true. For a condition that stands alone
		// either value would do; true is chosen, since the advice can then name what its branch does.
		_, around, _ := node.Parent().Operands()
		return code.Branch{At: node, Holds: around != token.LAND}, nil, true
	case m.Operator == "boundary" && code.IsComparison(op):
		return code.Branch{At: node, Holds: op == token.LEQ || op == token.GEQ}, new(node.Boundary(0)), true
	case m.Operator == "literal" && node.Constant() != nil:
		return boundDecision(node)
	}
	return code.Branch{}, nil, false
}

// boundDecision is [need.decision] for the mutant of a literal. It is a decision only if the literal is a side of a comparison.
func boundDecision(literal code.Node) (part code.Branch, boundary *code.Constraint, ok bool) {
	comparison := literal.Parent()
	x, op, _ := comparison.Operands()
	switch {
	case op == token.EQL, op == token.NEQ:
		return code.Branch{At: comparison, Holds: op == token.EQL}, nil, true
	case !code.IsComparison(op):
		return code.Branch{}, nil, false
	}
	// The mutant adds one to the literal. In n < 10 and n >= 10, the value that then changes sides is 10 itself.
	// In n <= 10 and n > 10 it is 11. With the literal on the left, the comparison is read in reverse.
	isStrict := op == token.LSS || op == token.GTR
	literalChangesSides := op == token.LSS || op == token.GEQ
	if x == literal {
		literalChangesSides = !literalChangesSides
	}
	if literalChangesSides {
		return code.Branch{At: comparison, Holds: !isStrict}, new(comparison.Boundary(0)), true
	}
	return code.Branch{At: comparison, Holds: isStrict}, new(comparison.Boundary(1)), literal.Constant().Kind() == constant.Int
}

// fromDecision fills in the need from the results of [need.decision]. Beside the changed part, it constrains the other operands
// of the condition so that they leave the outcome to that part: a change to b in "a && b" shows only if a is true. The
// constraints are in the order of the source.
func (n *need) fromDecision(part code.Branch, boundary *code.Constraint) {
	whole, others := code.Decides(part)
	n.branch, n.isNarrow, n.risk = whole, boundary != nil || len(others) > 0, riskOfBranch(whole)
	own := part.Constraints()
	if boundary != nil {
		own = []code.Constraint{*boundary}
	}
	var later []code.Constraint
	for _, other := range others {
		switch {
		case other.At.Compare(part.At) < 0:
			n.constraints = append(n.constraints, other.Constraints()...)
		case code.Contradict(append(other.At.Preconditions(), own...)):
			// This later operand has no value for the input that is asked for, so it gets no constraint.
			// In "p != nil && p.ok", a test with a nil p cannot also make p.ok true.
		default:
			later = append(later, other.Constraints()...)
		}
	}
	n.constraints = slices.Concat(n.constraints, own, later)
	switch {
	case boundary != nil:
		n.risk = boundaryValue
	case n.isNarrow:
		n.risk = partOfCondition
	}
	if n.mutant.Operator == "return" {
		n.risk = returnedValue
	}
	if !whole.At.IsCondition() && !code.Is[*ast.ReturnStmt](whole.At.Parent()) {
		n.check = fmt.Sprintf("the outcome reflects that %s is %t", whole.At.Quoted(), whole.Holds)
	}
}

// fromStatement fills in the need of a mutant that changes what a statement does: the test must get to the statement and check
// its effect.
func (n *need) fromStatement() {
	stmt, _ := code.Enclosing[ast.Stmt](n.node)
	if n.mutant.Description == "the case is emptied" {
		for outer := range n.node.Outward() {
			if start, _ := outer.Offsets(); start < n.mutant.Plain.Start && (code.Is[*ast.CaseClause](outer) || code.Is[*ast.CommClause](outer)) {
				n.branch = outer.Chosen()
				n.constraints, n.risk = n.branch.Constraints(), riskOfBranch(n.branch)
				return
			}
		}
	}
	n.branch = n.branchTo(n.node)
	if n.branch.At.Valid() {
		n.constraints = n.branch.Constraints()
	}
	if code.Is[*ast.ReturnStmt](stmt) && stmt.FollowsLoop() {
		n.narrowTo("the loop ends without returning")
	}
	n.check, n.risk = stmt.Effect(), n.riskOfStatement(stmt)

	table, entry := tableAround(n.node)
	switch m := n.mutant; {
	case m.Operator == "loop":
		n.fromLoop()
	case m.Operator == "branch":
		n.fromJump()
	case m.Operator == "field":
		n.fromField()
	case table.Valid() && m.Operator != "return" && m.Status == result.Survived:
		n.check, n.risk, n.detail = "", tableEntry, detail{entry.Quoted(), tableName(table), true}
		if code.Is[*ast.CompositeLit](entry) && strings.HasSuffix(entry.Quoted(), "…`") {
			// An entry that is too long to quote may not show the value.
			n.detail.change, n.detail.place = n.node.Quoted(), entry.Quoted()
		}
	case n.check == "", n.isDetail(stmt):
		n.check, n.risk, n.detail = "", exactValue, detail{change: n.changeText(), place: expressionAround(n.node).Quoted()}
	}
	if n.mutant.Reason == result.NotInfected {
		n.narrowToInfection(stmt)
	}
}

// branchTo returns the branch that best tells a reader how to get to node. That is the nearest guard which is not obvious. It is
// obvious that a loop is entered, and that an earlier check for errors passes. Even such a guard is returned if tests reach its
// condition but not the mutant, since it is then the very thing that no test achieves.
func (n need) branchTo(node code.Node) code.Branch {
	stmt, _ := code.Enclosing[ast.Stmt](node)
	for _, guard := range node.Guards() {
		isLoop := code.Is[*ast.RangeStmt](guard.At) || code.Is[*ast.ForStmt](guard.At.Parent())
		isObvious := guard.Implicit && (isLoop || guard.Opposite().Exit().Fails() && !stmt.Fails())
		if !isObvious || n.mutant.Status == result.NotCovered && n.subject.reaches(guard.At) {
			return guard.Branch
		}
	}
	return code.Branch{}
}

// narrowTo adds a constraint, given only in words, that goes beyond taking the branch.
func (n *need) narrowTo(text string) {
	n.constraints, n.isNarrow = append(n.constraints, code.Constraint{Text: text}), true
}

// narrowToInfection is for a mutant that tests reach but never infect. It asks for values with which stmt would differ from the
// mutant.
func (n *need) narrowToInfection(stmt code.Node) {
	assign, isAssign := stmt.Syntax().(*ast.AssignStmt)
	switch m := n.mutant; {
	case m.Operator == "loop", m.Operator == "branch", m.Operator == "field":
		// fromLoop, fromJump and fromField have already asked for those values.
	case m.Operator == "statement" && isAssign:
		n.narrowTo(stmt.At(assign.Rhs[0]).Quoted() + " differs from what " + stmt.At(assign.Lhs[0]).Quoted() + " holds already")
	case m.Operator == "return", m.Operator == "error":
		if origin, _ := n.node.Origin(); !origin.Valid() || origin != n.branch.FailedCall() {
			n.narrowTo(n.node.Differs(m.Plain.Text))
		}
	case m.DiffersWhen != "":
		n.narrowTo(code.Quote(m.DiffersWhen))
	case n.detail == detail{}:
		n.check, n.detail = "", detail{change: n.changeText(), place: expressionAround(n.node).Quoted()}
	}
}

// fromLoop is for a mutant that skips a loop or stops it after one round. It asks for an input on which the lost rounds matter.
func (n *need) fromLoop() {
	n.risk, n.check = branchTaken, "every round of the loop has its effect"
	for outer := range n.node.Outward() {
		switch loop := outer.Syntax().(type) {
		case *ast.ForStmt:
			if loop.Cond != nil {
				n.narrowTo(outer.At(loop.Cond).Quoted() + " holds at first")
			}
			return
		case *ast.RangeStmt:
			n.narrowTo(outer.At(loop.X).Quoted() + " has several elements and a later one matters")
			return
		}
	}
}

// fromJump is for a mutant that swaps break and continue. The two differ only if the loop has rounds left, so it asks for that.
func (n *need) fromJump() {
	rest := "the loop has rounds left"
	for outer := range n.node.Outward() {
		loop, isRange := outer.Syntax().(*ast.RangeStmt)
		if isRange {
			rest = "more of " + outer.At(loop.X).Quoted() + " follows"
		}
		if isRange || code.Is[*ast.ForStmt](outer) {
			break
		}
	}
	n.narrowTo(rest)
	n.check = "the loop goes on with the rest"
	if n.mutant.Plain.Text == "continue" {
		n.check = "the loop stops there"
	}
}

// fromField is for a mutant that leaves a field out of a struct literal. It asks for a check of that field.
func (n *need) fromField() {
	name := strings.TrimSuffix(strings.TrimPrefix(n.mutant.Description, "field "), " is left out")
	for outer := range n.node.Outward() {
		literal, ok := outer.Syntax().(*ast.CompositeLit)
		if start, _ := outer.Offsets(); !ok || start >= n.mutant.Plain.Start {
			continue
		}
		for _, element := range literal.Elts {
			if field, ok := element.(*ast.KeyValueExpr); ok && outer.At(field.Key).Name() == name {
				n.field = outer.At(field.Key)
				n.check, n.risk = "the field "+code.Quote(name)+" is set to "+outer.At(field.Value).Quoted(), lostWrite
				if n.mutant.Reason == result.NotInfected {
					n.narrowTo(outer.At(field.Value).Quoted() + " is not the zero value")
				}
				return
			}
		}
	}
	n.check = "the field " + code.Quote(name) + " is set"
}

// isDetail reports whether the mutant is a survivor that changes something deep in a statement whose effect tests seem to check.
// They seem to if no coarse mutant of the statement ran unnoticed, and no mutant of the whole body is undetected. To ask for a
// check of the effect would then not help: the tests need other values, for which the change alters the effect.
func (n need) isDetail(stmt code.Node) bool {
	if n.mutant.Status != result.Survived || isCoarse(n.mutant) || n.node.Parent() == stmt || n.node == stmt || isWording(n.node) {
		return false
	}
	function, _ := code.Enclosing[*ast.FuncDecl](stmt)
	return !n.subject.hasIn(stmt, func(m *result.Mutant) bool { return isCoarse(m) && m.Reason == result.NotCaught }) &&
		!n.subject.hasIn(function, func(m *result.Mutant) bool { return m.Operator == "body" && isUndetected(m) })
}

// isCoarse reports whether m takes away all of a statement's effect, or all of a result.
func isCoarse(m *result.Mutant) bool {
	return slices.Contains([]string{"statement", "defer", "error", "return"}, m.Operator)
}

// changeText returns the mutant's description with the code in it between backquotes, as in "`100` becomes `101`".
func (n need) changeText() string {
	description := n.mutant.Description
	for _, verb := range []string{" is deleted", " is dropped"} {
		if text, ok := strings.CutSuffix(description, verb); ok {
			return code.Quote(text) + verb
		}
	}
	before, after, ok := strings.Cut(description, " becomes ")
	switch {
	case !ok:
		return description
	case n.mutant.Operator == "body":
		return before + " becomes " + code.Quote(after)
	}
	return code.Quote(before) + " becomes " + code.Quote(after)
}

// expressionAround returns enough of the code around node to recognize it by: the nearest call, or else the whole expression.
func expressionAround(node code.Node) code.Node {
	whole := node
	for code.Is[ast.Expr](whole.Parent()) && !code.Is[*ast.KeyValueExpr](whole) && (whole == node || whole.Callee() == "") {
		whole = whole.Parent()
	}
	if whole == node && (code.Is[*ast.BasicLit](node) || code.Is[*ast.Ident](node)) && whole.Parent().Valid() {
		return whole.Parent()
	}
	return whole
}

// tableName names the variable that a table is assigned to, if there is one.
func tableName(table code.Node) string {
	switch owner := table.Parent().Syntax().(type) {
	case *ast.AssignStmt:
		return table.Parent().At(owner.Lhs[0]).Quoted()
	case *ast.ValueSpec:
		return code.Quote(owner.Names[0].Name)
	}
	return "the table"
}

// tableAround returns the outermost literal of a slice, array or map that node lies in, and the element of it that holds node.
func tableAround(node code.Node) (table, entry code.Node) {
	for inner := range node.Outward() {
		if !code.Is[ast.Expr](inner) {
			break
		}
		if literal, ok := inner.Parent().Syntax().(*ast.CompositeLit); ok {
			switch literal.Type.(type) {
			case *ast.ArrayType, *ast.MapType:
				table, entry = inner.Parent(), inner
			}
		}
	}
	return table, entry
}
