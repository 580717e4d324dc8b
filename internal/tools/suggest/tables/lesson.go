package tables

import (
	"maps"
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
		for f := range maps.Keys(known) {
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

// row returns the candidate's row, or nil if it does not know what some column expects.
func (l lesson) row(test string) *Row {
	r, own := &Row{Table: l.Table, Test: test, Cells: make([]executor.Value, len(l.rows[0]))}, l.resultOf(l.Observations)
	if l.label >= 0 {
		r.Cells[l.label].Kind = executor.Unknown
	}
	for i, input := range inputsOf(l.Catalog, &l.Program) {
		column := l.wiring[i]
		if column < 0 {
			r.Fixed++
			continue
		}
		// What all rows have in common is what the table is about.
		if own, _ := asCell(l.Catalog, *input); l.isUniform(column) && own != l.rows[0][column] {
			return nil
		}
		r.Cells[column] = *input
	}
	if r.Fixed > 0 && len(l.rows) == 1 {
		return nil // One row may agree by chance, and cannot show that the test passes the same for the other inputs.
	}
	for _, column := range slices.Sorted(maps.Keys(l.facts)) {
		told, ok := l.expectation(column, own)
		if !ok {
			return nil
		}
		r.Cells[column] = told.value
		if told.cell.kind != 0 {
			r.checked = append(r.checked, told.fact)
		}
	}
	if echoed := l.echoed(); echoed >= 0 && !slices.Contains(l.wiring, l.label) {
		r.Cells[l.label] = r.Cells[echoed]
	}
	// Without a column for it, the test expects of every row that it fails, or that it does not. The latter alone is no check.
	if !l.tellsOfError() && (slices.ContainsFunc(l.examples, func(e example) bool { return e.fails != own.fails }) || len(l.facts) == 0 && !own.fails) {
		return nil
	}
	r.checked = append(r.checked, fact{subject: l.ErrorSubject, aspect: executor.IsNil})
	return r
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

// echoed returns the column whose text most rows repeat as their label, or -1.
func (t *Table) echoed() int {
	for column := range t.rows[0] {
		differs := func(row []cell) bool { return row[column] != row[t.label] }
		if t.label >= 0 && column != t.label && 2*len(slices.DeleteFunc(slices.Clone(t.rows), differs)) > len(t.rows) {
			return column
		}
	}
	return -1
}

// expectation returns what the candidate's row has in a column that stands for a fact.
func (l lesson) expectation(column int, own result) (telling, bool) {
	zero := l.rows[0][column].kind.zero()
	// A column that is zero in all rows allows any fact that no row has. So a fact counts only if some row really tells it.
	for _, told := range own.told {
		isShown := func(e example) bool { return e.tells(told.fact, e.cells[column]) }
		isIgnored := own.fails && told.subject != l.ErrorSubject && !slices.ContainsFunc(l.examples, func(e example) bool { return e.fails && isShown(e) })
		if slices.Contains(l.facts[column], told.fact) && slices.ContainsFunc(l.examples, isShown) && !isIgnored {
			return told, true
		}
	}
	// A column may be left at zero where the table's own rows do so: one for the error in a row that has none, or the other way round.
	isAlike := func(e example) bool { return e.fails == own.fails && e.cells[column] == zero }
	isMoot := func(f fact) bool { return own.fails != (f.subject == l.ErrorSubject) }
	if slices.ContainsFunc(l.examples, isAlike) && slices.ContainsFunc(l.facts[column], isMoot) {
		return telling{value: zeroValue(zero.kind)}, true
	}
	return telling{}, false
}

// zeroValue returns a value that is spelled as the zero cell of a kind.
func zeroValue(k kind) executor.Value {
	return executor.Value{Type: map[kind]int{text: executor.StringType, number: executor.IntType, boolean: executor.BoolType, sentinel: executor.ErrorType}[k]}
}
