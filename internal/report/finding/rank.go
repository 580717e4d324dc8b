package finding

import (
	"cmp"
	"go/ast"
	"regexp"
	"slices"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/result"
)

// A stake is the kind of fault that could hide behind a mutant.
type stake int

const (
	exactValue stake = iota
	partOfCondition
	tableEntry
	boundaryValue
	branchTaken
	passedOnError
	returnedValue
	lostWrite
	rejection
	swallowedError
	wholeBody
)

// worth estimates what such a fault would cost. Only the ratios matter.
func (s stake) worth() float64 {
	return [...]float64{
		exactValue: 1, partOfCondition: 2, tableEntry: 2.5, boundaryValue: 2.5, branchTaken: 3,
		passedOnError: 4, returnedValue: 4, lostWrite: 5, rejection: 6, swallowedError: 6, wholeBody: 8,
	}[s]
}

// reason says why a finding with this at stake ranks high.
func (s stake) reason() string {
	switch s {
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

func stakeOfWay(way code.Way) stake {
	switch {
	case way.FailedCall().Valid():
		return passedOnError
	case way.Exit().Fails():
		return rejection
	}
	return branchTaken
}

func (n need) stakeOfStatement(stmt code.Node) stake {
	switch {
	case stmt.Fails() && n.way.FailedCall().Valid():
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
		return cmp.Or(trueFirst(b.minor == "", a.minor == ""), cmp.Compare(a.worth(), b.worth()), cmp.Compare(a.stake, b.stake))
	})
}

// worth is less for a row that lies behind many conditions, since it is more likely that no input gets there.
// It is also less for a branch that tests take without any sign of it, since the branch may well make no difference.
func (r *row) worth() float64 {
	best := r.best()
	worth := best.worth() / (1 + float64(len(r.context()))/4)
	if best.stake <= branchTaken && !r.lacksInput() {
		worth *= 0.6
	}
	if r.input.detail.inTable {
		// A table with one entry untested is all but tested.
		worth *= min(1, float64(len(r.needs)+1)/4)
	}
	return worth
}

// A rank says how much a gap matters. Its reason is empty if the priority is normal.
type rank struct {
	priority result.Priority
	reason   string
	worth    float64
}

// highWorth is reached by an exported function with an untested rejection, or by one with several lesser gaps.
const highWorth = 7.5

var (
	guardName   = regexp.MustCompile(`(^|\.)(verif|valid|auth|check|permit|allow|sanitiz|escape|decrypt)|Verif|Valid|Auth|Permi|Allow|Sanitiz|Escape|Decrypt`)
	displayName = regexp.MustCompile(`\.(String|GoString|Error)$`)
	supportPath = regexp.MustCompile(`(^|/)(_?examples?|tests?|testutils?|testhelpers?|mocks?|fakes?)/`)
	// Packages such as httptest and fstest show how Go names those that serve tests. Some plain words end alike.
	supportPackage = regexp.MustCompile(`(^|/)[a-z0-9]+test/`)
	plainWord      = regexp.MustCompile(`(^|/)(at|back|con|de|fas|la|pen|pro|shor|speed|load)test/`)
)

func supportsTests(file string) bool {
	return supportPath.MatchString(file) || supportPackage.MatchString(file) && !plainWord.MatchString(file)
}

func (g *gap) ranked() rank {
	// Each further row adds less, so that a long function does not win by its length alone.
	worths := make([]float64, len(g.rows))
	for i, r := range g.rows {
		worths[i] = r.worth()
	}
	slices.Sort(worths)
	worth := 0.0
	for _, w := range worths {
		worth = w + worth/3
	}
	worth *= g.focus()
	top := slices.MaxFunc(g.rows, func(a, b *row) int { return cmp.Compare(a.worth(), b.worth()) })

	s, reason := g.subject, top.best().stake.reason()
	switch {
	case g.minor != "":
		_, why := g.minor.explain()
		return rank{result.Low, why, 0}
	case supportsTests(g.lead().File):
		return rank{result.Low, "it lies in an example or in code that supports tests", worth}
	case displayName.MatchString(s.name):
		return rank{result.Low, "it only changes how a value is displayed", worth}
	case top.lead().node.IsDeprecated():
		return rank{result.Low, "the function is deprecated", worth}
	case s.declaration.InCommand() && g.isUncalled():
		// Commands are often tested from outside, or by hand.
		return rank{result.Normal, "", worth / 4}
	case s.isExported():
		worth *= 1.25
	case len(s.declaration.Entries()) == 0:
		worth *= 0.75
	}
	if guardName.MatchString(s.name) {
		worth, reason = worth*1.25, "it guards input or access"
	}
	if worth < highWorth {
		return rank{result.Normal, "", worth}
	}
	return rank{result.High, reason, worth}
}

var exportedName = regexp.MustCompile(`(^|\.)\p{Lu}[^.]*$`)

func (s *subject) isExported() bool { return exportedName.MatchString(s.name) }

// sortByRank puts what is new first, and then goes by priority and worth.
func sortByRank(gaps []*gap) {
	priorities := []result.Priority{result.High, result.Normal, result.Low}
	slices.SortStableFunc(gaps, func(a, b *gap) int {
		return cmp.Or(
			trueFirst(a.isNew(), b.isNew()),
			cmp.Compare(slices.Index(priorities, a.priority), slices.Index(priorities, b.priority)),
			cmp.Compare(b.worth, a.worth),
		)
	})
}
