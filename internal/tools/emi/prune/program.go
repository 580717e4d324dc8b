// Package prune deletes statements from a package and repairs what is left, so that it compiles and keeps its line numbers.
package prune

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/gomut/gomut/schemata"
)

// A Program is a type-checked package. It is safe for concurrent use.
type Program struct {
	// Statements holds those that can be deleted, in the order of the source: each comes before those inside it.
	Statements []Statement

	in        schemata.Input
	name      string
	initOrder []string
	uses      map[place][]use // of local names, by where they are declared
	repairs   map[place]edit  // by where the type checker would complain
	importing sync.Mutex      // an importer serves one check at a time
}

// A Statement is one that stands in a block or a clause.
type Statement struct {
	File string // absolute
	Line int
	Text string

	span
	parent   int     // the index of the nearest statement around it, or -1
	declares []place // where the names that it declares stand
}

// A Set holds indexes of a Program's Statements, in rising order.
type Set []int

// Files holds new texts by absolute path.
type Files map[string][]byte

// A place is a byte offset in one of the sources, which file is the index of.
type place struct{ file, offset int }

type span struct{ file, start, end int }

func (s span) holds(p place) bool { return s.file == p.file && s.start <= p.offset && p.offset < s.end }

type use struct {
	place
	name string
}

// Parse reads a package from its files as the user wrote them. Files that import "C" are never changed.
func Parse(in schemata.Input) (*Program, error) {
	p := &Program{in: in, uses: map[place][]use{}, repairs: map[place]edit{}}
	c, err := p.check(nil)
	if err != nil {
		return nil, err
	}
	if len(c.errors) > 0 {
		return nil, c.errors[0]
	}
	p.name, p.initOrder = c.pkg.Name(), c.initOrder()
	for id, object := range c.info.Uses {
		if scope := object.Parent(); object.Pkg() == c.pkg && scope != nil && scope != c.pkg.Scope() {
			declared := c.place(object.Pos())
			p.uses[declared] = append(p.uses[declared], use{c.place(id.Pos()), id.Name})
		}
	}
	for _, uses := range p.uses {
		slices.SortFunc(uses, func(a, b use) int { return a.offset - b.offset })
	}
	for _, file := range c.files {
		if !slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
			p.findStatements(c, file)
			p.prepareRepairs(c, file)
		}
	}
	return p, nil
}

// Source returns the original text of one of the program's files.
func (p *Program) Source(path string) []byte {
	return p.in.Sources[slices.IndexFunc(p.in.Sources, func(s schemata.Source) bool { return s.Path == path })].Text
}

func (p *Program) findStatements(c *checked, file *ast.File) {
	jumpedTo := map[types.Object]bool{}
	for n := range ast.Preorder(file) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			jumpedTo[c.info.Uses[jump.Label]] = true
		}
	}
	indexes := map[ast.Node]int{}
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		if decl, ok := n.(*ast.FuncDecl); ok && isRestricted(decl) {
			return false
		}
		stmt, ok := n.(ast.Stmt)
		if !ok || !isListed(stmt, stack[len(stack)-1]) {
			return true
		}
		// A goto to this label would skip the probe before it, so the statement could run unnoticed. It is never deleted.
		for l, ok := stmt.(*ast.LabeledStmt); ok; l, ok = l.Stmt.(*ast.LabeledStmt) {
			if jumpedTo[c.info.Defs[l.Label]] {
				return true
			}
		}
		s := Statement{span: c.span(stmt.Pos(), stmt.End()), parent: -1, declares: c.declared(stmt)}
		source := p.in.Sources[s.file]
		text := source.Text[s.start:s.end]
		if bytes.Contains(text, []byte("\n//line ")) || bytes.Contains(text, []byte("/*line ")) {
			return true // the lines after it would be renumbered
		}
		s.File, s.Line, s.Text = source.Path, c.fset.PositionFor(stmt.Pos(), false).Line, string(text)
		for _, outer := range stack {
			if i, ok := indexes[outer]; ok {
				s.parent = i
			}
		}
		indexes[stmt] = len(p.Statements)
		p.Statements = append(p.Statements, s)
		return true
	})
}

// isRestricted reports whether a function is marked //go:nosplit, and so may lack the stack to call the probe.
func isRestricted(decl *ast.FuncDecl) bool {
	return decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool {
		return strings.HasPrefix(c.Text, "//go:nosplit")
	})
}

// isListed reports whether a statement is an element of a block or of a clause's body, unlike the init statement of an if.
func isListed(stmt ast.Stmt, parent ast.Node) bool {
	switch stmt.(type) {
	case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
		return false
	}
	switch parent := parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return true
	case *ast.CommClause:
		return stmt != parent.Comm
	}
	return false
}

// Inside returns the statements directly inside the i'th.
func (p *Program) Inside(i int) (inner Set) {
	for j := i + 1; j < len(p.Statements) && p.Contains(i, j); j++ {
		if p.Statements[j].parent == i {
			inner = append(inner, j)
		}
	}
	return inner
}

// Contains reports whether the j'th statement is the i'th or lies inside it.
func (p *Program) Contains(i, j int) bool {
	return p.Statements[i].holds(place{p.Statements[j].file, p.Statements[j].start})
}

// checked is the package, or a changed one, as the type checker saw it.
type checked struct {
	fset   *token.FileSet
	files  []*ast.File
	pkg    *types.Package
	info   *types.Info
	errors []types.Error
}

func (p *Program) check(changed Files) (*checked, error) {
	c := &checked{fset: token.NewFileSet(), info: &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}}
	for _, source := range p.in.Sources {
		text, ok := changed[source.Path]
		if !ok {
			text = source.Text
		}
		file, err := parser.ParseFile(c.fset, source.Path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		c.files = append(c.files, file)
	}
	config := types.Config{Importer: p.in.Importer, GoVersion: p.in.GoVersion, Sizes: p.in.Sizes, FakeImportC: true}
	config.Error = func(err error) {
		if typed, ok := errors.AsType[types.Error](err); ok {
			c.errors = append(c.errors, typed)
		}
	}
	p.importing.Lock()
	defer p.importing.Unlock()
	c.pkg, _ = config.Check(p.in.ImportPath, c.fset, c.files, c.info) // The error that it returns is also the first of c.errors.
	return c, nil
}

func (c *checked) place(pos token.Pos) place {
	for i, file := range c.files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return place{i, int(pos - file.FileStart)}
		}
	}
	return place{file: -1}
}

func (c *checked) span(from, to token.Pos) span {
	start := c.place(from)
	return span{start.file, start.offset, start.offset + int(to-from)}
}

// declared returns the places of the names that a statement declares. They include names that later statements cannot see, such
// as the parameters of a function literal, which does no harm.
func (c *checked) declared(stmt ast.Stmt) (names []place) {
	switch stmt := stmt.(type) {
	case *ast.LabeledStmt:
		return c.declared(stmt.Stmt)
	case *ast.AssignStmt, *ast.DeclStmt:
		for n := range ast.Preorder(stmt) {
			if id, ok := n.(*ast.Ident); ok && c.info.Defs[id] != nil {
				names = append(names, c.place(id.Pos()))
			}
		}
	}
	return names
}

func (c *checked) initOrder() (names []string) {
	for _, initializer := range c.info.InitOrder {
		// The position is included because all blank variables have the same name.
		first := initializer.Lhs[0]
		names = append(names, c.fset.Position(first.Pos()).String())
	}
	return names
}
