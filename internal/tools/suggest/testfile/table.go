package testfile

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// A row is a case on its way into a table.
type row struct {
	*search.Case
	*script
	name  string
	fails bool
	// needed are the checks that the row must make, apart from whether the error is nil. wants has the expected value for every
	// check that the row could make, which lets it share a table with rows that need other checks.
	needed []check
	wants  map[check]value
}

func newRow(s speller, style style, c *search.Case, isCoarse bool) *row {
	errSubject := search.ErrorSubject(s.Catalog, c.Program)
	r := &row{Case: c, script: newScript(s, style, &c.Program, c.Checks, isCoarse), fails: c.Fails(errSubject), wants: map[check]value{}}
	checkOf := func(o executor.Observation) (c check, isWorthIt bool) {
		c = check{r.names[o.Subject], o.Path, o.Aspect, o.Type}
		if o.Subject < 0 {
			c.subject = r.resultName(-1 - o.Subject)
		}
		return c, c.subject != "" && (o.Subject != errSubject || o.Aspect != executor.IsNil)
	}
	for _, o := range c.Observations {
		if c, ok := checkOf(o); ok && (!style.isExternal || isExported(s.Catalog, o)) {
			r.wants[c] = o.Value
		}
	}
	for _, o := range c.Checks {
		if c, ok := checkOf(o); ok {
			// An error's text may hold several phrases, and this is the one that kills.
			r.needed, r.wants[c] = append(r.needed, c), o.Value
		}
	}
	return r
}

// compareRows puts the calls that succeed before those that fail, and short or small inputs before others.
func compareRows(a, b *row) int {
	if a.fails != b.fails {
		return map[bool]int{false: -1, true: 1}[a.fails]
	}
	return slices.CompareFunc(a.holes, b.holes, func(a, b hole) int { return cmp.Or(len(a.cell)-len(b.cell), strings.Compare(a.cell, b.cell)) })
}

// isSimple reports whether a row is one successful call with one or two numbers or texts, and one check.
func (r *row) isSimple() bool {
	isComposite := func(h hole) bool { return !r.Types[h.typ].Is(types.IsConstType) }
	return len(r.setup) == 0 && !r.fails && len(r.needed) == 1 && slices.Contains([]int{1, 2}, len(r.holes)) && !slices.ContainsFunc(r.holes, isComposite)
}

// resultName returns the variable for one of the results of the row's last call.
func (r *row) resultName(index int) string {
	f := r.Funcs[r.Program.Func]
	switch t := r.Types[f.Results[index]]; {
	case -1-index == search.ErrorSubject(r.Catalog, r.Program):
		return "err"
	case index == 0:
		return "got"
	case len(f.ResultNames[index]) > 1:
		return "got" + upperFirst(f.ResultNames[index])
	case t.Index == executor.BoolType && index == len(f.Results)-1:
		return "gotOK"
	case t.Elem == executor.ErrorType && index == len(f.Results)-1:
		return "gotErrs"
	case t.Index == executor.StringType && !slices.Contains(f.Results[:index], t.Index):
		return "gotString"
	}
	return "got" + strconv.Itoa(index+1)
}

// A table is rows that make the same calls, and the same checks.
type table struct {
	rows   []*row
	checks []check
	// checksFailures says that a row whose call fails has its other results checked too.
	checksFailures bool
}

// layOut names some cases, and puts them into as few tables as it can.
func layOut(s speller, style style, cases []*search.Case) []table {
	fine, coarse := tabulate(namedRows(s, style, cases, false)), tabulate(namedRows(s, style, cases, true))
	if len(coarse) < len(fine) {
		return coarse
	}
	return fine
}

// namedRows returns a row for each case, in the order in which to write them. For isCoarse, see [script].
func namedRows(s speller, style style, cases []*search.Case, isCoarse bool) (rows []*row) {
	for _, c := range cases {
		rows = append(rows, newRow(s, style, c, isCoarse))
	}
	slices.SortStableFunc(rows, compareRows)
	nameRows(rows)
	return rows
}

// tabulate puts each row into the first table that can take it.
func tabulate(rows []*row) (tables []table) {
	for _, r := range rows {
		i := slices.IndexFunc(tables, func(t table) bool { return t.rows[0].shape() == r.shape() && t.with(r).isSound() })
		if i < 0 {
			i, tables = len(tables), append(tables, table{})
		}
		tables[i] = tables[i].with(r)
	}
	slices.SortStableFunc(tables, func(a, b table) int { return len(b.rows) - len(a.rows) })
	return tables
}

// with returns a copy of the table with one more row, and with the checks that the row needs.
func (t table) with(r *row) table {
	t.rows, t.checks = append(slices.Clip(t.rows), r), slices.Clip(t.checks)
	for _, c := range r.needed {
		if !slices.Contains(t.checks, c) {
			t.checks = append(t.checks, c)
		}
		t.checksFailures = t.checksFailures || r.fails && c.subject != "err"
	}
	return t
}

// applies reports whether a table's check is made for a row.
func (t table) applies(c check, r *row) bool {
	if c.subject != "err" {
		return !r.fails || t.checksFailures
	}
	// If the table has a column for it anyway, a row names its error: by the sentinel, or else by the text.
	_, knows := r.wants[c]
	_, hasSentinel := r.wants[sentinelCheck()]
	return slices.Contains(r.needed, c) || knows && c.path == "" && (c.aspect == executor.Sentinel || c.aspect == executor.Message && !hasSentinel)
}

func sentinelCheck() check {
	return check{subject: "err", aspect: executor.Sentinel, typ: executor.ErrorType}
}

// hasSentinels reports whether every failing row expects a sentinel. One column then says both whether a call fails and how, since
// errors.Is(err, nil) holds only if there is no error.
func (t table) hasSentinels() bool {
	return slices.Contains(t.checks, sentinelCheck()) && !slices.ContainsFunc(t.rows, func(r *row) bool { return r.fails && !t.applies(sentinelCheck(), r) })
}

// isSound reports whether every row has an expected value for each check that applies to it, and the checks are few enough to
// read.
func (t table) isSound() bool {
	const mostChecks = 6
	for _, r := range t.rows {
		for _, c := range t.checks {
			// Nobody promises what a call returns beside an error. So if one failing row must check such a result, the other
			// failing rows must not be made to expect anything of it but a zero value.
			isUnasked := r.fails && c.subject != "err" && strings.HasPrefix(c.subject, "got") && !slices.Contains(r.needed, c) && !isZero(r.wants[c])
			if _, knows := r.wants[c]; t.applies(c, r) && (!knows || isUnasked) {
				return false
			}
		}
	}
	return len(t.checks) <= mostChecks
}

func isZero(v value) bool {
	return len(v.Items) == 0 && v.Kind != executor.Call && slices.Contains([]string{"", "0", "false"}, v.Text)
}
