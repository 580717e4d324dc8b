package testfile

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/types"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/tools/suggest/tables"
)

// This file writes cases as rows of the tables that the tests already have.

// addRows adds some cases to the tables of one test.
func (w *writer) addRows(d *draft, topic search.Topic, cases []*search.Case) error {
	test := Test{Name: topic.Test, IsRows: true}
	rows := namedRows(d.speller, d.style, cases, false)
	for len(rows) > 0 {
		into := rows[0].Row.Table
		isElsewhere := func(r *row) bool { return r.Row.Table != into }
		var lines strings.Builder
		isWritten := map[string]bool{}
		for _, r := range slices.DeleteFunc(slices.Clone(rows), isElsewhere) {
			// Two cases make the same row if the table's test calls both their functions.
			if nameless := r.filled(""); !isWritten[nameless] {
				isWritten[nameless] = true
				lines.WriteString(r.inFrame() + map[bool]string{false: ","}[into.IsStatements] + "\n")
			}
			test.Cases = append(test.Cases, Case{Case: r.Case})
		}
		code, err := indented(lines.String(), into)
		if err != nil {
			return err
		}
		if into.StandsApart && d.rows[into.End] == "" {
			d.rows[into.End] = "\n"
		}
		before, after := into.Enclosure()
		d.rows[into.End] += code
		d.enclosed += before + code + after + "\n"
		test.Code += code
		rows = slices.DeleteFunc(rows, func(r *row) bool { return !isElsewhere(r) })
	}
	d.Tests = append(d.Tests, test)
	return nil
}

// inFrame returns the line or lines of a row, written like the others of its table. A row that spells out its call is named by that.
func (r *row) inFrame() string {
	if row, err := parser.ParseExpr("T{" + r.filled("") + "}"); err == nil {
		for node := range ast.Preorder(row) {
			if call, ok := node.(*ast.CallExpr); ok && strings.HasSuffix(types.ExprString(call.Fun), search.SubjectOf(r.Catalog, r.Program).Object.Name()) {
				return r.filled(types.ExprString(call))
			}
		}
	}
	return r.filled(r.name)
}

// filled returns a row in its frame, with a given name.
func (r *row) filled(name string) string {
	var text strings.Builder
	for i, cell := range r.Row.Cells {
		text.WriteString(r.Row.Frame[i])
		switch {
		case cell.Kind == executor.Unknown:
			text.WriteString(quote(name))
		case r.Types[cell.Type].IsText(): // The frame has the conversion, if the column needs one.
			text.WriteString(r.literal(r.Types[executor.StringType], cell.Text, assigned))
		default:
			text.WriteString(r.expression(&cell, assigned))
		}
	}
	return text.String() + r.Row.Frame[len(r.Row.Cells)]
}

// indented formats some rows as they would be inside their table.
func indented(rows string, into *tables.Table) (string, error) {
	before, after := into.Enclosure()
	formatted, err := format.Source([]byte(before + rows + after))
	if err != nil {
		return "", fmt.Errorf("%w: %w\n%s", ErrNotGo, err, rows)
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(formatted), before), after), nil
}
