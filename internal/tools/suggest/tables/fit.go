package tables

import (
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A Row is a case, as one more row of a table.
type Row struct {
	*Table
	// Test names the test function that runs the table.
	Test string
	// Cells has a value for each column. One of the kind [executor.Unknown] stands for the row's name.
	Cells []executor.Value
	// Fixed counts the case's inputs that the row leaves out. The table's test may pass other values for them.
	Fixed int

	checked []fact
}

// Notices reports whether the row expects something of what an observation is about. That the test really checks it is only likely.
func (r *Row) Notices(o executor.Observation) bool {
	return slices.ContainsFunc(r.checked, func(f fact) bool { return f.isAbout(o) })
}

// A Candidate is a program that might become a row.
type Candidate struct {
	*catalog.Catalog
	Program executor.Value
	// Observations are those that a test may check, the best first.
	Observations []executor.Observation
	// ErrorSubject is the subject of the observations of the program's error, if it has one.
	ErrorSubject int
	// Names are those that a test must mention to make the program's calls.
	Names []string
	// Run runs programs without any mutant, and returns the outcomes, in detail, of all or of the first few.
	Run func([]executor.Value) ([]executor.Outcome, error)
}

// A wiring gives, for each input of a program, the column that supplies it, or -1 if it stays as it is.
type wiring []int

// Fit returns a candidate as a row of the table, or nil if it is of another kind than the table's rows.
//
// It tries each way to take the program's inputs from the table's columns, and runs the program on the table's rows. One way is
// right if each other column then tells a fact about the outcome, the same in every row: the result, say, or whether there is an
// error. The new row has the candidate's own inputs and facts in those columns.
func (t *Table) Fit(c Candidate) (*Row, error) {
	host := slices.IndexFunc(t.tests, func(t test) bool {
		return !slices.ContainsFunc(c.Names, func(name string) bool { return !t.mentions[name] })
	})
	if host < 0 {
		return nil, nil
	}
	// Two rows are enough to rule out most wirings.
	const fewRows, manyRows = 2, 32
	wirings := t.wirings(c)
	var rows []*Row
	for _, n := range []int{fewRows, manyRows} {
		sample := t.sample(n)
		var programs []executor.Value
		wirings = slices.DeleteFunc(wirings, func(w wiring) bool {
			wired := c.wired(w, sample)
			programs = append(programs, wired...)
			return wired == nil
		})
		outcomes, err := c.Run(programs)
		if err != nil {
			return nil, err
		}
		var left []wiring
		rows = nil
		for i, w := range wirings[:len(outcomes)/len(sample)] {
			if l, ok := t.learn(c, w, sample, outcomes[i*len(sample):][:len(sample)]); ok {
				left, rows = append(left, w), append(rows, l.row(t.tests[host].name))
			}
		}
		wirings = left
	}
	if i := slices.IndexFunc(rows, func(r *Row) bool { return r != nil }); i >= 0 {
		return rows[i], nil
	}
	return nil, nil
}

// sample returns at most n rows, spread evenly over the table.
func (t *Table) sample(n int) [][]cell {
	rows := make([][]cell, min(n, len(t.rows)))
	for i := range rows {
		rows[i] = t.rows[i*len(t.rows)/len(rows)]
	}
	return rows
}

// inputsOf returns the constants in a program, in order.
func inputsOf(c *catalog.Catalog, program *executor.Value) (inputs []*executor.Value) {
	if program.Kind == executor.Call && c.Funcs[program.Func].Is("os.ReadFile") {
		return nil // Only a file that the tests have read may be read.
	}
	if _, ok := asCell(c, *program); ok && program.Type != executor.ErrorType {
		return []*executor.Value{program}
	}
	for i := range program.Items {
		inputs = append(inputs, inputsOf(c, &program.Items[i])...)
	}
	return inputs
}

// wirings returns the ways to supply at least one of a candidate's inputs from columns of its kind, those that supply the most first.
// It returns none if they are too many to try.
func (t *Table) wirings(c Candidate) []wiring {
	const most = 1000
	wirings := []wiring{nil}
	for _, input := range inputsOf(c.Catalog, &c.Program) {
		var longer []wiring
		for _, w := range wirings {
			for column, first := range t.rows[0] {
				if first.kind == kindOf(c.Types[input.Type]) && !slices.Contains(w, column) {
					longer = append(longer, append(slices.Clip(w), column))
				}
			}
			longer = append(longer, append(slices.Clip(w), -1))
		}
		if wirings = longer; len(wirings) > most {
			return nil
		}
	}
	wirings = wirings[:len(wirings)-1] // The last one supplies nothing.
	// A label may happen to repeat an input, but is not what the test passes. So it counts for nothing, and comes after other columns.
	cost := func(w wiring) (n int) {
		for _, column := range w {
			if column < 0 {
				n += 2
			} else if column == t.label {
				n += 3
			}
		}
		return n
	}
	slices.SortStableFunc(wirings, func(a, b wiring) int { return cost(a) - cost(b) })
	return wirings
}

// wired returns the candidate's program with the inputs of each row, or nil if some cell does not fit its input's type.
func (c Candidate) wired(w wiring, rows [][]cell) (programs []executor.Value) {
	for _, row := range rows {
		program := executor.Clone(c.Program)
		for i, input := range inputsOf(c.Catalog, &program) {
			if w[i] < 0 {
				continue
			}
			var fits bool
			if *input, fits = row[w[i]].asLiteral(c.Types[input.Type]); !fits {
				return nil
			}
		}
		programs = append(programs, program)
	}
	return programs
}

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
		if l.wiring[i] >= 0 {
			r.Cells[l.wiring[i]] = *input
		} else {
			r.Fixed++
		}
	}
	saysFailure := false
	for _, column := range slices.Sorted(maps.Keys(l.facts)) {
		told, ok := l.expectation(column, own)
		if !ok {
			return nil
		}
		r.Cells[column], saysFailure = told.value, saysFailure || told.subject == l.ErrorSubject
		r.checked = append(r.checked, told.fact)
	}
	if echoed := l.echoed(); echoed >= 0 && !slices.Contains(l.wiring, l.label) {
		r.Cells[l.label] = r.Cells[echoed]
	}
	// Without a column for it, the test expects of every row that it fails, or that it does not. The latter alone is no check.
	if !saysFailure && (slices.ContainsFunc(l.examples, func(e example) bool { return e.fails != own.fails }) || len(l.facts) == 0 && !own.fails) {
		return nil
	}
	r.checked = append(r.checked, fact{subject: l.ErrorSubject, aspect: executor.IsNil})
	return r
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
