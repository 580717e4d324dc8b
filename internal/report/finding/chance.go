package finding

import (
	"go/ast"
	"go/token"
	"math"
	"regexp"
	"slices"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// doubtful is the chance below which a report warns that a case may be impossible or make no difference.
const doubtful = 0.45

// estimateChance says how likely it is that some input tells the mutant from the original. A branch that no test takes
// and a statement whose loss goes unnoticed are nearly always real gaps. The kinds below often are not.
func (n need) estimateChance() float64 {
	switch {
	case !n.node.Valid(), n.mutant.Operator == "body":
		return 1
	case n.check == "" && n.detail == detail{} && n.way.OnlySkips() && n.way.WorksOnOperands():
		// Code that a condition skips would often have done nothing, as in appending an empty string.
		return 0.3
	case n.stake == boundaryValue && n.way.WorksOnOperands() && !n.way.Exit().Valid() && !n.way.Opposite().Exit().Valid():
		// Two computations usually agree at the point where one takes over from the other.
		return 0.4
	case n.isBypassed():
		// Tests check what the branch computes and get the same without it, as they would from a fast path.
		return 0.3
	case n.stake == boundaryValue && comparesMeasures(n.node):
		// No caller relies on which side one exact fraction or one exact instant falls.
		return 0.2
	case n.mutant.Operator == "literal" && n.node.IsZero() && code.Is[*ast.KeyValueExpr](n.node.Parent()) && !n.detail.inTable:
		// A field that is spelled out as zero is usually a placeholder, which is filled in later.
		return 0.3
	case n.subject.isExported():
		return 1
	case n.way.IsLastResort():
		// The callers of a private function tend to pass only what its switch provides for.
		return 0.15
	case code.Is[*ast.BranchStmt](n.way.Exit()) && n.mutant.Status == result.Survived, n.mutant.Operator == "branch",
		n.mutant.Operator == "literal" && n.written().IsLocal() && !n.detail.inTable,
		(n.stake == boundaryValue || n.stake == partOfCondition) && !n.way.Exit().Fails() && !n.way.Opposite().Exit().Fails():
		// A helper's arithmetic often allows for values that its callers never pass, or has slack that they never use.
		return 0.4
	case n.isSecondResult():
		// Tests see this return through its other result, and the helper's callers may need no more than that.
		return 0.5
	case n.mutant.Reason == result.NotCaught && n.way.Exit().Fails():
		// Tests do make the helper fail and see no difference without that, so another check may reject the same input.
		return 0.5
	}
	return 1
}

// isBypassed reports whether the mutant steers tests around a branch in which they do notice other changes.
func (n need) isBypassed() bool {
	return n.mutant.Reason == result.NotCaught && n.way.Holds && n.way.At.IsCondition() && n.way.At.Contains(n.node) &&
		n.mutant.Operator == "condition" && !n.way.Exit().Fails() && n.subject.detectsIn(n.way.Branch())
}

// isSecondResult reports whether the mutant changes one result of a return statement at which tests notice a change to another.
func (n need) isSecondResult() bool {
	stmt, ok := n.node.Parent().Syntax().(*ast.ReturnStmt)
	return ok && len(stmt.Results) > 1 && n.mutant.Reason == result.NotCaught && n.subject.detectsIn(n.node.Parent())
}

var measure = regexp.MustCompile(`^(\d*\.\d*[1-9]|math\.(Max|SmallestNonzero)Float\d+$|time\.(Since|Until|Now)\()`)

// comparesMeasures reports whether node is, or is a side of, a comparison with a fraction, a limit of floats or a reading of the clock.
func comparesMeasures(node code.Node) bool {
	if _, op, _ := node.Operands(); !code.IsComparison(op) {
		node = node.Parent()
	}
	return node.Valid() && slices.ContainsFunc(slices.Collect(node.Within()), func(part code.Node) bool {
		if code.Is[*ast.Ident](part) {
			part, _ = part.Origin()
		}
		return part.Valid() && measure.MatchString(part.Source())
	})
}

// estimateVisibility says how well a test that keeps to the exported API can bring about the need's input and see its outcome.
func (n need) estimateVisibility() float64 {
	visibility := 1.0
	if !n.subject.isExported() && n.mutant.Operator != "body" {
		visibility *= 0.7
	}
	if n.written().IsHidden() {
		visibility *= 0.25
	}
	if at := n.way.At; code.Is[ast.Expr](at) && slices.ContainsFunc(slices.Collect(at.Within()), code.Node.IsHidden) {
		visibility *= 0.6
	}
	return visibility
}

// written returns the variable or field whose value the mutant changes, if it changes an assignment or a field of a literal.
func (n need) written() code.Node {
	if n.field.Valid() {
		return n.field
	}
	stmt, _ := code.Enclosing[ast.Stmt](n.node)
	switch syntax := stmt.Syntax().(type) {
	case *ast.AssignStmt:
		return stmt.At(syntax.Lhs[0])
	case *ast.IncDecStmt:
		return stmt.At(syntax.X)
	}
	return code.Node{}
}

// worth is what a fault behind the mutant would cost, times the chance that a test of the exported API can show it.
func (n need) worth() float64 { return n.stake.worth() * n.chance * n.visibility }

// isDoubtful reports whether all that the row asks for may well be impossible or make no difference.
func (r *row) isDoubtful() bool {
	return !slices.ContainsFunc(r.needs, func(n need) bool { return n.minor == "" && n.chance >= doubtful })
}

// credibleRows counts the rows up to the last that is not doubtful. Only a new row can be doubtful and come before that.
func (g *gap) credibleRows() int {
	count := len(g.rows)
	for count > 0 && g.rows[count-1].isDoubtful() {
		count--
	}
	return count
}

// focus is less than 1 for a gap that makes a poor first test, because it is long, partly doubtful or about next to no code.
func (g *gap) focus() float64 {
	focus := min(1, math.Sqrt(CasesShown/float64(len(g.rows)))) * (2 + float64(g.credibleRows())/float64(len(g.rows))) / 3
	// A function that only passes on a table of its own is as much code as the table.
	if own := g.subject.declaration; own.IsTrivial() && !g.has(func(n need) bool { return n.node.Declaration() != own }) {
		focus *= 0.3
	}
	return focus
}

// asksMaskForOne reports whether the mutant shows only if some masked bits equal 1, although the mask is not known to hold that bit.
func (n need) asksMaskForOne() bool {
	masked, _, bound := n.node.Parent().Operands()
	x, op, y := masked.Operands()
	return op == token.AND && bound == n.node && n.node.IsZero() && n.stake == boundaryValue && !x.IsOdd() && !y.IsOdd()
}
