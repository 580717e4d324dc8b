package schemata

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A tracker writes the code by which a test binary shows what one test leaves behind for the next. For a package with
//
//	var cache map[string]int
//	func Quiet() { log.SetOutput(io.Discard) }
//
// it adds a file that announces the package's variables, and those of other packages that it refers to:
//
//	func init() {
//		live.Track("example.com/p", "example.com/p.cache\nio.Discard",
//			func() live.Variables { return live.Variables{&cache, &io.Discard} },
//			"log SetOutput", used[:])
//	}
//
// The state behind log.SetOutput is hidden: it is in no variable that this package can name (see hidden.go). So a function
// that calls it sets a flag, which tells gomut that the snapshots may have missed something:
//
//	func Quiet() { live.Use(&used[0]); log.SetOutput(io.Discard) }
type tracker struct {
	*Package
	foreign   []*types.Var // the package-level variables of other packages that this one refers to
	callees   []string     // for each flag in the array used, the text of its [wire.UseRecord]
	functions []string     // the names of the functions that set a flag when entered; see [tracker.flagFunctions]
	tests     int          // the number of tests that call live.BeginTest; see [tracker.announceTests]
	atInit    []string     // the calls of live.Use that run once, in the added init function

	hasTestMain bool
}

func (t *tracker) usedName() string { return t.added.prefix + "used" }

// trackFile adds the tracking code to one file. It also collects the variables and functions of other packages that the file
// refers to, for the announcement.
func (t *tracker) trackFile(r *rewriter) {
	root := inspector.New([]*ast.File{r.file.syntax}).Root()
	t.flagFunctions(r, root)
	t.announceTests(r, root)
	type flagInBody struct {
		body   ast.Node
		callee string
	}
	written := map[flagInBody]bool{}
	for c := range root.Preorder((*ast.Ident)(nil)) {
		obj := t.info.Uses[c.Node().(*ast.Ident)]
		if obj == nil || obj.Pkg() == nil || obj.Pkg() == t.types {
			continue
		}
		if v, ok := obj.(*types.Var); ok && v.Parent() == v.Pkg().Scope() && !slices.Contains(t.foreign, v) {
			t.foreign = append(t.foreign, v)
		}
		fn, ok := obj.(*types.Func)
		if !ok || fn.Pkg().Path()+"_test" == t.path {
			continue
		}
		callee := hiddenState(fn, isCalled(c))
		if callee == "" {
			continue
		}
		body, inFunction := enclosingBody(c)
		if inFunction && forbidsAddedCalls(c) { // No call may be added there, so the use is reported at start-up, as a lasting one.
			callee, inFunction = lasting(callee), false
		}
		flag := flagInBody{callee: callee}
		if inFunction {
			flag.body = body
		}
		switch {
		case written[flag]:
		case inFunction:
			r.enter(body, trackLayer, t.use(callee))
		default:
			t.atInit = append(t.atInit, t.use(callee))
		}
		written[flag] = true
	}
}

// use returns the statement that sets the flag for a callee.
func (t *tracker) use(callee string) string {
	if !slices.Contains(t.callees, callee) {
		t.callees = append(t.callees, callee)
	}
	return fmt.Sprintf("%s.Use(&%s[%d])", t.added.live, t.usedName(), slices.Index(t.callees, callee))
}

func enclosingBody(c inspector.Cursor) (*ast.BlockStmt, bool) {
	body, ok := functionBody(c)
	block, _ := body.Node().(*ast.BlockStmt)
	return block, ok
}

// isCalled reports whether the function that is named at c is called there, rather than used as a value that can be called
// later.
func isCalled(c inspector.Cursor) bool {
	for {
		switch c.ParentEdgeKind() {
		case edge.SelectorExpr_Sel, edge.ParenExpr_X, edge.IndexExpr_X, edge.IndexListExpr_X:
			c = c.Parent()
		default:
			return c.ParentEdgeKind() == edge.CallExpr_Fun
		}
	}
}

// announcement returns the source of [Schemata.Tracking]. The file calls live.Track from an init function. A variable's
// initialiser would depend on all the user's variables, and so could change the order in which they are initialised.
func (t *tracker) announcement(runtimePath string) []byte {
	var imports, names, pointers []string
	if slices.ContainsFunc(t.all, func(f *file) bool { return f.fromCgo }) {
		t.atInit = append(t.atInit, t.use(lasting("C"))) // No snapshot sees the variables of C code.
	}
	scope := t.types.Scope()
	for _, name := range scope.Names() {
		if _, ok := scope.Lookup(name).(*types.Var); ok && !isToolVariable(name) {
			names, pointers = append(names, t.path+"."+name), append(pointers, "&"+name)
		}
	}
	for i, v := range t.foreign {
		alias := fmt.Sprintf("%spkg%d", t.added.prefix, i)
		imports = append(imports, fmt.Sprintf("import %s %s\n", alias, t.importSpelling(v.Pkg())))
		names, pointers = append(names, v.Pkg().Path()+"."+v.Name()), append(pointers, "&"+alias+"."+v.Name())
	}
	return fmt.Appendf(nil, `package %[1]s
import %[2]s %[3]q
%[4]svar %[5]s [%[6]d]%[2]s.Switch
func init() {
	%[2]s.Track(%[7]q, %[8]q, func() %[2]s.Variables { return %[2]s.Variables{%[9]s} }, %[10]q, %[5]s[:])
	%[11]s
}
`, t.types.Name(), t.added.live, runtimePath, strings.Join(imports, ""), t.usedName(), len(t.callees),
		t.path, strings.Join(names, "\n"), strings.Join(pointers, ", "), strings.Join(t.callees, "\n"), strings.Join(t.atInit, "; "))
}

// isToolVariable reports whether cover or cgo has declared a variable of this name.
func isToolVariable(name string) bool {
	return slices.ContainsFunc([]string{coverPrefix, "_cgo", "__cgo", "_Cvar_", "_Cfpvar_", "_Cgo_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// importSpelling returns the quoted path by which the user's files import a package. For a vendored package, that can differ
// from pkg.Path().
func (t *tracker) importSpelling(pkg *types.Package) (spelling string) {
	for _, f := range t.all {
		for _, spec := range f.syntax.Imports {
			if imported := t.info.PkgNameOf(spec); imported != nil && imported.Imported() == pkg {
				spelling = spec.Path.Value
			}
		}
	}
	return cmp.Or(spelling, fmt.Sprintf("%q", pkg.Path()))
}
