package finding

import (
	"cmp"
	"slices"

	"github.com/gomut/gomut/internal/report/finding/code"
)

// A row is the needs that one input meets: a row of a table test.
type row struct {
	// input is the need whose branch and constraints describe the row's input. The row's other needs may ask for less.
	input need
	// needs holds all that the row meets, sorted by [compareNeeds].
	needs []need
}

// rowsOf groups the needs of one subject into rows, the most important first. It groups needs that ask for the same input, and
// then merges each row into another that makes it redundant. It also returns the minor needs that are in no row.
func rowsOf(needs []need) (rows []*row, minorNeeds []need) {
	type input struct {
		branch      code.Branch
		constraints string
		// Needs with a detail get rows of their own, so that their long advice does not bury the simple checks.
		isDetail, inTable bool
	}
	inputOf := func(n need) input {
		in := input{branch: n.branch, isDetail: n.detail != detail{}, inTable: n.detail.inTable}
		if n.isNarrow {
			in.constraints = constraintsText(n.constraints)
		}
		return in
	}
	for _, group := range groupBy(needs, inputOf) {
		isWanted := slices.ContainsFunc(group, func(n need) bool { return n.minorReason == "" })
		r := &row{}
		for _, n := range group {
			if n.minorReason == "" || isWanted && n.minorReason.isIncidental() {
				r.needs = append(r.needs, n)
			} else {
				minorNeeds = append(minorNeeds, n)
			}
		}
		if isWanted {
			// A mutant of the whole body says nothing of an input, so any other is preferred.
			r.input = r.needs[max(slices.IndexFunc(r.needs, func(n need) bool { return n.mutant.Operator != "body" }), 0)]
			rows = append(rows, r)
		}
	}
	sortRows(rows)
	for _, r := range slices.Clone(rows) {
		if at := slices.IndexFunc(rows, func(host *row) bool { return host != r && (host.covers(r) || host.repeats(r)) }); at >= 0 {
			rows[at].needs = append(rows[at].needs, r.needs...)
			rows = slices.DeleteFunc(rows, func(other *row) bool { return other == r })
		}
	}
	sortRows(rows)
	return rows, minorNeeds
}

// covers reports whether a test for r would also meet the needs of other. That can only be so if other asks for nothing but a
// branch to be taken, and r's test takes that branch on the way to one of its own mutants.
func (r *row) covers(other *row) bool {
	if other.input.isNarrow || slices.ContainsFunc(other.needs, func(n need) bool { return n.check != "" || n.detail != detail{} }) {
		return false
	}
	if other.input.branch.At.Valid() && (other.lacksInput() && !r.lacksInput() || r.input.detail != detail{}) {
		return false
	}
	// Only a mutant of the whole body has neither a branch nor a check.
	return !other.input.branch.At.Valid() || slices.ContainsFunc(r.needs, func(n need) bool {
		return n.mutant.Operator != "body" && n.minorReason == "" && slices.Contains(n.branches(), other.input.branch)
	})
}

// repeats reports whether r and other would be the same test case. Either r asks for the boundary value of the very branch that
// other asks to be taken (n is exactly 2, and n > 1), or the two come from different conditions but ask for the same input and
// the same check.
func (r *row) repeats(other *row) bool {
	if r.input.detail != (detail{}) || other.input.detail != (detail{}) {
		return false
	}
	if r.input.risk == boundaryValue && r.input.branch == other.input.branch && !other.input.isNarrow {
		return r.lacksInput() == other.lacksInput()
	}
	return r.input.branch.At.Valid() && r.input.branch.At != other.input.branch.At && r.inputText() == other.inputText() && r.checkText() == other.checkText() &&
		code.Agree(r.input.constraints, other.input.constraints)
}

// minorRows makes the rows of a draft that gathers minor needs: one row for each subject, whatever the inputs.
func minorRows(needs []need) (rows []*row) {
	for _, group := range groupBy(needs, func(n need) *subject { return n.subject }) {
		rows = append(rows, &row{group[0], group})
	}
	sortRows(rows)
	return rows
}

// sortRows sorts the needs within each row, and then the rows: new ones first, doubtful ones last, and otherwise by worth.
func sortRows(rows []*row) {
	for _, r := range rows {
		slices.SortStableFunc(r.needs, compareNeeds)
	}
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(trueFirst(a.isNew(), b.isNew()), trueFirst(!a.isDoubtful(), !b.isDoubtful()), cmp.Compare(b.worth(), a.worth()))
	})
}

// compareNeeds orders the needs of a row so that the first makes the best example for a report. A survivor can be shown as a
// change that passes the tests, and so it comes before a mutant in code that never runs.
func compareNeeds(a, b need) int {
	return cmp.Or(
		trueFirst(a.isNew, b.isNew),
		trueFirst(a.minorReason == "", b.minorReason == ""),
		trueFirst(a.chance >= doubtful, b.chance >= doubtful),
		trueFirst(isReached(a.mutant), isReached(b.mutant)),
		cmp.Compare(b.worth(), a.worth()),
	)
}

// trueFirst is a comparison function that sorts true before false.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// lead returns the need that stands for the row.
func (r *row) lead() need { return r.needs[0] }

func (r *row) isNew() bool { return r.lead().isNew }

func (r *row) lacksInput() bool { return slices.ContainsFunc(r.needs, need.lacksInput) }
