package tables

import (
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
	lessons, err := t.lessons(c, t.wirings(c), t.sample(fewRows))
	if err == nil && len(t.rows) > fewRows {
		var wirings []wiring
		for _, l := range lessons {
			wirings = append(wirings, l.wiring)
		}
		lessons, err = t.lessons(c, wirings, t.sample(manyRows))
	}
	for _, l := range lessons {
		if row := l.row(t.tests[host].name); row != nil {
			return row, nil
		}
	}
	return nil, err
}

// lessons runs a candidate's program on some rows under each wiring, and returns a lesson for each wiring that accounts for them.
func (t *Table) lessons(c Candidate, wirings []wiring, rows [][]cell) (lessons []lesson, err error) {
	var programs []executor.Value
	wirings = slices.DeleteFunc(wirings, func(w wiring) bool {
		wired := c.wired(w, rows)
		programs = append(programs, wired...)
		return wired == nil
	})
	outcomes, err := c.Run(programs)
	if err != nil {
		return nil, err
	}
	for i, w := range wirings[:len(outcomes)/len(rows)] {
		if l, ok := t.learn(c, w, rows, outcomes[i*len(rows):][:len(rows)]); ok {
			lessons = append(lessons, l)
		}
	}
	return lessons, nil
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
	if c.ReadsFile(program) {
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
