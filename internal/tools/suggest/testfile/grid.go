package testfile

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// This file writes a table as code.

// A grid collects the columns of a table while its body is written.
type grid struct {
	speller
	rows    []*row
	fields  []string
	cells   [][]string // by row
	names   []string
	isTable bool
}

// column returns the expression by which the loop's body refers to a value that each row supplies through cell. Usually it adds a
// column, and returns tt.name. It returns alone instead if the rows are not written as a table, if none has a value, or if
// mayInline is set and all that have one agree.
func (g *grid) column(name string, typ int, alone string, mayInline bool, cell func(*row) string) string {
	var cells []string
	for _, r := range g.rows {
		cells = append(cells, cell(r))
	}
	distinct := len(slices.Compact(slices.DeleteFunc(slices.Clone(cells), func(text string) bool { return text == "" })))
	if !g.isTable || distinct == 0 || distinct == 1 && mayInline {
		return alone
	}
	if name == "name" {
		name = "nameArg"
	}
	base := name
	for n := 2; slices.Contains(g.names, name); n++ {
		name = base + strconv.Itoa(n)
	}
	g.names, g.fields = append(g.names, name), append(g.fields, name+" "+g.typeName(typ))
	for i, text := range cells {
		if text != "" && (text != "false" || name != "wantErr") {
			g.cells[i] = append(g.cells[i], name+": "+text)
		}
	}
	return "tt." + name
}

// code returns a table with its loop, or a lone t.Run if no column is needed. A single row still becomes a table if it is the
// test's only one and is simple, so that the user can add rows. isFirst and isOnly say whether this is the test's first table, and
// its only one.
//
// If a test's only case succeeds, the test's name says all that the case's could. The case then loses its name, and is no subtest.
func (t table) code(label string, isFirst, isOnly bool) string {
	first := t.rows[0]
	g := &grid{speller: first.speller, rows: t.rows, cells: make([][]string, len(t.rows)), isTable: isOnly && first.isSimple() || len(t.rows) > 1}
	body := t.body(g, label)
	if len(g.fields) == 0 {
		if isOnly && len(t.rows) == 1 && !first.fails {
			first.name = ""
			return body
		}
		return fmt.Sprintf("t.Run(%s, func(t *%s) {\n%s\n})", quote(first.name), first.member("testing", "T"), body)
	}
	var rows strings.Builder
	for i, r := range t.rows {
		const longestLine = 110
		cells := append([]string{"name: " + quote(r.name)}, g.cells[i]...)
		if line := strings.Join(cells, ", "); len(line) <= longestLine && !strings.Contains(line, "\n") {
			fmt.Fprintf(&rows, "{%s},\n", line)
		} else {
			fmt.Fprintf(&rows, "{\n%s,\n},\n", strings.Join(cells, ",\n"))
		}
	}
	literal := fmt.Sprintf("[]struct {\nname string\n%s\n}{\n%s}", strings.Join(g.fields, "\n"), &rows)
	loop := fmt.Sprintf("{\nt.Run(tt.name, func(t *%s) {\n%s\n})\n}", first.member("testing", "T"), body)
	if isFirst {
		return "tests := " + literal + "\nfor _, tt := range tests " + loop
	}
	return "for _, tt := range " + literal + " " + loop
}

// body returns the statements that run one row, and adds the columns that they use to g.
func (t table) body(g *grid, label string) string {
	w := t.rows[0].script
	var fills []string
	for i, h := range w.holes {
		text := g.column(h.name, h.typ, h.alone, len(t.rows) > 1, func(r *row) string { return r.holes[i].cell })
		if h.isSpread && strings.HasPrefix(text, "tt.") {
			text += "..."
		}
		fills = append(fills, holeMark+strconv.Itoa(i)+holeMark, text)
	}
	onValues := t.checkStatements(g, label, false)
	statements := slices.Concat(w.setup, []string{t.callStatement()}, t.errorStatements(g, label, len(onValues) > 0), onValues)
	return strings.NewReplacer(fills...).Replace(strings.Join(statements, "\n"))
}

