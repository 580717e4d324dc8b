package code

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strings"

	"github.com/gomut/gomut/internal/result"
)

// A Test is a function of a test file.
type Test struct {
	result.TestPlace
	names map[string]bool
}

// Mentions reports whether the test's own code names the function, which is given as "F" or "T.M".
func (t *Test) Mentions(function string) bool {
	return t.names[function[strings.LastIndexByte(function, '.')+1:]]
}

// Test finds a test, named "import/path.TestName", in m's module. It returns nil if the test is not there.
func (x *Index) Test(m *result.Mutant, name string) *Test {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return nil
	}
	pkg, dir := name[:dot], path.Dir(m.File)
	if pkg != m.Package {
		below, ok := strings.CutPrefix(pkg+"/", m.Module+"/")
		if !ok {
			return nil
		}
		dir = path.Clean(below)
	}
	abs := x.tree.Abs(m.Module, dir)
	if x.tests[abs] == nil {
		x.tests[abs] = readTests(abs, dir)
	}
	return x.tests[abs][name[dot+1:]]
}

// readTests reads the test files of a folder, whose path within its module is dir.
func readTests(abs, dir string) map[string]*Test {
	tests := map[string]*Test{}
	for _, name := range filesIn(abs, "_test.go") {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if !ok || function.Recv != nil {
				continue
			}
			line := fset.PositionFor(function.Pos(), false).Line
			test := &Test{result.TestPlace{Name: function.Name.Name, File: path.Join(dir, filepath.Base(name)), Line: line}, map[string]bool{}}
			for node := range ast.Preorder(function) {
				if id, ok := node.(*ast.Ident); ok {
					test.names[id.Name] = true
				}
			}
			tests[test.Name] = test
		}
	}
	return tests
}
