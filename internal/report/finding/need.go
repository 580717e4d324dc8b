package finding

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
	isNew   bool

	// way is the branch that the test must take, or the zero Way for the function's main path.
	way code.Way
	// claims is what must be true of the input. If narrow is set, that is more than it takes to enter that branch.
	claims []code.Claim
	narrow bool
	// check is what the test must look at, as a clause. If it is empty, any outcome of the way will do.
	check string
	// detail is set in place of check for a value that only some inputs bring to light, such as one in a table.
	detail detail

	// stake is the kind of fault that could hide behind the mutant, and sets its rank. See rank.go.
	stake stake
	// minor, if set, says why the mutant is probably not worth a test, and lowers its rank. See minor.go.
	minor minor
	// Sorting asks for these many times, so they are worked out once. See chance.go.
	chance, visibility float64
}

// A detail is a change that the test must notice, and the code around it. Both are quoted.
type detail struct {
	change, place string
	inTable       bool
}

func (s *subject) needOf(m *result.Mutant, index *code.Index) need {
	n := need{mutant: m, subject: s, node: index.Find(m, m.Plain.Start, m.Plain.End), stake: exactValue}
	if m.Operator == "operand" {
		n.node = index.Find(m, m.Start, m.End) // The plain form also takes the operator away.
	}
	switch part, claim, isDecision := n.decision(); {
	case m.Operator == "body" && m.Status == result.Survived:
		n.stake = wholeBody
	case m.Operator == "body":
		n.stake = returnedValue
	case !n.node.Valid():
		n.fromReport()
	case isDecision:
		n.fromDecision(part, claim)
	default:
		n.fromStatement()
	}
	switch {
	case !n.node.Valid():
	case n.node.Call().Recycles():
		n.minor = shortcut
	case m.Operator != "body":
		n.minor = n.whyMinor()
	}
	n.chance, n.visibility = n.estimateChance(), n.estimateVisibility()
	return n
}

// lacksInput reports whether no assertion could help without a new input. A changed literal counts as infected
// whenever it is reached, so its verdict cannot tell, but one that is a bound or lies in a table asks for a certain input.
func (n need) lacksInput() bool {
	m := n.mutant
	return m.Status == result.NotCovered || m.Reason == result.NotInfected || n.detail.inTable || m.Operator == "literal" && n.stake == boundaryValue
}

// fromReport fills in the need from what the report alone says.
func (n *need) fromReport() {
	n.detail = detail{change: n.changeText(), place: fmt.Sprint("line ", n.mutant.Line)}
	if n.mutant.DiffersWhen != "" {
		n.narrowTo(code.Quote(n.mutant.DiffersWhen))
	}
}

// decision returns the part of a condition that the mutant changes, with the value for which the change shows.
// If it shows only at a boundary, the claim says where.
func (n need) decision() (part code.Way, boundary *code.Claim, ok bool) {
	node, m := n.node, n.mutant
	_, op, y := node.Operands()
	switch {
	case !node.Valid():
	case m.Operator == "condition":
		return code.Way{At: node, Holds: m.Plain.Text == "false"}, nil, node.IsCondition()
	case m.Operator == "return" && node.Constant() == nil && (m.Plain.Text == "true" || m.Plain.Text == "false"):
		return code.Way{At: node, Holds: m.Plain.Text == "false"}, nil, true
	case m.Operator == "statement":
		failure, ok := node.Failure()
		return failure, nil, ok
	case m.Operator == "logical" && y.Valid():
		return code.Way{At: y, Holds: op == token.LOR}, nil, true
	case m.Operator == "operand", m.Operator == "negate" && code.IsComparison(op), m.Operator == "unary" && strings.HasPrefix(node.Source(), "!"):
		// An operand of && decides the whole by being false, and one of || by being true. For a condition that stands alone
		// either value would do; true is chosen, since the advice can then name what its branch does.
		_, around, _ := node.Parent().Operands()
		return code.Way{At: node, Holds: around != token.LAND}, nil, true
	case m.Operator == "boundary" && code.IsComparison(op):
		return code.Way{At: node, Holds: op == token.LEQ || op == token.GEQ}, new(node.Boundary(0)), true
	case m.Operator == "literal" && node.Constant() != nil:
		return boundDecision(node)
	}
	return code.Way{}, nil, false
}

// boundDecision is [need.decision] for a literal that something is compared with. The mutant adds one to a number.
func boundDecision(literal code.Node) (part code.Way, boundary *code.Claim, ok bool) {
	comparison := literal.Parent()
	x, op, _ := comparison.Operands()
	switch {
	case op == token.EQL, op == token.NEQ:
		return code.Way{At: comparison, Holds: op == token.EQL}, nil, true
	case !code.IsComparison(op):
		return code.Way{}, nil, false
	}
	// The mutant adds one to the literal. In n < 10 and n >= 10, the value that then changes sides is 10 itself.
	// In n <= 10 and n > 10 it is 11. With the literal on the left, the comparison is read in reverse.
	isLess, isStrict := op == token.LSS || op == token.LEQ, op == token.LSS || op == token.GTR
	if (isLess == (x != literal)) == isStrict {
		return code.Way{At: comparison, Holds: !isStrict}, new(comparison.Boundary(0)), true
	}
	return code.Way{At: comparison, Holds: isStrict}, new(comparison.Boundary(1)), literal.Constant().Kind() == constant.Int
}

