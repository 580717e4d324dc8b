package prune

import (
	"bytes"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// ErrNotEquivalent is the error for deletions that change the program even though the statements never run. Go orders the
// initialisation of a package's variables by which of them each function mentions, whether or not that code runs.
var ErrNotEquivalent = errors.New("the deletions change the order in which variables are initialised")

// Settle turns the wanted deletions into a set that can be carried out, which is called settled. It drops each statement that
// declares a name which the remaining code still uses, and each one that lies inside another deleted statement.
func (p *Program) Settle(wanted Set) (settled Set) {
	// The statements are visited backwards, since a name's uses come after its declaration.
	for _, i := range slices.Backward(wanted) {
		s := p.Statements[i]
		isNeeded := slices.ContainsFunc(s.declares, func(name place) bool {
			return slices.ContainsFunc(p.uses[name], func(u use) bool { return !s.holds(u.place) && p.holder(settled, u.place) < 0 })
		})
		if !isNeeded {
			settled = append(slices.DeleteFunc(settled, func(j int) bool { return p.Contains(i, j) }), i)
		}
	}
	slices.Reverse(settled)
	return settled
}

// Count returns the number of statements that a settled set deletes, including those nested in its statements.
func (p *Program) Count(set Set) (n int) {
	for _, i := range set {
		n += 1 + p.Count(p.Inside(i))
	}
	return n
}

// holder returns the statement of set that holds a place, or -1.
func (p *Program) holder(set Set, at place) int {
	for _, i := range set {
		if p.Statements[i].holds(at) {
			return i
		}
	}
	return -1
}

// Delete returns the files that change when a settled set is deleted. It type-checks the result and repairs what the deletions
// broke: an unused variable gets "_ = x" in place of a statement that used it, and [Program.prepareRepairs] covers the rest.
func (p *Program) Delete(set Set) (Files, error) {
	// The statements are first overwritten with spaces, so that the positions of the type checker's errors are valid in the
	// original.
	var blanks []edit
	for _, i := range set {
		s := p.Statements[i]
		blanks = append(blanks, edit{s.span, blank(s.Text)})
	}
	c, err := p.check(p.apply(blanks))
	if err != nil {
		return nil, err
	}
	if !slices.Equal(c.initOrder(), p.initOrder) {
		return nil, ErrNotEquivalent
	}
	var edits []edit
	unused := map[int][]string{} // variables, by the deleted statement that used them
	for _, complaint := range c.errors {
		at := c.place(complaint.Pos)
		if repair, ok := p.repairs[at]; ok {
			edits = append(edits, repair)
			continue
		}
		for _, u := range p.uses[at] {
			if i := p.holder(set, u.place); i >= 0 {
				unused[i] = append(unused[i], "_ = "+u.name)
				break
			}
		}
	}
	for _, i := range set {
		edits = append(edits, p.removal(p.Statements[i], strings.Join(unused[i], "; ")))
	}
	return p.apply(edits), nil
}

// removal returns the edit that puts text in place of a statement. It keeps the statement's line breaks, so that no line moves.
func (p *Program) removal(s Statement, text string) edit {
	source, e := p.in.Sources[s.file].Text, edit{s.span, text}
	if text == "" {
		e.start = len(bytes.TrimRight(source[:s.start], " \t"))
	}
	for line := range strings.Lines(s.Text) {
		e.text += line[len(strings.TrimRight(line, "\r\n")):]
	}
	return e
}

func blank(text string) string {
	blanks := []byte(text)
	for i, b := range blanks {
		if b != '\n' {
			blanks[i] = ' '
		}
	}
	return string(blanks)
}

// prepareRepairs records an edit for each error that a deletion may cause in a file, by the position at which the type checker
// would report it. An unused import becomes blank, an unused label is removed, and a function that has lost its final return
// ends in a panic, or in "select {}" if the name panic is shadowed.
func (p *Program) prepareRepairs(c *checked, file *ast.File) {
	note := func(complaint, from, to token.Pos, text string) {
		p.repairs[c.place(complaint)] = edit{c.span(from, to), text}
	}
	noteEnd := func(body *ast.BlockStmt) {
		if body == nil || len(body.List) == 0 {
			return
		}
		text := `panic("unreachable")`
		if _, found := c.pkg.Scope().Innermost(body.Rbrace-1).LookupParent("panic", body.Rbrace); found != types.Universe.Lookup("panic") {
			text = "select {}"
		}
		if last := body.List[len(body.List)-1]; c.fset.PositionFor(last.End(), false).Line == c.fset.PositionFor(body.Rbrace, false).Line {
			text = "; " + text
		}
		note(body.Rbrace, body.Rbrace, body.Rbrace, text+" ")
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.ImportSpec: // The import stays as _, because the package must still be initialised.
			note(n.Pos(), n.Pos(), n.Path.Pos(), "_ ")
		case *ast.LabeledStmt:
			note(n.Pos(), n.Pos(), n.Colon+1, "")
		case *ast.FuncDecl:
			noteEnd(n.Body)
		case *ast.FuncLit:
			noteEnd(n.Body)
		}
	}
}

// An edit puts text in place of a span.
type edit struct {
	span
	text string
}

// apply carries out edits that do not overlap.
func (p *Program) apply(edits []edit) Files {
	slices.SortStableFunc(edits, func(a, b edit) int { return b.start - a.start })
	files := Files{}
	for _, e := range edits {
		source := p.in.Sources[e.file]
		if files[source.Path] == nil {
			files[source.Path] = slices.Clone(source.Text)
		}
		files[source.Path] = slices.Replace(files[source.Path], e.start, e.end, []byte(e.text)...)
	}
	return files
}
