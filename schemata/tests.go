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

// announceTests makes each test of a file tell the harness when it begins, and leave its loops once it has failed:
//
//	func TestF(t *testing.T) {          func TestF(t *testing.T) { failed := live.BeginTest(t, "TestF");
//		for _, row := range table {  =>     for _, row := range table { if live.IsSet(failed) { return };
//
// Without the call of BeginTest, the harness has to wrap the test in a function of its own, and a test that looks at the
// stack, as those of loggers and error types do, would see the extra frame. The early return saves time: one failure is
// enough for a kill, and printing the failures of a table's remaining rows often takes longer than all that came before.
func (t *tracker) announceTests(r *rewriter, root inspector.Cursor) {
	if !strings.HasSuffix(r.file.origin, "_test.go") {
		return
	}
	for c := range root.Preorder((*ast.FuncDecl)(nil)) {
		switch fn := c.Node().(*ast.FuncDecl); {
		case t.isTest(fn) && !forbidsAddedCalls(c):
			t.announceTest(r, fn)
		case fn.Recv == nil && fn.Name.Name == "TestMain":
			t.hasTestMain = true
		}
	}
}

func (t *tracker) announceTest(r *rewriter, fn *ast.FuncDecl) {
	param, name, failed := fn.Type.Params.List[0], t.added.prefix+"t", t.added.prefix+"failed"
	// BeginTest needs the *testing.T, so a parameter that is unnamed or blank is given a name.
	switch {
	case len(param.Names) == 0:
		r.wrap(param.Type, testLayer, name+" ", "")
	case param.Names[0].Name == "_":
		r.replace(span{param.Names[0].Pos(), param.Names[0].End()}, name)
	default:
		name = param.Names[0].Name
	}
	r.enter(fn.Body, testLayer, fmt.Sprintf("%s := %s.BeginTest(%s, %q); _ = %[1]s", failed, t.added.live, name, fn.Name.Name))
	t.tests++

	leave := fmt.Sprintf("if %s.IsSet(%s) { return }", t.added.live, failed)
	ast.Inspect(fn.Body, func(node ast.Node) bool {
		switch loop := node.(type) {
		case *ast.ForStmt:
			r.enter(loop.Body, testLayer, leave)
		case *ast.RangeStmt:
			r.enter(loop.Body, testLayer, leave)
		}
		_, isClosure := node.(*ast.FuncLit)
		return !isClosure
	})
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

// testCount returns the declaration by which the harness learns whether every test announces itself, and whether there is a TestMain.
func (t *tracker) testCount() string {
	if t.tests == 0 && !t.hasTestMain {
		return ""
	}
	return fmt.Sprintf("var _ = %s.RegisterTests(%d, %t)", t.added.live, t.tests, t.hasTestMain)
}
