package finding

import (
	"cmp"
	"slices"

	"github.com/gomut/gomut/internal/report/finding/code"
)

// A row is the needs that one input meets: a row of a table test.
type row struct {
	// input is the need that says what the input is. Others may have joined that would have been content with less.
	input need
	// needs is sorted so that the first shows the gap best.
	needs []need
}

// rowsOf groups the needs of one subject into rows, the most important first. It also returns the minor needs that are left over.
func rowsOf(needs []need) (rows []*row, minors []need) {
	type input struct {
		way    code.Way
		claims string
		// Details have rows of their own, so that they do not bury the plain checks.
		isDetail, inTable bool
	}
	inputOf := func(n need) input {
		in := input{way: n.way, isDetail: n.detail != detail{}, inTable: n.detail.inTable}
		if n.narrow {
			in.claims = claimsText(n.claims)
		}
		return in
	}
	for _, group := range groupBy(needs, inputOf) {
		isWanted := slices.ContainsFunc(group, func(n need) bool { return n.minor == "" })
		r := &row{}
		for _, n := range group {
			if n.minor == "" || isWanted && n.minor.isIncidental() {
				r.needs = append(r.needs, n)
			} else {
				minors = append(minors, n)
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
	return rows, minors
}

// covers reports whether a test for r would also meet the needs of other, which asks for no more than a way to be taken.
func (r *row) covers(other *row) bool {
	if other.input.narrow || slices.ContainsFunc(other.needs, func(n need) bool { return n.check != "" || n.detail != detail{} }) {
		return false
	}
	if other.input.way.At.Valid() && (other.lacksInput() && !r.lacksInput() || r.input.detail != detail{}) {
		return false
	}
	// Only a mutant of the whole body has neither a way nor a check.
	return !other.input.way.At.Valid() || slices.ContainsFunc(r.needs, func(n need) bool {
		return n.mutant.Operator != "body" && n.minor == "" && slices.Contains(n.ways(), other.input.way)
	})
}

// repeats reports whether r and other are one case: they read the same, or r names the first value at which the way of other is taken.
func (r *row) repeats(other *row) bool {
	if r.input.detail != (detail{}) || other.input.detail != (detail{}) {
		return false
	}
	if r.input.stake == boundaryValue && r.input.way == other.input.way && !other.input.narrow {
		return r.lacksInput() == other.lacksInput()
	}
	return r.input.way.At.Valid() && r.input.way.At != other.input.way.At && r.inputText() == other.inputText() && r.checkText() == other.checkText() &&
		code.Agree(r.input.claims, other.input.claims)
}

// minorRows makes one row of each subject's needs.
func minorRows(needs []need) (rows []*row) {
	for _, group := range groupBy(needs, func(n need) *subject { return n.subject }) {
		rows = append(rows, &row{group[0], group})
	}
	sortRows(rows)
	return rows
}

func sortRows(rows []*row) {
	for _, r := range rows {
		slices.SortStableFunc(r.needs, moreTelling)
	}
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(trueFirst(a.isNew(), b.isNew()), trueFirst(!a.isDoubtful(), !b.isDoubtful()), cmp.Compare(b.worth(), a.worth()))
	})
}

// moreTelling orders the needs of a row. A survivor can be shown as a change that passes the tests, and so it comes before code that never runs.
func moreTelling(a, b need) int {
	return cmp.Or(
		trueFirst(a.isNew, b.isNew),
		trueFirst(a.minor == "", b.minor == ""),
		trueFirst(a.chance >= doubtful, b.chance >= doubtful),
		trueFirst(isReached(a.mutant), isReached(b.mutant)),
		cmp.Compare(b.worth(), a.worth()),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (r *row) lead() need { return r.needs[0] }

func (r *row) isNew() bool { return r.lead().isNew }

func (r *row) lacksInput() bool { return slices.ContainsFunc(r.needs, need.lacksInput) }
