// Package tables finds the tables in a package's tests, and works out how a case would read as one more row of them.
//
// Tests use their tables in too many ways for any reading of their code to follow. So this package looks only at the rows. It takes
// each constant in a row for a cell, and learns what the cells mean by trying them: see [Table.Fit].
package tables

import (
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A Table is rows in a test file that differ only in their cells. They are elements of a slice or map literal, or else statements of a
// block that each make a call, such as assert.Equal(t, 3, Sum(1, 2)).
type Table struct {
	Path string
	// Frame is the text around the cells of a row, so it has one more entry than a row has cells.
	Frame []string
	// End is the offset of the line before which new rows go, and Indent is what a row's line begins with.
	End    int
	Indent string
	// StandsApart says that a blank line must come before new rows, or they would fall under a comment or an alignment.
	StandsApart bool
	// IsStatements says that the rows are statements, which no comma follows.
	IsStatements bool

	rows  [][]cell
	label int // the column that names a row, or -1
	tests []test
}

// Enclosure returns the text to put before and after some rows, to make them a statement for a parser or a formatter.
func (t *Table) Enclosure() (before, after string) {
	outer := strings.Repeat("\t", max(strings.Count(t.Indent, "\t")-1, 0))
	if t.IsStatements {
		return outer + "{\n", outer + "}"
	}
	return outer + "_ = T{\n", outer + "}"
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
	fset       *token.FileSet
	isSentinel map[string]bool       // the names of the error variables that a program can use
	declared   map[string][]ast.Node // the functions, methods, variables and types of those files, by name
}

// Find returns the tables in some test files, which are given by path. It skips generated files, and those that do not parse.
func Find(c *catalog.Catalog, texts map[string][]byte) (tables []*Table) {
	f := finder{c, token.NewFileSet(), map[string]bool{}, map[string][]ast.Node{}}
	for _, v := range c.Funcs {
		if v.Form == catalog.Named && v.Results[0] == executor.ErrorType {
			f.isSentinel[v.Object.Name()] = true
		}
	}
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
			if len(users) == 0 {
				continue
			}
			for _, t := range f.tablesIn(in, node) {
				t.tests, tables = users, append(tables, t)
			}
		}
	}
	return tables
}

// declarationsOf yields what a file declares, in order.
func declarationsOf(syntax *ast.File) iter.Seq2[string, ast.Node] {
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
