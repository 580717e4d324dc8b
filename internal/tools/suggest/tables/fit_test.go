package tables

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

const errorSubject = -2

func literal(typ int, text string) executor.Value {
	return executor.Value{Kind: executor.Literal, Type: typ, Text: text}
}

func call(c *catalog.Catalog, name string, arguments ...executor.Value) executor.Value {
	f := c.Funcs[slices.IndexFunc(c.Funcs, func(f *catalog.Func) bool { return c.Name(f) == name })]
	return executor.Value{Kind: executor.Call, Func: f.Index, Type: f.Results[0], Items: arguments}
}

// observe stands in for the executor, as if Repeat did what its name says, and refused a negative count.
func observe(c *catalog.Catalog, program executor.Value) []executor.Observation {
	n, _ := strconv.Atoi(program.Items[1].Text)
	found := []executor.Observation{
		{Subject: -1, Value: literal(executor.StringType, strings.Repeat(program.Items[0].Text, max(n, 0)))},
		{Subject: errorSubject, Aspect: executor.IsNil, Value: literal(executor.BoolType, strconv.FormatBool(n >= 0))},
	}
	if n >= 0 {
		return found
	}
	return append(found,
		executor.Observation{Subject: errorSubject, Aspect: executor.Sentinel, Value: call(c, "ErrNegative")},
		executor.Observation{Subject: errorSubject, Aspect: executor.Message, Value: literal(executor.StringType, "a negative count")},
	)
}

// fit returns Repeat("z", n) as a row of a table, or nil.
func fit(t *testing.T, c *catalog.Catalog, rows string, n int) *Row {
	t.Helper()
	program := call(c, "Repeat", literal(executor.StringType, "z"), literal(executor.IntType, strconv.Itoa(n)))
	table := find(c, "func TestA() { Repeat(); _ = T{\n"+strings.ReplaceAll(rows, "; ", ",\n")+",\n} }")[0]
	row, err := table.Fit(Candidate{
		Catalog: c, Program: program, Observations: observe(c, program), ErrorSubject: errorSubject, Names: []string{"Repeat"},
		Run: func(programs []executor.Value) (outcomes []executor.Outcome, err error) {
			for _, program := range programs {
				outcomes = append(outcomes, executor.Outcome{Status: executor.Returned, Observations: observe(c, program)})
			}
			return outcomes, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return row
}

func TestFitLearnsWhatTheColumnsMean(t *testing.T) {
	c := testCatalog(t)
	for _, tt := range []struct {
		name, rows string
		n          int
		want       string // the cells, with ? for a name; empty if there is no row
	}{
		{"inputs and a result", `{"a", 2, "aa"}; {"b", 1, "b"}`, 3, "z 3 zzz"},
		{"any order", `{"aa", 2, "a"}; {"bbb", 3, "b"}`, 3, "zzz 3 z"},
		{"a label", `{name: "two", n: 2, in: "a", want: "aa"}; {name: "three", n: 3, in: "b", want: "bbb"}`, 2, "? 2 z zz"},
		{"a label that repeats an input", `{name: "a", n: 2, in: "a", want: "aa"}; {name: "b", n: 3, in: "b", want: "bbb"}`, 2, "z 2 z zz"},
		{"a key that is an input", `"a": {2, "aa"}; "b": {3, "bbb"}`, 2, "z 2 zz"},
		{"an input that the test fixes", `{2, "zz"}; {0, ""}`, 1, "1 z"},
		{"wantErr", `{"a", 2, "aa", false}; {"a", -1, "", true}`, -2, "z -2  true"},
		{"ok", `{"a", 2, true}; {"a", -1, false}`, -2, "z -2 false"},
		{"a sentinel", `{"a", 2, "aa", nil}; {"a", -1, "", ErrNegative}`, -2, "z -2  ErrNegative"},
		{"no sentinel", `{"a", 2, "aa", nil}; {"a", -1, "", ErrNegative}`, 2, "z 2 zz nil"},
		{"a phrase", `{"a", -1, "negative"}; {"b", -3, "count"}`, -2, "z -2 a negative count"},
		{"a list of invalid inputs", `-1; -5`, -2, "-2"},
		{"a valid input among invalid ones", `-1; -5`, 2, ""},
		{"a list that checks nothing", `1; 5`, 2, ""},
		{"a failure that no column can tell", `{"a", 2, "aa"}; {"b", 3, "bbb"}`, -1, ""},
		{"another function's results", `{"a", 2, "aa"}; {"b", 3, "bbb"}; {"c", 2, "c c"}`, 3, ""},
		{"a column of unknown meaning", `{"a", 2, "aa", 7}; {"b", 3, "bbb", 9}`, 3, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var cells []string
			if row := fit(t, c, tt.rows, tt.n); row != nil {
				for _, v := range row.Cells {
					cell, _ := asCell(c, v)
					cells = append(cells, map[bool]string{true: "?", false: cell.text}[v.Kind == executor.Unknown])
				}
			}
			if got := strings.Join(cells, " "); got != tt.want {
				t.Errorf("the row is %q, want %q", got, tt.want)
			}
		})
	}
}

func TestARowNoticesOnlyWhatItsTableHasAColumnFor(t *testing.T) {
	row := fit(t, testCatalog(t), `{"a", 2, nil}; {"a", -1, ErrNegative}`, -2)
	for aspect, want := range map[executor.Aspect]bool{executor.IsNil: true, executor.Sentinel: true, executor.Message: false} {
		if got := row.Notices(executor.Observation{Subject: errorSubject, Aspect: aspect}); got != want {
			t.Errorf("aspect %d of the error: noticed is %t, want %t", aspect, got, want)
		}
	}
	if row.Notices(executor.Observation{Subject: -1}) {
		t.Error("the row notices a result for which it has no column")
	}
}
