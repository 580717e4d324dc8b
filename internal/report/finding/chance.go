package finding

// This file estimates how likely it is that a test can meet a need at all. The estimates are factors between 0 and 1, guessed
// from the look of the code, by which rank.go scales a need's worth.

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

// estimateChance says how likely it is that some input tells the mutant from the original. A branch that no test takes and a
// statement whose loss goes unnoticed nearly always show a missing test, and get 1. The cases below are the kinds of mutant that
// often turn out to be equivalent.
func (n need) estimateChance() float64 {
	switch {
	case !n.node.Valid(), n.mutant.Operator == "body":
		return 1
	case n.check == "" && n.detail == detail{} && n.branch.OnlySkips() && n.branch.WorksOnOperands():
		// The skipped code would often have done nothing anyway, as in: if note != "" { name += note }.
		return 0.3
	case n.risk == boundaryValue && n.branch.WorksOnOperands() && !n.branch.Exit().Valid() && !n.branch.Opposite().Exit().Valid():
		// The two sides of a branch usually compute the same at the boundary, as in: if n < 0 { n = -2 * n }.
		return 0.4
	case n.isBypassed():
		// Tests check what the branch computes and get the same without it, as they would from a fast path.
		return 0.3
	case n.risk == boundaryValue && comparesMeasures(n.node):
		// Callers seldom care how a comparison treats exactly 0.001, or exactly one minute of elapsed time.
		return 0.2
	case n.mutant.Operator == "literal" && n.node.IsZero() && code.Is[*ast.KeyValueExpr](n.node.Parent()) && !n.detail.inTable:
		// A field that is spelled out as zero is usually a placeholder, which is filled in later.
		return 0.3
	case n.subject.isExported():
		// A test can pass any input. The remaining cases are about private functions, which get only what their callers pass.
		return 1
	case n.branch.IsFailingDefault():
		// The callers of a private function tend to pass only what its switch provides for.
		return 0.15
	case code.Is[*ast.BranchStmt](n.branch.Exit()) && n.mutant.Status == result.Survived, n.mutant.Operator == "branch",
		n.mutant.Operator == "literal" && n.written().IsLocal() && !n.detail.inTable,
		(n.risk == boundaryValue || n.risk == partOfCondition) && !n.branch.Exit().Fails() && !n.branch.Opposite().Exit().Fails():
		// These are changes to a loop's jumps, to a local variable's value, and to a bound or operand that rejects nothing.
		// A private function often allows for values that its callers never pass, so such changes may never show.
		return 0.4
	case n.isSecondResult():
		// Tests check another result of this return statement, and the function's callers may use only that one.
		return 0.5
	case n.mutant.Reason == result.NotCaught && n.branch.Exit().Fails():
		// Tests take this failing branch and still pass with the mutant, so another check may reject the same input.
		return 0.5
	}
	return 1
}

// isBypassed reports whether the mutant makes tests skip a branch, and they still pass although they detect mutants inside it.
func (n need) isBypassed() bool {
	return n.mutant.Reason == result.NotCaught && n.branch.Holds && n.branch.At.IsCondition() && n.branch.At.Contains(n.node) &&
		n.mutant.Operator == "condition" && !n.branch.Exit().Fails() && n.subject.detectsIn(n.branch.Body())
}

// isSecondResult reports whether the mutant changes one result of a return statement at which tests notice a change to another.
func (n need) isSecondResult() bool {
	stmt, ok := n.node.Parent().Syntax().(*ast.ReturnStmt)
	return ok && len(stmt.Results) > 1 && n.mutant.Reason == result.NotCaught && n.subject.detectsIn(n.node.Parent())
}

// measure matches the source of a fraction, a limit of the float types or a reading of the clock.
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
// That is harder in a private function, and where the mutant writes, or its condition reads, a private field that the API hides.
func (n need) estimateVisibility() float64 {
	visibility := 1.0
	if !n.subject.isExported() && n.mutant.Operator != "body" {
		visibility *= 0.7
	}
	if n.written().IsHidden() {
		visibility *= 0.25
	}
	if at := n.branch.At; code.Is[ast.Expr](at) && slices.ContainsFunc(slices.Collect(at.Within()), code.Node.IsHidden) {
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

// worth is the cost of the need's risk, times the chance that a test of the exported API can kill the mutant.
func (n need) worth() float64 { return n.risk.cost() * n.chance * n.visibility }

// isDoubtful reports whether all that the row asks for may well be impossible or make no difference.
func (r *row) isDoubtful() bool {
	return !slices.ContainsFunc(r.needs, func(n need) bool { return n.minorReason == "" && n.chance >= doubtful })
}

// credibleRows returns the number of rows, less the doubtful ones at the end. Doubtful rows are sorted last, except that rows
// which are new since the baseline come first in any case; so a new doubtful row may be counted.
func (d *draft) credibleRows() int {
	count := len(d.rows)
	for count > 0 && d.rows[count-1].isDoubtful() {
		count--
	}
	return count
}

// focus is a factor for the draft's worth. It is less than 1 if the finding would make a poor test to start with: it has more
// rows than a report shows, some of its rows are doubtful, or its function is trivial.
func (d *draft) focus() float64 {
	focus := min(1, math.Sqrt(CasesShown/float64(len(d.rows)))) * (2 + float64(d.credibleRows())/float64(len(d.rows))) / 3
	// A trivial function is not marked down if some needs lie outside it, as in a private table that only it uses.
	if own := d.subject.declaration; own.IsTrivial() && !d.has(func(n need) bool { return n.node.Declaration() != own }) {
		focus *= 0.3
	}
	return focus
}

// isZeroOfBitTest reports whether the mutant turns a test such as "flags&mask > 0" into "flags&mask > 1", and neither operand of
// the & is an odd constant. The two differ only if the masked value is exactly 1, which takes a mask with its lowest bit set.
func (n need) isZeroOfBitTest() bool {
	masked, _, bound := n.node.Parent().Operands()
	x, op, y := masked.Operands()
	return op == token.AND && bound == n.node && n.node.IsZero() && n.risk == boundaryValue && !x.IsOdd() && !y.IsOdd()
}
