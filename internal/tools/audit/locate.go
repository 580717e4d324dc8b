package audit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/project"
)

// locate fills in the file and line of each of a suite's tests. A subtest is placed at the first string literal in its
// top-level test that spells its name, or at its parent if there is no such string. Each parent must come before its subtests.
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
	var spelt map[string]token.Pos // the possible subtest names in the current top-level test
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

// namesIn returns the first position of each string literal in a function. The keys have underscores for spaces, as the names
// of subtests do.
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
