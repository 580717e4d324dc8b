// Package finding turns verdicts into what every report says: which tests to write, in what order, and how far to trust the
// score. [Find] makes the findings. The other exported functions word them, and the run's figures, so that all formats say the
// same.
//
// # How mutants become a finding
//
// Suppose that the tests of this function never pass an age of 18, nor a member:
//
//	func Price(age int, member bool) int {
//		if age < 18 { // Mutant A: < becomes <=. It survives.
//			return 5
//		}
//		if member { // Mutant B: member becomes false. It survives.
//			return 7 // Mutant C: 7 becomes 8. It is not covered.
//		}
//		return 10
//	}
//
// First, each undetected mutant gets a need (need.go), which says what a test must do to kill it. A need has the branch that the
// test must take, the constraints on the test's input, and the check that the test must make. Package [code] reads these from the
// source.
//
//	mutant  branch             constraint           check
//	A       age < 18 is false  age is exactly 18    any sign of the branch
//	B       member is true     member is true       any sign of the branch
//	C       member is true     member is true       it returns 7
//
// Second, the needs that one input can meet become a row (row.go), as in a table-driven test. Here B and C share a row, and A has
// its own. Third, the rows of one function become a draft, which is ranked (rank.go, chance.go, variety.go), matched with an
// existing test to extend (closest.go), and put into words (message.go). The result is the finding, with a case for each row:
//
//	No test calls `Price` where `member` is true. The test needs 2 cases.
//	line 5: Add a case where `member` is true, and check that it returns `7`.
//	line 2: Add a case where `age` is exactly `18`, and check that it does not get to `return 5`.
//
// A need is called minor if it is probably impossible to meet or not worth a test, as when the mutant only changes the wording of
// an error (minor.go). Minor needs are kept out of their function's finding. Those of a package that are minor for the same
// reason are gathered into one finding of low priority.
package finding

import (
	"cmp"
	"encoding/base32"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/report/finding/code"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
)

// IDPrefix starts the ID of every finding. No mutant's ID starts with it, so a command can take either kind.
const IDPrefix = "f-"

// A subject is what one finding asks the user to test: a function or a package-level variable. It holds all its mutants, since
// the detected ones show what the tests already do.
type subject struct {
	name        string
	declaration code.Declaration // not valid if the source is missing or has changed
	mutants     []*result.Mutant
}

// A draft is a finding before it is put into words.
type draft struct {
	// key identifies the draft within its package, and the finding's ID is made from it. So it holds nothing that changes when
	// lines move or mutants are killed.
	key         string
	subject     *subject // the function to test; for minor needs, the subject of the first row
	rows        []*row
	minorReason minorReason // set if the draft gathers the package's needs that are minor for this reason
	tests       closeTests
	rank
}

// Find returns the findings among mutants, in the order of their rank. If isNew is not nil,
// it says which mutants the baseline does not accept, and their findings come first.
func Find(mutants []result.Mutant, tree *source.Tree, isNew func(*result.Mutant) bool) []result.Finding {
	index := code.NewIndex(tree)
	var drafts []*draft
	for _, inPackage := range groupBy(pointers(mutants), func(m *result.Mutant) string { return m.Package }) {
		if !slices.ContainsFunc(inPackage, isUndetected) {
			continue
		}
		subjects := subjectsOf(inPackage, index)
		for _, d := range draftsOf(subjects, index, isNew) {
			d.rank = d.ranked()
			d.tests = d.closeTests(subjects, index)
			drafts = append(drafts, d)
		}
	}
	sortByRank(drafts)
	demoteTwins(drafts)
	sortByRank(drafts)
	findings := make([]result.Finding, len(drafts))
	for i, d := range drafts {
		findings[i] = d.finding()
	}
	return findings
}

// subjectsOf groups the mutants of one package by their subject. The mutants of a private variable that only one function uses go
// to that function, since a test can only see the variable through it.
func subjectsOf(mutants []*result.Mutant, index *code.Index) (subjects []*subject) {
	type place struct{ file, name string }
	owners := map[place]code.Declaration{}
	declarationOf := func(m *result.Mutant) code.Declaration {
		at := place{m.File, m.Function}
		if !owners[at].Valid() {
			owners[at] = index.Find(m, m.Plain.Start, m.Plain.End).Declaration().Owner()
		}
		return owners[at]
	}
	nameOf := func(m *result.Mutant) string {
		if d := declarationOf(m); d.Valid() {
			return d.Name()
		}
		return cmp.Or(m.Function, m.File)
	}
	keyOf := func(m *result.Mutant) string { return subjectKey(nameOf(m), m) }
	for _, group := range groupBy(mutants, keyOf) {
		subjects = append(subjects, &subject{nameOf(group[0]), declarationOf(group[0]), group})
	}
	return subjects
}

// subjectKey returns a name that is unique in m's package. A package may declare "init" and "_" in each of its files, so those
// get the file's name too.
func subjectKey(name string, m *result.Mutant) string {
	if name == "init" || name == "_" {
		return m.File + " " + name
	}
	return name
}

