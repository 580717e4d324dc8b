package finding

// This file ranks findings by a number called worth, which estimates how much a test would repay the work of writing it. The
// worth of a need is the cost of its risk, scaled down by the estimates in chance.go. A row's worth comes from its best need, and
// a draft's from its rows. All the weights are heuristics, and only affect the order and priority of findings.

import (
	"cmp"
	"go/ast"
	"regexp"
	"slices"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// A risk is the kind of bug that the tests would miss, given that they miss a mutant. The constants go from the least costly to
// the most, and code compares them by that order.
type risk int

const (
	exactValue      risk = iota // a value within an expression is wrong
	partOfCondition             // one operand of && or || is wrong
	tableEntry                  // an element of a slice, array or map literal is wrong
	boundaryValue               // a comparison is off by one
	branchTaken                 // the wrong branch is taken, or an ordinary statement has the wrong effect
	passedOnError               // the error of a call does not get to the caller
	returnedValue               // a result is wrong
	lostWrite                   // a field, an element or a package-level variable is not set as it should be
	rejection                   // the function does not fail on an input that it should refuse
	swallowedError              // tests make the function fail, and do not check the failure
	wholeBody                   // the function could do nothing at all
)

// cost estimates the harm that such a bug would do. Only the ratios matter.
func (r risk) cost() float64 {
	return [...]float64{
		exactValue: 1, partOfCondition: 2, tableEntry: 2.5, boundaryValue: 2.5, branchTaken: 3,
		passedOnError: 4, returnedValue: 4, lostWrite: 5, rejection: 6, swallowedError: 6, wholeBody: 8,
	}[r]
}

// reason says why a finding with this risk has a high priority.
func (r risk) reason() string {
	switch r {
	case wholeBody:
		return "nothing that the function does is checked"
	case swallowedError, passedOnError:
		return "an error could be swallowed"
	case rejection:
		return "bad input could be accepted"
	case lostWrite:
		return "a write could be lost"
	}
	return "a wrong result could reach callers"
}

func riskOfBranch(branch code.Branch) risk {
	switch {
	case branch.FailedCall().Valid():
		return passedOnError
	case branch.Exit().Fails():
		return rejection
	}
	return branchTaken
}

func (n need) riskOfStatement(stmt code.Node) risk {
	switch {
	case stmt.Fails() && n.branch.FailedCall().Valid():
		return passedOnError
	case stmt.Fails() && n.mutant.Status == result.NotCovered:
		return rejection
	case stmt.Fails():
		return swallowedError
	case n.mutant.Operator == "error":
		return passedOnError
	case stmt.WritesState():
		return lostWrite
	case code.Is[*ast.ReturnStmt](stmt):
		return returnedValue
	}
	return branchTaken
}

// best returns the need that makes the row worth most.
func (r *row) best() need {
	return slices.MaxFunc(r.needs, func(a, b need) int {
		return cmp.Or(trueFirst(b.minorReason == "", a.minorReason == ""), cmp.Compare(a.worth(), b.worth()), cmp.Compare(a.risk, b.risk))
	})
}

// worth is that of the row's best need, with discounts. It is less for a row that lies behind many conditions, since it is more
// likely that no input gets there. It is also less if the risk is small and tests already infect the mutants without noticing,
// since the change may well make no difference.
func (r *row) worth() float64 {
	best := r.best()
	worth := best.worth() / (1 + float64(len(r.context()))/4)
	if best.risk <= branchTaken && !r.lacksInput() {
		worth *= 0.6
	}
	if r.input.detail.inTable {
		// A table with only one or two undetected mutants is almost fully tested.
		worth *= min(1, float64(len(r.needs)+1)/4)
	}
	return worth
}

// A rank says how much a draft matters. Its reason is empty if the priority is normal.
type rank struct {
	priority result.Priority
	reason   string
	worth    float64
}

// highWorth is the least worth of a finding with high priority. It is just reached by an exported function with one untested
// rejection (6 × 1.25), and can also be reached by several rows of lesser risk.
const highWorth = 7.5

var (
	// validatorName matches the names of functions that seem to check input or access, where a bug is more dangerous.
	validatorName = regexp.MustCompile(`(^|\.)(verif|valid|auth|check|permit|allow|sanitiz|escape|decrypt)|Verif|Valid|Auth|Permi|Allow|Sanitiz|Escape|Decrypt`)
	displayName   = regexp.MustCompile(`\.(String|GoString|Error)$`)
	supportPath   = regexp.MustCompile(`(^|/)(_?examples?|tests?|testutils?|testhelpers?|mocks?|fakes?)/`)
	// By Go's convention, a package whose name ends in "test", such as httptest, supports tests. ordinaryWord matches the
	// exceptions, such as "latest" and "contest".
	supportPackage = regexp.MustCompile(`(^|/)[a-z0-9]+test/`)
	ordinaryWord   = regexp.MustCompile(`(^|/)(at|back|con|de|fas|la|pen|pro|shor|speed|load)test/`)
)

func supportsTests(file string) bool {
	return supportPath.MatchString(file) || supportPackage.MatchString(file) && !ordinaryWord.MatchString(file)
}

// ranked computes the draft's rank from its rows and from the kind of function that it is about.
func (d *draft) ranked() rank {
	// The best row counts in full, the second a third, the next a ninth and so on, so that a long function does not win by its
	// length alone.
	worths := make([]float64, len(d.rows))
	for i, r := range d.rows {
		worths[i] = r.worth()
	}
	slices.Sort(worths)
	worth := 0.0
	for _, w := range worths {
		worth = w + worth/3
	}
	worth *= d.focus()
	top := slices.MaxFunc(d.rows, func(a, b *row) int { return cmp.Compare(a.worth(), b.worth()) })

	s, reason := d.subject, top.best().risk.reason()
	switch {
	case d.minorReason != "":
		_, why := d.minorReason.explain()
		return rank{result.Low, why, 0}
	case supportsTests(d.lead().File):
		return rank{result.Low, "it lies in an example or in code that supports tests", worth}
	case displayName.MatchString(s.name):
		return rank{result.Low, "it only changes how a value is displayed", worth}
	case top.lead().node.IsDeprecated():
		return rank{result.Low, "the function is deprecated", worth}
	case s.declaration.InCommand() && d.isUncalled():
		// Commands are often tested from outside, or by hand.
		return rank{result.Normal, "", worth / 4}
	case s.isExported():
		worth *= 1.25
	case len(s.declaration.EntryPoints()) == 0:
		// No exported function is known to lead here, so a test may have no way in.
		worth *= 0.75
	}
	if validatorName.MatchString(s.name) {
		worth, reason = worth*1.25, "it guards input or access"
	}
	if worth < highWorth {
		return rank{result.Normal, "", worth}
	}
	return rank{result.High, reason, worth}
}

var exportedName = regexp.MustCompile(`(^|\.)\p{Lu}[^.]*$`)

func (s *subject) isExported() bool { return exportedName.MatchString(s.name) }

// sortByRank puts first the drafts with a mutant that the baseline does not accept, and then sorts by priority and worth.
func sortByRank(drafts []*draft) {
	priorities := []result.Priority{result.High, result.Normal, result.Low}
	slices.SortStableFunc(drafts, func(a, b *draft) int {
		return cmp.Or(
			trueFirst(a.isNew(), b.isNew()),
			cmp.Compare(slices.Index(priorities, a.priority), slices.Index(priorities, b.priority)),
			cmp.Compare(b.worth, a.worth),
		)
	})
}
