package finding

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

// message says what no test does. With one row it also says what to check, and with more it leaves that to the cases.
func (g *gap) message() string {
	if g.minor != "" {
		return g.minorMessage()
	}
	opening, namesInput := g.opening()
	sentences := []string{opening}
	switch first := g.rows[0]; {
	case len(g.rows) > 1:
		sentences = append(sentences, g.casesText())
	case namesInput && first.lacksInput():
		sentences = append(sentences, "Add that case, and check "+first.checkText()+".")
	case namesInput:
		sentences = append(sentences, "Check "+first.checkText()+".")
	default:
		sentences = append(sentences, g.caseText(first))
	}
	const mostEntries = 2
	var entries []string
	for _, entry := range g.tests.entries[:min(len(g.tests.entries), mostEntries)] {
		entries = append(entries, code.Quote(entry))
	}
	if len(entries) > 0 {
		sentences = append(sentences, "It is reached through "+code.List(entries, "or")+".")
	}
	return strings.Join(sentences, " ")
}

// casesText counts the cases, and sets apart those that may not be worth the search for an input.
func (g *gap) casesText() string {
	credible := g.credibleRows()
	if credible == 0 || credible == len(g.rows) {
		return fmt.Sprintf("The test needs %d cases.", len(g.rows))
	}
	return fmt.Sprintf("The test needs %s; %d more may make no difference.", humanize.Count(credible, "case"), len(g.rows)-credible)
}

// opening states the gap by its first row, and reports whether it names that row's input.
func (g *gap) opening() (sentence string, namesInput bool) {
	first, name := g.rows[0], code.Quote(g.subject.name)
	switch lead, input := first.lead().mutant, first.inputText(); {
	case g.subject.declaration.IsVariable():
		return fmt.Sprintf("No test depends on the exact value of %s.", name), false
	case g.isUncalled():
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
	// With one row the next sentence says what is missing. With more, the message would be left without it.
	switch lead := first.lead(); {
	case len(g.rows) == 1:
	case lead.detail != detail{}:
		return fmt.Sprintf("Tests of %s still pass if %s in %s.", name, lead.detail.change, lead.detail.place), false
	case lead.check != "":
		return fmt.Sprintf("No test of %s checks that %s.", name, lead.check), false
	}
	return fmt.Sprintf("Tests run %s but do not check all that it does.", name), false
}

func (g *gap) minorMessage() string {
	what, _ := g.minor.explain()
	if len(g.rows) == 1 {
		return what + " " + g.caseText(g.rows[0])
	}
	return fmt.Sprintf("%s %s and %s.", what, code.Quote(g.subject.name), humanize.Count(len(g.rows)-1, "other place"))
}

func (g *gap) caseText(r *row) string {
	if g.minor != "" {
		return code.Quote(r.input.subject.name) + ", where " + r.changesText() + "."
	}
	text := "check " + r.checkText() + "."
	switch input := r.inputText(); {
	case input != "" && r.lacksInput():
		text = "add a case where " + input + ", and " + text
	case input != "":
		text = "where " + input + ", " + text
	case r.input.mutant.Status == result.NotCovered && !g.isUncalled() && r.input.detail == detail{}:
		text = "add a case that gets this far, and " + text
	}
	if r.input.subject != g.subject {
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
	var claims []code.Claim
	for _, way := range slices.Backward(r.context()) {
		claims = append(claims, way.Claims()...)
	}
	return claimsText(append(claims, r.input.claims...))
}

// context returns the ways before the row's own that a reader could not guess: the branches around it, the settings
// that would have sent the function elsewhere, the other end of a range, and the turn at which all tests have gone the other way.
// The nearest is first.
func (r *row) context() (ways []code.Way) {
	const most = 3
	isCold := r.input.mutant.Status == result.NotCovered
	for i, guard := range r.input.node.Guards() {
		isTurn := isCold && r.input.subject.reaches(guard.At)
		isCold = isCold && !isTurn
		isOtherBound := i <= 1 && guard.Neighbours(r.input.way) && !slices.ContainsFunc(ways, guard.Neighbours) && !r.input.narrow
		isTelling := !guard.Passed || guard.IsSetting() || isOtherBound || isTurn && !guard.Opposite().FailedCall().Valid()
		if isTelling && guard.Way != r.input.way && len(ways) < most {
			ways = append(ways, guard.Way)
		}
	}
	return ways
}

var introduction = regexp.MustCompile("(`\\w+`) \\(from `[^`]*`\\)")

func claimsText(claims []code.Claim) string {
	var texts []string
	for _, claim := range claims {
		if !slices.Contains(texts, claim.Text) {
			texts = append(texts, claim.Text)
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
		return texts[0][1 : len(texts[0])-1] // Alternatives need their parentheses only beside other claims.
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
	// A mutant of the condition shows in what the branch does, which the other checks cover unless the branch ends in a result.
	if way := r.input.way; way.At.Valid() && (len(checks) == 0 || way.Exit().Fails()) && !slices.Contains(checks, way.Outcome()) {
		checks = append(checks, way.Outcome())
	}
	if len(checks) == 0 {
		return "all that it returns or changes"
	}
	for i, check := range checks {
		checks[i] = "that " + check
	}
	return code.List(checks, "and")
}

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
