// Package finding turns verdicts into what every report says: which tests to write, in what order, and how far to trust the score.
//
// Findings are made in three steps. Each undetected mutant is given its need, which is the input and the check
// that would kill it. Needs that share an input become a row, and the rows of one function become one finding: a table test.
// Needs that are not worth a test are kept out of those tables, and are gathered by their reason instead.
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

// IDPrefix starts the ID of every finding, and that of no mutant.
const IDPrefix = "f-"

// A subject is a function or a package-level variable, with all its mutants, detected or not.
type subject struct {
	name        string
	declaration code.Declaration // not valid without the source
	mutants     []*result.Mutant
}

// A gap is a finding before it is ranked and put into words.
type gap struct {
	// key identifies the gap within its package. It holds nothing that changes when lines move or mutants are killed.
	key     string
	subject *subject // the function to test; for minor needs, that of the first row
	rows    []*row
	minor   minor // set if the gap gathers a package's minor needs of one kind
	tests   closeTests
	rank
}

// Find returns the findings among mutants, in the order of their rank. If isNew is not nil,
// it says which mutants the baseline does not accept, and their findings come first.
func Find(mutants []result.Mutant, tree *source.Tree, isNew func(*result.Mutant) bool) []result.Finding {
	index := code.NewIndex(tree)
	var gaps []*gap
	for _, inPackage := range groupBy(pointers(mutants), func(m *result.Mutant) string { return m.Package }) {
		if !slices.ContainsFunc(inPackage, isUndetected) {
			continue
		}
		subjects := subjectsOf(inPackage, index)
		for _, g := range gapsOf(subjects, index, isNew) {
			g.rank = g.ranked()
			g.tests = g.closeTests(subjects, index)
			gaps = append(gaps, g)
		}
	}
	sortByRank(gaps)
	demoteTwins(gaps)
	sortByRank(gaps)
	findings := make([]result.Finding, len(gaps))
	for i, g := range gaps {
		findings[i] = g.finding()
	}
	return findings
}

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

// subjectKey tells apart the names that a package may declare in each of its files.
func subjectKey(name string, m *result.Mutant) string {
	if name == "init" || name == "_" {
		return m.File + " " + name
	}
	return name
}

// gapsOf returns the gaps of one package.
func gapsOf(subjects []*subject, index *code.Index, isNew func(*result.Mutant) bool) (gaps []*gap) {
	var minors []need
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
			gaps = append(gaps, &gap{key: subjectKey(s.name, s.mutants[0]), subject: s, rows: rows})
		}
		minors = append(minors, rest...)
	}
	gaps = joinUncalled(gaps)
	for _, needs := range groupBy(minors, func(n need) minor { return n.minor }) {
		rows := minorRows(needs)
		gaps = append(gaps, &gap{key: "minor " + string(needs[0].minor), subject: rows[0].lead().subject, rows: rows, minor: needs[0].minor})
	}
	return gaps
}

// joinUncalled makes an uncalled helper a part of the gap of its only caller, if no test calls that either.
func joinUncalled(gaps []*gap) (joined []*gap) {
	uncalled := map[code.Declaration]*gap{}
	for _, g := range gaps {
		if g.isUncalled() && g.subject.declaration.IsFunction() && !g.subject.declaration.InCommand() {
			uncalled[g.subject.declaration] = g
		}
	}
	for _, g := range gaps {
		users := g.subject.declaration.Users()
		if uncalled[g.subject.declaration] == nil || g.subject.isExported() || len(users) != 1 || uncalled[users[0]] == nil || !uncalled[users[0]].subject.isExported() {
			joined = append(joined, g)
			continue
		}
		caller := uncalled[users[0]]
		caller.rows = append(caller.rows, g.rows...)
		slices.SortStableFunc(caller.rows, func(a, b *row) int { return trueFirst(a.isNew(), b.isNew()) })
	}
	return joined
}

func (g *gap) lead() *result.Mutant { return g.rows[0].lead().mutant }

func (g *gap) id() string {
	const length = 8
	sum := binary.BigEndian.AppendUint64(nil, xxhash.Sum64String(g.lead().Package+"\x00"+g.key))
	return IDPrefix + strings.ToLower(base32.HexEncoding.EncodeToString(sum)[:length])
}

func (g *gap) finding() result.Finding {
	lead := g.lead()
	f := result.Finding{
		ID: g.id(), Kind: g.kind(), Priority: g.priority, Reason: g.reason, New: g.isNew(),
		Module: lead.Module, Package: lead.Package, File: lead.File, Line: lead.Line, Function: g.subject.name,
		Message: g.message(), Tests: g.tests.names, Closest: g.tests.closest,
	}
	for _, r := range g.rows {
		c := result.Case{File: r.input.mutant.File, Line: r.input.mutant.Line, Text: g.caseText(r), New: r.isNew()}
		for _, n := range r.needs {
			c.Mutants = append(c.Mutants, n.mutant.ID)
			if n.isNew {
				f.NewMutants = append(f.NewMutants, n.mutant.ID)
			}
		}
		f.Mutants = append(f.Mutants, c.Mutants...)
		if len(g.rows) > 1 {
			f.Cases = append(f.Cases, c)
		}
	}
	return f
}

func (g *gap) isNew() bool { return g.rows[0].isNew() }

func (g *gap) kind() result.FindingKind {
	switch {
	case g.isUncalled():
		return result.AddTest
	case slices.ContainsFunc(g.rows, (*row).lacksInput):
		return result.AddInput
	}
	return result.AddAssertion
}

// isUncalled reports whether no test runs the function. A selection such as --diff may hold only
// the cold lines of a function that does run, so there must also be a mutant outside all of its branches.
func (g *gap) isUncalled() bool {
	return g.minor == "" && !slices.ContainsFunc(g.subject.mutants, isReached) && g.has(func(n need) bool {
		return n.mutant.Operator == "body" || n.node.Valid() && len(n.node.Guards()) == 0
	})
}

func (g *gap) has(matches func(need) bool) bool {
	return slices.ContainsFunc(g.rows, func(r *row) bool { return slices.ContainsFunc(r.needs, matches) })
}

// reaches reports whether a test is known to run some of node.
func (s *subject) reaches(node code.Node) bool { return s.hasIn(node, isReached) }

// detectsIn reports whether tests notice some change to node.
func (s *subject) detectsIn(node code.Node) bool {
	return s.hasIn(node, func(m *result.Mutant) bool { return m.Status.Detected() })
}

// pinsDown reports whether tests notice every change to node.
func (s *subject) pinsDown(node code.Node) bool {
	return s.detectsIn(node) && !s.hasIn(node, isUndetected)
}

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
