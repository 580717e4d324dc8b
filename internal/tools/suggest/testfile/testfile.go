// Package testfile writes cases as the tests that a maintainer would have written, and adds those to a package's test files.
package testfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/search"
)

// ErrNotGo is wrapped by the error that reports generated code which does not parse. That is always a bug in this package.
var ErrNotGo = errors.New("a test is not valid Go")

// A File is a test file with new tests.
type File struct {
	Path          string
	Before, After []byte // Before is nil for a new file
	Tests         []Test
}

// A Test is the test of one function.
type Test struct {
	Name, Code string
	// IsRows says that the test exists, and that Code is new rows for its tables.
	IsRows bool
	Cases  []Case
}

// A Case is a subtest, unless it has no name. Then it is all of its test, or a row for an existing table, whose test may not have
// subtests.
type Case struct {
	Name string
	*search.Case
}

// Existing describes the test files that a package has.
type Existing struct {
	// Texts has, by path, the test files that are part of the build.
	Texts map[string][]byte
	// Others has the test files that the build leaves out, such as those for other systems. Their paths, and the names that they
	// declare, must not be used again.
	Others map[string][]byte
}

// A style is how a file's tests are written.
type style struct {
	isExternal bool // The file is in the external test package, whose name ends in _test.
	// assert and require qualify the functions of Testify's packages, if the file uses them.
	assert, require string
}

// A draft is a file that tests are being added to.
type draft struct {
	File
	speller
	style
	syntax   *ast.File
	rows     map[int]string // for existing tables, by offset
	enclosed string         // the same rows, as statements that a parser can read
}

type writer struct {
	*catalog.Catalog
	Existing
	fset     *token.FileSet
	parsed   map[string]*ast.File
	declared map[string]bool // in any test file
	drafts   map[string]*draft
}

// Write returns the files that hold the cases. What they held before stays as it is.
func Write(c *catalog.Catalog, existing Existing, cases []*search.Case) ([]File, error) {
	w := &writer{c, existing, token.NewFileSet(), map[string]*ast.File{}, map[string]bool{}, map[string]*draft{}}
	for path, text := range existing.Texts {
		if err := w.parse(path, text); err != nil {
			return nil, err
		}
	}
	w.declared["TestMain"] = true
	for path, text := range existing.Others {
		_ = w.parse(path, text) // A file that does not parse is in no build, so its names do not matter.
		delete(w.parsed, path)
	}
	groups, err := w.group(cases)
	if err != nil {
		return nil, err
	}
	for _, g := range groups {
		add := w.addTests
		if g.Test != "" {
			add = w.addRows
		}
		if err := add(g.draft, g.Topic, g.cases); err != nil {
			return nil, err
		}
	}
	var files []File
	for _, path := range slices.Sorted(maps.Keys(w.drafts)) {
		if err := w.finish(w.drafts[path]); err != nil {
			return nil, err
		}
		files = append(files, w.drafts[path].File)
	}
	return files, nil
}

// homeOf returns the file that a case goes into.
func (w *writer) homeOf(c *search.Case) (*draft, error) {
	if c.Row != nil {
		return w.existing(c.Row.Path), nil
	}
	mayBeExternal := search.IsExported(w.Catalog, c.Program) && !slices.ContainsFunc(c.Checks, w.needsUnexported)
	return w.draftFor(search.SubjectOf(w.Catalog, c.Program).Declaration.File, mayBeExternal)
}

// existing returns the draft of a file that has been parsed.
func (w *writer) existing(path string) *draft {
	if w.drafts[path] == nil {
		w.drafts[path] = w.newDraft(path, w.Texts[path])
	}
	return w.drafts[path]
}

func (w *writer) needsUnexported(o executor.Observation) bool { return !isExported(w.Catalog, o) }

// isExported reports whether a test in another package can spell what an observation expects.
func isExported(c *catalog.Catalog, o executor.Observation) bool {
	return c.Types[o.Type].Exported && search.IsExported(c, o.Value)
}

func (w *writer) parse(path string, text []byte) error {
	file, err := parser.ParseFile(w.fset, path, text, parser.ParseComments)
	if err != nil {
		return err
	}
	w.parsed[path] = file
	for name := range file.Scope.Objects { //nolint:staticcheck // The names that a file declares need no types.
		w.declared[name] = true
	}
	return nil
}

// draftFor returns the file for the tests of a source file: x_test.go for x.go, or else x_internal_test.go, x_internal2_test.go
// and so on. It creates the file if necessary. Unless mayBeExternal is set, the tests need unexported names, and a file of the
// external test package will not do.
func (w *writer) draftFor(source string, mayBeExternal bool) (*draft, error) {
	stem := strings.TrimSuffix(source, ".go")
	for n := 0; ; n++ {
		path := stem + "_test.go"
		if n > 0 { // A name such as x_linux_test.go must keep its end, which is a build constraint.
			dir, base := filepath.Split(stem)
			first, rest, _ := strings.Cut(base, "_")
			path = dir + strings.TrimSuffix(first+"_internal"+strings.TrimPrefix(strconv.Itoa(n), "1")+"_"+rest, "_") + "_test.go"
		}
		if _, isTaken := w.Others[path]; w.parsed[path] == nil && !isTaken {
			name := w.Package.Name()
			if mayBeExternal && w.isMostlyExternal() {
				name += "_test"
			}
			if err := w.parse(path, []byte(w.Constraint(source)+"package "+name+"\n")); err != nil {
				return nil, err
			}
			w.drafts[path] = w.newDraft(path, nil)
			w.drafts[path].After = []byte(w.Constraint(source) + "package " + name + "\n")
		}
		if file := w.parsed[path]; file != nil && !ast.IsGenerated(file) && (mayBeExternal || file.Name.Name == w.Package.Name()) {
			return w.existing(path), nil
		}
	}
}