// checkStatements returns the checks of the error if ofError is set, and otherwise all the other checks.
func (t table) checkStatements(g *grid, label string, ofError bool) (statements []string) {
	w := t.rows[0].script
	// A length or a nil is checked before anything is looked for inside.
	rank := func(c check) int {
		if c.aspect == executor.IsNil || c.aspect == executor.Length {
			return 0
		}
		return 1 + min(len(c.path), 1)
	}
	for _, c := range slices.SortedStableFunc(slices.Values(t.checks), func(a, b check) int {
		return cmp.Or(strings.Compare(a.subject, b.subject), rank(a)-rank(b))
	}) {
		if (c.subject == "err") != ofError || c == sentinelCheck() && t.hasSentinels() {
			continue
		}
		some := t.rows[slices.IndexFunc(t.rows, func(r *row) bool { return t.applies(c, r) })]
		// If some failing row does not need this check of the error, it leaves the column empty, and the check is skipped for it.
		isOptional := ofError && slices.ContainsFunc(t.rows, func(r *row) bool { return r.fails && !t.applies(c, r) })
		want := g.column(c.column(), c.typ, t.constant(c, some), c.aspect == executor.IsNil || c.aspect == executor.Wraps && !isOptional, func(r *row) string {
			want := r.wants[c]
			isDefault := want.Type == c.typ && isZero(want) && (want.Text == "" || !w.Types[c.typ].IsText())
			if !t.applies(c, r) || r.fails && isDefault && !w.Types[c.typ].IsReference() && len(t.rows) > 1 {
				return ""
			}
			return w.expression(&want, contextOf(&want, c.typ))
		})
		statement := w.statement(c, want, label)
		if isOptional && c.aspect != executor.Phrase { // Every text contains the empty one.
			statement = when(want+map[executor.Aspect]string{executor.Sentinel: " != nil", executor.Message: ` != ""`}[c.aspect], statement)
		}
		statements = append(statements, statement)
	}
	return statements
}

// when makes some statements depend on a condition. If they are a lone if statement, the condition is joined to its own with &&.
func when(condition string, statements ...string) string {
	if rest, isIf := strings.CutPrefix(statements[0], "if "); isIf && len(statements) == 1 && !strings.Contains(rest, ":=") {
		return "if " + condition + " && " + rest
	}
	return "if " + condition + " {\n" + strings.Join(statements, "\n") + "\n}"
}

// constant returns what a row expects, with exactly the type of what it is compared with.
func (t table) constant(c check, r *row) string {
	want := r.wants[c]
	text := r.expression(&want, typed)
	if of := r.Types[c.typ]; of.IsInterface() && c.aspect == executor.Equals && r.assert == "" {
		return r.convert(of, text)
	}
	if r.Types[c.typ].Is(types.IsBoolean) {
		return want.Text
	}
	return text
}

// callStatement returns the last call, with a variable for each result that is checked.
func (t table) callStatement() string {
	w := t.rows[0].script
	results := w.Funcs[t.rows[0].Program.Func].Results
	names, declares := make([]string, len(results)), false
	for i := range results {
		names[i] = t.rows[0].resultName(i)
		if names[i] != "err" && !slices.ContainsFunc(t.checks, func(c check) bool { return c.subject == names[i] }) {
			names[i] = "_"
		}
		declares = declares || names[i] != "_" && !w.taken[names[i]]
	}
	switch {
	case declares:
		return strings.Join(names, ", ") + " := " + w.call
	case len(names) > 0:
		return strings.Join(names, ", ") + " = " + w.call
	}
	return w.call
}

// errorStatements returns the statements that check whether the call has failed, and then the error itself. hasMore says that
// checks of other values follow, which a failing row must usually skip.
func (t table) errorStatements(g *grid, label string, hasMore bool) []string {
	w := t.rows[0].script
	if search.ErrorSubject(w.Catalog, t.rows[0].Program) >= 0 {
		return nil
	}
	some := t.rows[max(slices.IndexFunc(t.rows, func(r *row) bool { return r.fails }), 0)]
	allFail := !slices.ContainsFunc(t.rows, func(r *row) bool { return !r.fails })
	var statements []string
	switch {
	case t.hasSentinels():
		want := g.column("wantErr", executor.ErrorType, t.constant(sentinelCheck(), some), allFail, func(r *row) string {
			if !r.fails {
				return ""
			}
			return t.constant(sentinelCheck(), r)
		})
		statements = []string{w.sentinelStatement("err", want, label+" error", w.require, "Fatalf")}
	case !some.fails && w.require != "":
		return []string{w.require + "NoError(t, err)"}
	case !some.fails:
		return []string{fmt.Sprintf("if err != nil {\nt.Fatalf(%q, err)\n}", label+" failed: %v")}
	case allFail && w.require != "":
		statements = []string{w.require + "Error(t, err)"}
	case allFail:
		statements = []string{fmt.Sprintf("if err == nil {\nt.Fatal(%q)\n}", label+" returned no error")}
	default:
		want := g.column("wantErr", executor.BoolType, "", false, func(r *row) string { return strconv.FormatBool(r.fails) })
		statements = []string{fmt.Sprintf("if (err != nil) != %s {\nt.Fatalf(%q, err, %[1]s)\n}", want, label+" error = %v, want an error: %t")}
		if w.require != "" {
			statements = []string{fmt.Sprintf("%sEqual(t, %s, err != nil, \"error: %%v\", err)", w.require, want)}
		}
	}
	onError := t.checkStatements(g, label, true)
	if allFail {
		return append(statements, onError...)
	}
	if hasMore && !t.checksFailures {
		onError = append(onError, "return")
	}
	if len(onError) > 0 {
		statements = append(statements, when("err != nil", onError...))
	}
	return statements
}
