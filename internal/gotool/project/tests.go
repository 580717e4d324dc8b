package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// TestNames returns the functions of the suite's test files that look like tests, fuzz targets or examples.
// It may name a function that go test would not run, such as an example without an output comment.
func (s *Suite) TestNames() (names []string) {
	read := s.source
	if read == nil {
		read = os.ReadFile
	}
	for _, file := range s.TestFiles() {
		if text, err := read(file); err == nil { // The build reports an error.
			names = append(names, testNamesIn(text)...)
		}
	}
	return names
}

// TestFiles returns the suite's _test.go files, including those of its external test package.
func (s *Suite) TestFiles() (files []string) {
	for _, pkg := range []*Package{s.Links[s.Path], s.Links[s.Path+"_test"]} {
		if pkg != nil {
			files = append(files, pkg.GoFiles...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !strings.HasSuffix(file, "_test.go") })
}

func testNamesIn(text []byte) (names []string) {
	tree, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil // The build reports it.
	}
	for _, decl := range tree.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if ok && fn.Recv == nil && fn.Name.Name != "TestMain" &&
			slices.ContainsFunc([]string{"Test", "Fuzz", "Example"}, func(prefix string) bool { return strings.HasPrefix(fn.Name.Name, prefix) }) {
			names = append(names, fn.Name.Name)
		}
	}
	return names
}

// IsTestFile reports whether a file at an absolute path would be one of the suite's test files, if it exists.
func (s *Suite) IsTestFile(path string) bool {
	return filepath.Dir(path) == s.Dir && strings.HasSuffix(path, "_test.go")
}
