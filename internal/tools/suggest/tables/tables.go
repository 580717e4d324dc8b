// Package tables finds the tables in a package's tests, and works out how a case would read as one more row of them.
//
// Tests use their tables in too many ways for any reading of their code to follow. So this package looks only at the rows. It takes
// each constant in a row for a cell, and learns what the cells mean by trying them: see [Table.Fit].
package tables

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
)

// A Table is those rows of a slice or map literal in a test file that differ only in their cells.
type Table struct {
	Path string
	// Frame is the text around the cells of a row, so it has one more entry than a row has cells.
	Frame []string
	// End is the offset of the line before which new rows go, and Indent is what a row's line begins with.
	End    int
	Indent string
	// StandsApart says that a blank line must come before new rows, or they would fall under a comment or an alignment.
	StandsApart bool

	rows  [][]cell
	label int // the column that names a row, or -1
	tests []test
}

// A test is a test function that has a table, or that names the variable which holds it.
type test struct {
	name string
	// mentions has the names in its code, and in the test files' helpers that it uses.
	mentions map[string]bool
}

// A file is a test file with its syntax.
type file struct {
	*ast.File
	path string
	text []byte
}

func (f file) offset(at token.Pos) int { return int(at - f.FileStart) }

// between returns the text from one position to another.
func (f file) between(from, to token.Pos) []byte { return f.text[f.offset(from):f.offset(to)] }

// A finder knows the test files of one package.
type finder struct {
	*catalog.Catalog
	fset     *token.FileSet
	declared map[string][]ast.Node // the functions, methods, variables and types of those files, by name
}

// Find returns the tables in some test files, which are given by path. It skips generated files, and those that do not parse.
func Find(c *catalog.Catalog, texts map[string][]byte) (tables []*Table) {
	f := finder{c, token.NewFileSet(), map[string][]ast.Node{}}
	var files []file
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if syntax, err := parser.ParseFile(f.fset, path, texts[path], parser.ParseComments|parser.SkipObjectResolution); err == nil && !ast.IsGenerated(syntax) {
			files = append(files, file{syntax, path, texts[path]})
			for name, node := range declarationsOf(syntax) {
				f.declared[name] = append(f.declared[name], node)
			}
		}
	}
	tests := f.tests()
	for _, in := range files {
		for name, node := range declarationsOf(in.File) {
			_, isVariable := node.(*ast.ValueSpec)
			users := slices.DeleteFunc(slices.Clone(tests), func(t test) bool { return t.name != name && (!isVariable || !t.mentions[name]) })
			if len(users) > 0 {
				tables = append(tables, f.tablesIn(in, node, users)...)
			}
		}
	}
	return tables
}

// declarationsOf yields what a file declares, in order.
func declarationsOf(syntax *ast.File) func(yield func(string, ast.Node) bool) {
	return func(yield func(string, ast.Node) bool) {
		goesOn := true
		ast.Inspect(syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				goesOn = goesOn && yield(node.Name.Name, node)
			case *ast.ValueSpec:
				goesOn = goesOn && yield(node.Names[0].Name, node)
			case *ast.TypeSpec:
				goesOn = goesOn && yield(node.Name.Name, node)
			default:
				return true
			}
			return false
		})
	}
}

// tests returns the test functions, by name.
func (f finder) tests() (tests []test) {
	for _, name := range slices.Sorted(maps.Keys(f.declared)) {
		function, isFunction := f.declared[name][0].(*ast.FuncDecl)
		if isFunction && function.Recv == nil && strings.HasPrefix(name, "Test") && name != "TestMain" {
			t := test{name, map[string]bool{}}
			f.addMentions(t.mentions, function)
			tests = append(tests, t)
		}
	}
	return tests
}

func (f finder) addMentions(mentions map[string]bool, in ast.Node) {
	for node := range ast.Preorder(in) {
		if name, ok := node.(*ast.Ident); ok && !mentions[name.Name] {
			mentions[name.Name] = true
			for _, helper := range f.declared[name.Name] {
				f.addMentions(mentions, helper)
			}
		}
	}
}

// tablesIn returns the tables in one declaration.
func (f finder) tablesIn(in file, declaration ast.Node, users []test) (tables []*Table) {
	ast.Inspect(declaration, func(node ast.Node) bool {
		literal, ok := node.(*ast.CompositeLit)
		if !ok || !in.isListOfRows(literal) {
			return true
		}
		_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
		standsApart, byFrame := isKeyed || in.hasComment(literal), map[string]*Table{}
		for i, element := range literal.Elts {
			cells, frame := f.split(in, element)
			if len(cells) == 0 || in.hasComment(element) {
				continue
			}
			key := strings.Join(strings.Fields(strings.Join(frame, "\x00")), "")
			t := byFrame[key]
			if t == nil {
				t = &Table{Path: in.path, StandsApart: standsApart, label: f.labelOf(literal, frame, cells), tests: users}
				byFrame[key], tables = t, append(tables, t)
			}
			t.rows, t.Frame, t.Indent, t.End = append(t.rows, cells), frame, string(in.lineBefore(element.Pos())), in.endOfParagraph(literal, i)
		}
		return false
	})
	return tables
}

// lineBefore returns the part of a line that precedes a position.
func (f file) lineBefore(at token.Pos) []byte {
	before := f.text[:f.offset(at)]
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// isListOfRows reports whether a literal is a slice or a map whose elements have lines of their own, so that one can be added
// without changing any line.
func (f file) isListOfRows(literal *ast.CompositeLit) bool {
	startsLine := func(at token.Pos) bool { return len(bytes.TrimSpace(f.lineBefore(at))) == 0 }
	return len(literal.Elts) > 0 && startsLine(literal.Rbrace) && !slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		return !startsLine(element.Pos()) || fieldName(element) != ""
	})
}

// fieldName returns the key of an element such as "want: 1", or "" if it has none that could be a field's name.
func fieldName(element ast.Node) string {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		if name, ok := pair.Key.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

func (f file) hasComment(in ast.Node) bool {
	return slices.ContainsFunc(f.Comments, func(group *ast.CommentGroup) bool { return in.Pos() < group.Pos() && group.End() < in.End() })
}

// endOfParagraph returns the offset of the first blank line between two elements after the one with the given index, or else that
// of the line which closes the literal.
func (f file) endOfParagraph(literal *ast.CompositeLit, index int) int {
	for i := index; i+1 < len(literal.Elts); i++ {
		at := f.offset(literal.Elts[i].End())
		gap := f.between(literal.Elts[i].End(), literal.Elts[i+1].Pos())
		if bytes.Contains(gap, []byte("/*")) {
			continue // A blank line may lie inside the comment.
		}
		for line := range bytes.Lines(gap) {
			if len(bytes.TrimSpace(line)) == 0 && bytes.HasSuffix(line, []byte("\n")) {
				return at
			}
			at += len(line)
		}
	}
	return f.offset(literal.Rbrace) - len(f.lineBefore(literal.Rbrace))
}