func (n *need) fromDecision(part code.Way, boundary *code.Claim) {
	whole, others := code.Decides(part)
	n.way, n.narrow, n.stake = whole, boundary != nil || len(others) > 0, stakeOfWay(whole)
	own := part.Claims()
	if boundary != nil {
		own = []code.Claim{*boundary}
	}
	var later []code.Claim
	for _, other := range others {
		switch {
		case other.At.Compare(part.At) < 0:
			n.claims = append(n.claims, other.Claims()...)
		case code.Contradict(append(other.At.Demands(), own...)):
			// The part is what keeps the rest from panicking, so there is nothing to ask of the rest.
		default:
			later = append(later, other.Claims()...)
		}
	}
	n.claims = slices.Concat(n.claims, own, later)
	switch {
	case boundary != nil:
		n.stake = boundaryValue
	case n.narrow:
		n.stake = partOfCondition
	}
	if n.mutant.Operator == "return" {
		n.stake = returnedValue
	}
	if !whole.At.IsCondition() && !code.Is[*ast.ReturnStmt](whole.At.Parent()) {
		n.check = fmt.Sprintf("the outcome reflects that %s is %t", whole.At.Quoted(), whole.Holds)
	}
}

func (n *need) fromStatement() {
	stmt, _ := code.Enclosing[ast.Stmt](n.node)
	if n.mutant.Description == "the case is emptied" {
		for outer := range n.node.Outward() {
			if start, _ := outer.Offsets(); start < n.mutant.Plain.Start && (code.Is[*ast.CaseClause](outer) || code.Is[*ast.CommClause](outer)) {
				n.way = outer.Chosen()
				n.claims, n.stake = n.way.Claims(), stakeOfWay(n.way)
				return
			}
		}
	}
	n.way = n.wayTo(n.node)
	if n.way.At.Valid() {
		n.claims = n.way.Claims()
	}
	if code.Is[*ast.ReturnStmt](stmt) && stmt.FollowsLoop() {
		n.narrowTo("the loop ends without returning")
	}
	n.check, n.stake = stmt.Effect(), n.stakeOfStatement(stmt)

	table, entry := tableAround(n.node)
	switch m := n.mutant; {
	case m.Operator == "loop":
		n.fromLoop()
	case m.Operator == "branch":
		n.fromJump()
	case m.Operator == "field":
		n.fromField()
	case table.Valid() && m.Operator != "return" && m.Status == result.Survived:
		n.check, n.stake, n.detail = "", tableEntry, detail{entry.Quoted(), tableName(table), true}
		if code.Is[*ast.CompositeLit](entry) && strings.HasSuffix(entry.Quoted(), "…`") {
			// An entry that is too long to quote may not show the value.
			n.detail.change, n.detail.place = n.node.Quoted(), entry.Quoted()
		}
	case n.check == "", n.isDetail(stmt):
		n.check, n.stake, n.detail = "", exactValue, detail{change: n.changeText(), place: expressionAround(n.node).Quoted()}
	}
	if n.mutant.Reason == result.NotInfected {
		n.narrowToInfection(stmt)
	}
}

// wayTo returns the way that best tells a reader how to get to node. That an earlier check passes goes without saying,
// unless it is the very thing that no test achieves.
func (n need) wayTo(node code.Node) code.Way {
	stmt, _ := code.Enclosing[ast.Stmt](node)
	for _, guard := range node.Guards() {
		isLoop := code.Is[*ast.RangeStmt](guard.At) || code.Is[*ast.ForStmt](guard.At.Parent())
		isRoutine := guard.Passed && (isLoop || guard.Opposite().Exit().Fails() && !stmt.Fails())
		if !isRoutine || n.mutant.Status == result.NotCovered && n.subject.reaches(guard.At) {
			return guard.Way
		}
	}
	return code.Way{}
}

func (n *need) narrowTo(text string) {
	n.claims, n.narrow = append(n.claims, code.Claim{Text: text}), true
}

// narrowToInfection asks for the values with which a statement that tests do run would differ from its mutant.
func (n *need) narrowToInfection(stmt code.Node) {
	assign, isAssign := stmt.Syntax().(*ast.AssignStmt)
	switch m := n.mutant; {
	case m.Operator == "loop", m.Operator == "branch", m.Operator == "field":
	case m.Operator == "statement" && isAssign:
		n.narrowTo(stmt.At(assign.Rhs[0]).Quoted() + " differs from what " + stmt.At(assign.Lhs[0]).Quoted() + " holds already")
	case m.Operator == "return", m.Operator == "error":
		if origin, _ := n.node.Origin(); !origin.Valid() || origin != n.way.FailedCall() {
			n.narrowTo(n.node.Differs(m.Plain.Text))
		}
	case m.DiffersWhen != "":
		n.narrowTo(code.Quote(m.DiffersWhen))
	case n.detail == detail{}:
		n.check, n.detail = "", detail{change: n.changeText(), place: expressionAround(n.node).Quoted()}
	}
}

func (n *need) fromLoop() {
	n.stake, n.check = branchTaken, "every round of the loop has its effect"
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

// fromJump asks for a loop that has rounds left when it comes to a break or a continue.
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
				n.check, n.stake = "the field "+code.Quote(name)+" is set to "+outer.At(field.Value).Quoted(), lostWrite
				if n.mutant.Reason == result.NotInfected {
					n.narrowTo(outer.At(field.Value).Quoted() + " is not the zero value")
				}
				return
			}
		}
	}
	n.check = "the field " + code.Quote(name) + " is set"
}

// isDetail reports whether the mutant changes something deep in a statement whose effect tests do check.
// They then need other values, since many inputs give the same effect either way.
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

// changeText quotes what the mutant changes, for want of better words.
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

// tableAround returns the outermost literal of a slice, array or map that node lies in, and the entry of it.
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
