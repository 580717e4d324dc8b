package schemata

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/ast/inspector"
)

// announceTests makes each test of a file tell the harness when it begins:
//
//	func TestF(t *testing.T) { … }  =>  func TestF(t *testing.T) { live.BeginTest(t, "TestF"); … }
//
// The harness would otherwise have to wrap the test, and the tests of a logger or an error type would see that frame on the stack.
func (t *tracker) announceTests(r *rewriter, root inspector.Cursor) {
	if !strings.HasSuffix(r.file.origin, "_test.go") {
		return
	}
	for c := range root.Preorder((*ast.FuncDecl)(nil)) {
		fn := c.Node().(*ast.FuncDecl)
		if !t.isTest(fn) || mustNotGrow(c) {
			continue
		}
		param, name := fn.Type.Params.List[0], t.added.prefix+"t"
		switch {
		case len(param.Names) == 0:
			r.wrap(param.Type, testLayer, name+" ", "")
		case param.Names[0].Name == "_":
			r.replace(span{param.Names[0].Pos(), param.Names[0].End()}, name)
		default:
			name = param.Names[0].Name
		}
		r.enter(fn.Body, testLayer, fmt.Sprintf("%s.BeginTest(%s, %q)", t.added.live, name, fn.Name.Name))
		t.tests++
	}
}

// isTest reports whether go test runs a function of a test file as a test; see 'go help testfunc'.
func (t *tracker) isTest(fn *ast.FuncDecl) bool {
	rest, hasPrefix := strings.CutPrefix(fn.Name.Name, "Test")
	first, _ := utf8.DecodeRuneInString(rest)
	if !hasPrefix || unicode.IsLower(first) || fn.Recv != nil || fn.Body == nil || fn.Type.Params.NumFields() != 1 {
		return false
	}
	return types.TypeString(t.info.TypeOf(fn.Type.Params.List[0].Type), nil) == "*testing.T"
}

// testCount returns the declaration by which the harness learns whether every test announces itself.
func (t *tracker) testCount() string {
	if t.tests == 0 {
		return ""
	}
	return fmt.Sprintf("var _ = %s.RegisterTests(%d)", t.added.live, t.tests)
}
