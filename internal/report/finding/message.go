package finding

// This file puts a draft into words: the finding's message, and the text of each case.

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
)

// message says what no test does. For a draft with one row it also says what to check; with more rows, the cases say that.
func (d *draft) message() string {
	if d.minorReason != "" {
		return d.minorMessage()
	}
	opening, namesInput := d.opening()
	sentences := []string{opening}
	switch first := d.rows[0]; {
	case len(d.rows) > 1:
		sentences = append(sentences, d.casesText())
	case namesInput && first.lacksInput():
		sentences = append(sentences, "Add that case, and check "+first.checkText()+".")
	case namesInput:
		sentences = append(sentences, "Check "+first.checkText()+".")
	default:
		sentences = append(sentences, d.caseText(first))
	}
	const mostNamed = 2
	var entryPoints []string
	for _, entryPoint := range d.tests.entryPoints[:min(len(d.tests.entryPoints), mostNamed)] {
		entryPoints = append(entryPoints, code.Quote(entryPoint))
	}
	if len(entryPoints) > 0 {
		sentences = append(sentences, "It is reached through "+code.List(entryPoints, "or")+".")
	}
	return strings.Join(sentences, " ")
}

// casesText says how many cases the test needs. It counts the doubtful rows apart, since no input may exist for them.
func (d *draft) casesText() string {
	credible := d.credibleRows()
	if credible == 0 || credible == len(d.rows) {
		return fmt.Sprintf("The test needs %d cases.", len(d.rows))
	}
	return fmt.Sprintf("The test needs %s; %d more may make no difference.", humanize.Count(credible, "case"), len(d.rows)-credible)
}

// opening returns the first sentence of the message, which describes the first row. It also reports whether the sentence names
// that row's input, so that the next one need not repeat it.
func (d *draft) opening() (sentence string, namesInput bool) {
	first, name := d.rows[0], code.Quote(d.subject.name)
	switch lead, input := first.lead().mutant, first.inputText(); {
	case d.subject.declaration.IsVariable():
		return fmt.Sprintf("No test depends on the exact value of %s.", name), false
	case d.isUncalled():
		return fmt.Sprintf("No test calls %s.", name), false
	case lead.Operator == "body" && lead.Status == result.Survived:
		return fmt.Sprintf("Every test still passes if the body of %s is just %s.", name, code.Quote(lead.Plain.Text)), false
	case first.input.detail.inTable:
		return fmt.Sprintf("Some entries of a table that %s uses could be wrong, and no test would fail.", name), false
	case input != "" && first.lacksInput():
		return fmt.Sprintf("No test calls %s where %s.", name, input), true
	case input != "":
		return fmt.Sprintf("No test checks what %s does where %s.", name, input), true
	case first.input.mutant.Status == result.NotCovered:
		return fmt.Sprintf("No test gets as far as line %d of %s.", first.input.mutant.Line, name), false
	}
	// With one row, the next sentence says what is missing. With more, it only counts the cases, so this sentence has to say it.
	switch lead := first.lead(); {
	case len(d.rows) == 1:
	case lead.detail != detail{}:
		return fmt.Sprintf("Tests of %s still pass if %s in %s.", name, lead.detail.change, lead.detail.place), false
	case lead.check != "":
		return fmt.Sprintf("No test of %s checks that %s.", name, lead.check), false
	}
	return fmt.Sprintf("Tests run %s but do not check all that it does.", name), false
}

func (d *draft) minorMessage() string {
	what, _ := d.minorReason.explain()
	if len(d.rows) == 1 {
		return what + " " + d.caseText(d.rows[0])
	}
	return fmt.Sprintf("%s %s and %s.", what, code.Quote(d.subject.name), humanize.Count(len(d.rows)-1, "other place"))
}

