package tables

import (
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A lesson is what the rows of a table have shown of its columns under one wiring.
type lesson struct {
	*Table
	Candidate
	wiring   wiring
	examples []example
	// facts has, for each column that holds no input and no label, the facts that it may stand for.
	facts map[int][]fact
}

// An example is a row of the table, with what the candidate's program does with its inputs.
type example struct {
	cells []cell
	result
}

// learn reports false unless a wiring accounts for all the cells of some rows, given the outcome for each.
func (t *Table) learn(c Candidate, w wiring, rows [][]cell, outcomes []executor.Outcome) (lesson, bool) {
	l := lesson{Table: t, Candidate: c, wiring: w, facts: map[int][]fact{}}
	known := map[fact]bool{}
	for i, outcome := range outcomes {
		if outcome.Status != executor.Returned {
			return l, false
		}
		l.examples = append(l.examples, example{rows[i], c.resultOf(outcome.Observations)})
		for _, told := range l.examples[i].told {
			known[told.fact] = true
		}
	}
	for _, f := range errorFacts(c.ErrorSubject) {
		known[f] = true
	}
	for column := range rows[0] {
		if slices.Contains(w, column) || column == t.label {
			continue
		}
		for f := range known {
			if !slices.ContainsFunc(l.examples, func(e example) bool { return !e.allows(f, e.cells[column]) }) {
				l.facts[column] = append(l.facts[column], f)
			}
		}
		if len(l.facts[column]) == 0 {
			return l, false
		}
	}
	return l, true
}

// row returns the candidate's row, or nil if it does not belong in the table or does not know what some column expects.
func (l lesson) row(test string) *Row {
	r := &Row{Table: l.Table, Test: test, Cells: make([]executor.Value, len(l.rows[0]))}
	if !l.fillInputs(r) || !l.fillExpectations(r) {
		return nil
	}
	if l.label >= 0 && !slices.Contains(l.wiring, l.label) {
		r.Cells[l.label] = l.labelFor(r)
	}
	return r
}

func (l lesson) fillInputs(r *Row) bool {
	for i, input := range inputsOf(l.Catalog, &l.Program) {
		column := l.wiring[i]
		if column < 0 {
			r.Fixed++
			continue
		}
		// What all rows have in common is what the table is about.
		if own, _ := asCell(l.Catalog, *input); l.isUniform(column) && own != l.rows[0][column] {
			return false
		}
		r.Cells[column] = *input
	}
	// One row may agree by chance, and cannot show that the test passes the same for the other inputs.
	return r.Fixed == 0 || len(l.rows) > 1
}

func (l lesson) fillExpectations(r *Row) bool {
	own := l.resultOf(l.Observations)
	r.checked = []fact{{subject: l.ErrorSubject, aspect: executor.IsNil}}
	for column := range l.facts {
		told, isKnown := l.expectation(column, own)
		switch {
		case isKnown:
			r.Cells[column], r.checked = told.value, append(r.checked, told.fact)
		case l.mayStayZero(column, own):
			r.Cells[column] = zeroValue(l.rows[0][column].kind)
		default:
			return false
		}
	}
	// Without a column for it, the test expects of every row that it fails, or that it does not. The latter alone is no check.
	isUnlike := func(e example) bool { return e.fails != own.fails }
	return l.tellsOfError() || !slices.ContainsFunc(l.examples, isUnlike) && (len(l.facts) > 0 || own.fails)
}

// tellsOfError reports whether some column says whether, or how, a row fails.
func (l lesson) tellsOfError() bool {
	for column, facts := range l.facts {
		for _, f := range facts {
			if f.subject == l.ErrorSubject && slices.ContainsFunc(l.examples, func(e example) bool { return e.tells(f, e.cells[column]) }) {
				return true
			}
		}
	}
	return false
}

// isUniform reports whether a table has several rows, all with the same cell in a column.
func (t *Table) isUniform(column int) bool {
	const several = 3
	return len(t.rows) >= several && !slices.ContainsFunc(t.rows, func(row []cell) bool { return row[column] != t.rows[0][column] })
}

// labelFor returns the cell that names a new row. It repeats another cell if most of the table's labels do, and none has its text.
func (l lesson) labelFor(r *Row) executor.Value {
	for column, own := range r.Cells {
		label, _ := asCell(l.Catalog, own)
		isEchoed := 2*len(slices.DeleteFunc(slices.Clone(l.rows), func(row []cell) bool { return row[column] != row[l.label] })) > len(l.rows)
		if column != l.label && isEchoed && !slices.ContainsFunc(l.rows, func(row []cell) bool { return row[l.label] == label }) {
			return own
		}
	}
	return executor.Value{Kind: executor.Unknown}
}

// expectation returns the best of the facts that a column may stand for, with the value that it has in the candidate's own result.
func (l lesson) expectation(column int, own result) (telling, bool) {
	for _, told := range own.told {
		// A column that is zero in all rows allows any fact that no row has, so some row must really tell it. For a value beside an
		// error that must be a row which fails too.
		isShown := func(e example) bool {
			return e.tells(told.fact, e.cells[column]) && (e.fails || !own.fails || told.subject == l.ErrorSubject)
		}
		if slices.Contains(l.facts[column], told.fact) && slices.ContainsFunc(l.examples, isShown) {
			return told, true
		}
	}
	return telling{}, false
}

// mayStayZero reports whether a column does not apply to a result, and the table's own rows then leave it at zero. That is one for the
// error in a row that has none, or the other way round.
func (l lesson) mayStayZero(column int, own result) bool {
	isAlike := func(e example) bool { return e.fails == own.fails && e.cells[column] == e.cells[column].kind.zero() }
	isMoot := func(f fact) bool { return own.fails != (f.subject == l.ErrorSubject) }
	return slices.ContainsFunc(l.examples, isAlike) && slices.ContainsFunc(l.facts[column], isMoot)
}

// zeroValue returns a value that is spelled as the zero cell of a kind.
func zeroValue(k kind) executor.Value {
	return executor.Value{Type: map[kind]int{text: executor.StringType, number: executor.IntType, boolean: executor.BoolType, sentinel: executor.ErrorType}[k]}
}
