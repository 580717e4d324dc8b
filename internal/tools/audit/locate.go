package audit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/project"
)

// locate gives the tests of a suite their files and lines. A subtest lies at the first string in its test that spells its name,
// and else where its parent does. Each parent comes before its subtests.
func locate(tests []*Test, suite *project.Suite, read func(file string) ([]byte, error)) {
	positions, functions := token.NewFileSet(), map[string]*ast.FuncDecl{}
	for _, file := range suite.TestFiles() {
		text, _ := read(file) // It has been compiled, so it can be read and parsed.
		tree, _ := parser.ParseFile(positions, file, text, parser.SkipObjectResolution)
		for _, decl := range tree.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
				functions[fn.Name.Name] = fn
			}
		}
	}
	var spelt map[string]token.Pos // in the current top-level test
	for _, test := range tests {
		var pos token.Pos
		if test.parent != nil {
			test.File, test.Line = test.parent.File, test.parent.Line
			pos = spelt[strings.TrimPrefix(test.local, test.parent.local+"/")]
		} else if fn := functions[test.local]; fn != nil {
			pos, spelt = fn.Pos(), namesIn(fn)
		}
		if pos.IsValid() {
			at := positions.PositionFor(pos, false)
			test.File, test.Line = suite.Rel(at.Filename), at.Line
		}
	}
}

// namesIn returns the strings in a function as package testing would name a subtest after them.
func namesIn(fn *ast.FuncDecl) map[string]token.Pos {
	names := map[string]token.Pos{}
	for node := range ast.Preorder(fn) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // The parser has checked it.
			if name := strings.ReplaceAll(text, " ", "_"); !names[name].IsValid() {
				names[name] = literal.Pos()
			}
		}
	}
	return names
}