// caseText returns the sentence for one row: its input and what to check, or for minor needs the function and its changes.
func (d *draft) caseText(r *row) string {
	if d.minorReason != "" {
		return code.Quote(r.input.subject.name) + ", where " + r.changesText() + "."
	}
	text := "check " + r.checkText() + "."
	switch input := r.inputText(); {
	case input != "" && r.lacksInput():
		text = "add a case where " + input + ", and " + text
	case input != "":
		text = "where " + input + ", " + text
	case r.input.mutant.Status == result.NotCovered && !d.isUncalled() && r.input.detail == detail{}:
		text = "add a case that gets this far, and " + text
	}
	if r.input.subject != d.subject {
		text = "in " + code.Quote(r.input.subject.name) + ", " + text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func (r *row) changesText() string {
	const shown = 3
	changes := r.collect(need.changeText)
	if len(changes) > shown {
		changes = append(changes[:shown], humanize.Number(len(changes)-shown)+" more")
	}
	return code.List(changes, "and")
}

// inputText says what must be true of the row's input, from the outermost condition inward.
func (r *row) inputText() string {
	var constraints []code.Constraint
	for _, branch := range slices.Backward(r.context()) {
		constraints = append(constraints, branch.Constraints()...)
	}
	return constraintsText(append(constraints, r.input.constraints...))
}

// context returns up to three guards of the row's mutant, the nearest first, that a reader must be told besides the row's own
// branch. These are:
//   - a branch whose body holds the mutant;
//   - a condition on a package-level variable, which the test has to set;
//   - the other end of a range, such as "status >= 300" before the row's own "status < 400";
//   - for an uncovered mutant, the nearest condition that tests do reach, since that is where they all turn away.
//     A check of a call's error is left out even then.
func (r *row) context() (branches []code.Branch) {
	const most = 3
	isUncovered := r.input.mutant.Status == result.NotCovered
	for i, guard := range r.input.node.Guards() {
		isWhereTestsLeave := isUncovered && r.input.subject.reaches(guard.At)
		isUncovered = isUncovered && !isWhereTestsLeave
		isOtherBound := i <= 1 && guard.BoundsSameValue(r.input.branch) && !slices.ContainsFunc(branches, guard.BoundsSameValue) && !r.input.isNarrow
		isWorthNaming := !guard.Implicit || guard.DependsOnGlobal() || isOtherBound || isWhereTestsLeave && !guard.Opposite().FailedCall().Valid()
		if isWorthNaming && guard.Branch != r.input.branch && len(branches) < most {
			branches = append(branches, guard.Branch)
		}
	}
	return branches
}

// introduction matches a variable with its origin, as package code words it: "`r` (from `recover()`)".
var introduction = regexp.MustCompile("(`\\w+`) \\(from `[^`]*`\\)")

// constraintsText joins the constraints into one clause, without repeats.
func constraintsText(constraints []code.Constraint) string {
	var texts []string
	for _, constraint := range constraints {
		if !slices.Contains(texts, constraint.Text) {
			texts = append(texts, constraint.Text)
		}
	}
	// Where a variable comes from is said once.
	var introduced []string
	for i := range texts {
		texts[i] = introduction.ReplaceAllStringFunc(texts[i], func(text string) string {
			if slices.Contains(introduced, text) {
				return introduction.FindStringSubmatch(text)[1]
			}
			introduced = append(introduced, text)
			return text
		})
	}
	if len(texts) == 1 && strings.HasPrefix(texts[0], "(") {
		return texts[0][1 : len(texts[0])-1] // Alternatives need their parentheses only beside other constraints.
	}
	return code.List(texts, "and")
}

// checkText says all that the test must look at, in words that follow "check".
func (r *row) checkText() string {
	if r.input.detail != (detail{}) {
		return r.detailsText()
	}
	// A test cannot look at a new local variable, so that is named only if nothing else is.
	checks := r.collect(func(n need) string {
		if _, stmt := code.Enclosing[ast.Stmt](n.node); isDefinition(stmt) {
			return ""
		}
		return n.check
	})
	if len(checks) == 0 {
		checks = r.collect(func(n need) string { return n.check })
	}
	// A mutant of the condition shows in what the branch does. The checks of the statements in the branch usually cover that. The
	// branch's own outcome is added if there are no such checks, or if it ends in an error or a panic.
	if branch := r.input.branch; branch.At.Valid() && (len(checks) == 0 || branch.Exit().Fails()) && !slices.Contains(checks, branch.Outcome()) {
		checks = append(checks, branch.Outcome())
	}
	if len(checks) == 0 {
		return "all that it returns or changes"
	}
	for i, check := range checks {
		checks[i] = "that " + check
	}
	return code.List(checks, "and")
}

// isDefinition reports whether stmt declares a local variable with :=, from anything but a composite literal.
func isDefinition(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE {
		return false
	}
	// The fields of a literal are worth naming, since they outlive the variable.
	value := assign.Rhs[0]
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	_, isLiteral := value.(*ast.CompositeLit)
	return !isLiteral
}

// detailsText is [row.checkText] for a row of details. It lists the changes, grouped by the expression or table that they lie in.
func (r *row) detailsText() string {
	var parts []string
	for _, place := range r.collect(func(n need) string { return n.detail.place }) {
		changes := r.collect(func(n need) string {
			if n.detail.place != place {
				return ""
			}
			return n.detail.change
		})
		conjunction := "or"
		if r.input.detail.inTable {
			conjunction = "and"
		}
		parts = append(parts, code.List(changes, conjunction)+" in "+place)
	}
	if r.input.detail.inTable {
		return "the exact results of inputs that use " + strings.Join(parts, "; ") + " (tests still pass if " + r.lead().changeText() + ")"
	}
	return "the exact result of inputs for which it would differ if " + strings.Join(parts, "; or if ")
}

// collect returns a text for each need in the order of the source, without the empty and the repeated ones.
func (r *row) collect(text func(need) string) (texts []string) {
	for _, n := range slices.SortedStableFunc(slices.Values(r.needs), func(a, b need) int { return result.Compare(*a.mutant, *b.mutant) }) {
		if t := text(n); t != "" && !slices.Contains(texts, t) {
			texts = append(texts, t)
		}
	}
	return texts
}