// draftsOf returns the drafts of one package: one for each subject that has rows, and one for each reason why needs are minor.
func draftsOf(subjects []*subject, index *code.Index, isNew func(*result.Mutant) bool) (drafts []*draft) {
	var minorNeeds []need
	for _, s := range subjects {
		var needs []need
		for _, m := range s.mutants {
			if isUndetected(m) {
				n := s.needOf(m, index)
				n.isNew = isNew != nil && isNew(m)
				needs = append(needs, n)
			}
		}
		spreadShortcuts(needs)
		rows, rest := rowsOf(needs)
		if len(rows) > 0 {
			drafts = append(drafts, &draft{key: subjectKey(s.name, s.mutants[0]), subject: s, rows: rows})
		}
		minorNeeds = append(minorNeeds, rest...)
	}
	drafts = joinUncalled(drafts)
	for _, needs := range groupBy(minorNeeds, func(n need) minorReason { return n.minorReason }) {
		rows := minorRows(needs)
		drafts = append(drafts, &draft{key: "minor " + string(needs[0].minorReason), subject: rows[0].lead().subject, rows: rows, minorReason: needs[0].minorReason})
	}
	return drafts
}

// joinUncalled moves the rows of a private function that no test calls into the draft of its only caller, if that caller is
// exported and no test calls it either. One new test of the caller then covers both functions.
func joinUncalled(drafts []*draft) (joined []*draft) {
	uncalled := map[code.Declaration]*draft{}
	for _, d := range drafts {
		if d.isUncalled() && d.subject.declaration.IsFunction() && !d.subject.declaration.InCommand() {
			uncalled[d.subject.declaration] = d
		}
	}
	for _, d := range drafts {
		users := d.subject.declaration.Users()
		if uncalled[d.subject.declaration] == nil || d.subject.isExported() || len(users) != 1 || uncalled[users[0]] == nil || !uncalled[users[0]].subject.isExported() {
			joined = append(joined, d)
			continue
		}
		caller := uncalled[users[0]]
		caller.rows = append(caller.rows, d.rows...)
		slices.SortStableFunc(caller.rows, func(a, b *row) int { return trueFirst(a.isNew(), b.isNew()) })
	}
	return joined
}

// lead returns the mutant that stands for the whole finding. Reports show its position and its diff.
func (d *draft) lead() *result.Mutant { return d.rows[0].lead().mutant }

func (d *draft) id() string {
	const length = 8
	sum := binary.BigEndian.AppendUint64(nil, xxhash.Sum64String(d.lead().Package+"\x00"+d.key))
	return IDPrefix + strings.ToLower(base32.HexEncoding.EncodeToString(sum)[:length])
}

func (d *draft) finding() result.Finding {
	lead := d.lead()
	f := result.Finding{
		ID: d.id(), Kind: d.kind(), Priority: d.priority, Reason: d.reason, New: d.isNew(),
		Module: lead.Module, Package: lead.Package, File: lead.File, Line: lead.Line, Function: d.subject.name,
		Message: d.message(), Tests: d.tests.names, Closest: d.tests.closest,
	}
	for _, r := range d.rows {
		c := result.Case{File: r.input.mutant.File, Line: r.input.mutant.Line, Text: d.caseText(r), New: r.isNew()}
		for _, n := range r.needs {
			c.Mutants = append(c.Mutants, n.mutant.ID)
			if n.isNew {
				f.NewMutants = append(f.NewMutants, n.mutant.ID)
			}
		}
		f.Mutants = append(f.Mutants, c.Mutants...)
		if len(d.rows) > 1 {
			f.Cases = append(f.Cases, c)
		}
	}
	return f
}

// isNew reports whether the draft has a mutant that the baseline does not accept. Rows with such a mutant are sorted first.
func (d *draft) isNew() bool { return d.rows[0].isNew() }

func (d *draft) kind() result.FindingKind {
	switch {
	case d.isUncalled():
		return result.AddTest
	case slices.ContainsFunc(d.rows, (*row).lacksInput):
		return result.AddInput
	}
	return result.AddAssertion
}

// isUncalled reports whether no test runs the function. It is not enough that tests reach none of its mutants: a selection such
// as --diff may hold only the uncovered lines of a function that does run. So one of the unreached mutants must also lie where
// every call would reach it.
func (d *draft) isUncalled() bool {
	return d.minorReason == "" && !slices.ContainsFunc(d.subject.mutants, isReached) && d.has(func(n need) bool {
		return n.mutant.Operator == "body" || n.node.Valid() && len(n.node.Guards()) == 0
	})
}

func (d *draft) has(matches func(need) bool) bool {
	return slices.ContainsFunc(d.rows, func(r *row) bool { return slices.ContainsFunc(r.needs, matches) })
}

// reaches reports whether a test is known to run some of node.
func (s *subject) reaches(node code.Node) bool { return s.hasIn(node, isReached) }

// detectsIn reports whether tests detect at least one mutant within node.
func (s *subject) detectsIn(node code.Node) bool {
	return s.hasIn(node, func(m *result.Mutant) bool { return m.Status.Detected() })
}

// detectsAllIn reports whether tests detect some mutant within node, and leave none there undetected.
func (s *subject) detectsAllIn(node code.Node) bool {
	return s.detectsIn(node) && !s.hasIn(node, isUndetected)
}

// hasIn reports whether a mutant of the subject that starts within node matches.
func (s *subject) hasIn(node code.Node, matches func(*result.Mutant) bool) bool {
	if !node.Valid() {
		return false
	}
	start, end := node.Offsets()
	return slices.ContainsFunc(s.mutants, func(m *result.Mutant) bool { return matches(m) && start <= m.Plain.Start && m.Plain.Start < end })
}

func isReached(m *result.Mutant) bool { return m.Status.Detected() || m.Status == result.Survived }

func isUndetected(m *result.Mutant) bool { return m.Status.Undetected() }

func pointers(mutants []result.Mutant) []*result.Mutant {
	all := make([]*result.Mutant, len(mutants))
	for i := range mutants {
		all[i] = &mutants[i]
	}
	return all
}

// groupBy groups the items that have the same key, keeping their order.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}