func (w *writer) isMostlyExternal() bool {
	return w.share(func(file *ast.File) bool { return file.Name.Name != w.Package.Name() }) > 0.5
}

// share returns the fraction of the package's test files for which something holds.
func (w *writer) share(holds func(*ast.File) bool) float64 {
	n := 0
	for path := range w.Texts {
		if holds(w.parsed[path]) {
			n++
		}
	}
	return float64(n) / float64(max(len(w.Texts), 1))
}

func (w *writer) newDraft(path string, text []byte) *draft {
	d := &draft{File: File{Path: path, Before: text, After: text}, syntax: w.parsed[path], rows: map[int]string{}}
	d.isExternal = d.syntax.Name.Name != w.Package.Name()
	own := w.Package
	if d.isExternal {
		own = nil
	}
	d.speller = speller{w.Catalog, newImports(d.syntax, own, func(name string) bool {
		return w.declared[name] || own != nil && own.Scope().Lookup(name) != nil
	})}
	// An existing file uses a package of Testify only if it already imports it. A new file does if at least half of the others
	// do.
	qualifier := func(name string) string {
		importPath := "github.com/stretchr/testify/" + name
		imports := func(file *ast.File) bool {
			return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == strconv.Quote(importPath) })
		}
		if imports(d.syntax) || text == nil && w.share(imports) >= 0.5 {
			return d.member(importPath, "")
		}
		return ""
	}
	d.require = qualifier("require")
	d.assert = cmp.Or(qualifier("assert"), d.require)
	return d
}

// addTests adds the test for a topic. If its cases need more than one table, those whose call fails get a test of their own.
func (w *writer) addTests(d *draft, topic search.Topic, cases []*search.Case) error {
	fails := func(c *search.Case) bool { return c.Fails(search.ErrorSubject(w.Catalog, c.Program)) }
	succeeding := slices.DeleteFunc(slices.Clone(cases), fails)
	failing := slices.DeleteFunc(slices.Clone(cases), func(c *search.Case) bool { return !fails(c) })
	if len(succeeding) > 0 {
		if len(failing) == 0 || len(layOut(d.speller, d.style, cases)) == 1 {
			return w.addTest(d, topic, cases)
		}
		if err := w.addTest(d, topic, succeeding); err != nil {
			return err
		}
	}
	topic.Variant += "Errors"
	return w.addTest(d, topic, failing)
}

func (w *writer) addTest(d *draft, topic search.Topic, cases []*search.Case) error {
	test, tables := Test{Name: w.testName(topic.Function + topic.Variant)}, layOut(d.speller, d.style, cases)
	var parts []string
	for i, t := range tables {
		program := t.rows[0].Program
		label := cmp.Or(w.Name(w.Funcs[program.Func]), w.Name(search.SubjectOf(w.Catalog, program)))
		parts = append(parts, t.code(label[strings.LastIndexByte(label, '.')+1:]+"()", i == 0, len(tables) == 1))
		for _, r := range t.rows {
			test.Cases = append(test.Cases, Case{r.name, r.Case})
		}
	}
	code := fmt.Sprintf("func %s(t *%s) {\n%s\n}\n", test.Name, d.member("testing", "T"), strings.Join(parts, "\n\n"))
	formatted, err := format.Source([]byte(code))
	if err != nil {
		return fmt.Errorf("%w: %w\n%s", ErrNotGo, err, code)
	}
	test.Code = string(formatted)
	d.Tests = append(d.Tests, test)
	return nil
}

// testName returns an unused name for a function's test: TestF, or else TestFEdgeCases, TestFEdgeCases2 and so on.
func (w *writer) testName(function string) string {
	receiver, method, _ := strings.Cut(function, ".")
	base := "Test" + upperFirst(receiver) + upperFirst(method)
	name := base
	for n := 1; w.declared[name] || w.Package.Scope().Lookup(name) != nil; n++ {
		if name = base + "EdgeCases"; n > 1 {
			name += strconv.Itoa(n)
		}
	}
	w.declared[name] = true
	return name
}

// finish adds a draft's tests and their imports to its text.
func (w *writer) finish(d *draft) error {
	var tests strings.Builder
	for _, test := range d.Tests {
		if !test.IsRows {
			tests.WriteString("\n" + test.Code)
		}
	}
	code := tests.String()
	syntax, err := parser.ParseFile(token.NewFileSet(), "", "package p\nfunc _() {\n"+d.enclosed+"}\n"+code, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	text, newline := d.After, "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	added := insertions(w.fset, d.syntax, d.missing(syntax))
	maps.Copy(added, d.rows)
	if !bytes.HasSuffix(text, []byte("\n")) && code != "" {
		added[len(text)] = "\n" + added[len(text)]
	}
	added[len(text)] += code
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(added))) {
		text = slices.Concat(text[:offset], []byte(strings.ReplaceAll(added[offset], "\n", newline)), text[offset:])
	}
	d.After = text
	return nil
}

// Code returns a program as statements, for a report.
func Code(c *catalog.Catalog, program value) string {
	s := speller{c, newImports(&ast.File{}, c.Package, func(string) bool { return false })}
	w := newScript(s, style{}, &program, nil, false)
	text := strings.Join(append(slices.DeleteFunc(w.setup, func(statement string) bool { return statement == w.mustSucceed("") }), w.call), "\n")
	for i, h := range w.holes {
		text = strings.ReplaceAll(text, holeMark+strconv.Itoa(i)+holeMark, h.alone)
	}
	if formatted, err := format.Source([]byte(text)); err == nil {
		return string(formatted)
	}
	return text
}
