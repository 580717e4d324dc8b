package proof

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"sort"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/schemata"
)

// A checkedPackage is a package in which the functions that hold mutants have been type-checked.
type checkedPackage struct {
	fset      *token.FileSet
	info      *types.Info
	files     map[string]sourceFile     // by base name
	functions map[ast.Node]*function    // those analysed so far; nil for one that the proofs cannot follow
	constants map[types.Object]ast.Expr // the defining expression of each constant that is part of every build
	portable  map[types.Object]bool     // the answers of isPortable so far, by constant
}

type sourceFile struct {
	text   []byte
	tokens *token.File
	nodes  []inspector.Cursor // by position, each before its children
}

func newSourceFile(text []byte, tokens *token.File, tree *ast.File) sourceFile {
	nodes := slices.Collect(inspector.New([]*ast.File{tree}).Root().Preorder())
	slices.SortStableFunc(nodes, func(a, b inspector.Cursor) int { return cmp.Compare(a.Node().Pos(), b.Node().Pos()) })
	return sourceFile{text, tokens, nodes}
}

// innermost returns the smallest node that holds [start, end). Unlike [inspector.Cursor.FindByPos], it does not scan
// the file, which would take quadratic time for the mutants of a large table.
func (f sourceFile) innermost(start, end token.Pos) inspector.Cursor {
	after := sort.Search(len(f.nodes), func(i int) bool { return f.nodes[i].Node().Pos() > start })
	c := f.nodes[max(after-1, 0)]
	for !is[*ast.File](c.Node()) && (c.Node().Pos() > start || c.Node().End() < end) {
		c = c.Parent()
	}
	return c
}

// check parses and type-checks a package. To save time, it leaves out the bodies of the functions that hold none of the mutants.
func check(in schemata.Input, mutants []*result.Mutant) (*checkedPackage, error) {
	p := &checkedPackage{
		fset: token.NewFileSet(), files: map[string]sourceFile{}, functions: map[ast.Node]*function{},
		constants: map[types.Object]ast.Expr{}, portable: map[types.Object]bool{},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
	}
	offsets := map[string][]int{}
	for _, m := range mutants {
		offsets[path.Base(m.File)] = append(offsets[path.Base(m.File)], m.Start)
	}
	var trees []*ast.File
	for _, src := range in.Sources {
		tree, err := parser.ParseFile(p.fset, src.Path, src.Text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		// What cgo makes of a file has another name, so the mutants of that file find no site.
		name, tokens := filepath.Base(src.Path), p.fset.File(tree.FileStart)
		dropBodies(tree, tokens, offsets[name])
		p.files[name], trees = newSourceFile(src.Text, tokens, tree), append(trees, tree)
	}
	// The dropped bodies cause only soft errors, such as an unused import.
	var failure error
	config := types.Config{Importer: in.Importer, GoVersion: in.GoVersion, Sizes: in.Sizes, Error: func(err error) {
		if typeError, ok := err.(types.Error); !ok || !typeError.Soft { //nolint:errorlint // The checker does not wrap its errors.
			failure = err
		}
	}}
	_, _ = config.Check(in.ImportPath, p.fset, trees, p.info)
	for i, tree := range trees {
		p.noteConstants(in.Sources[i].Path, tree)
	}
	return p, failure
}

// dropBodies removes the body of each function that holds none of the given byte offsets. It also removes those for which
// sharesArguments is true, so that nothing is proved in them.
func dropBodies(tree *ast.File, tokens *token.File, offsets []int) {
	for _, decl := range tree.Decls {
		f, ok := decl.(*ast.FuncDecl)
		if !ok || f.Body == nil {
			continue
		}
		start, end := tokens.Offset(f.Pos()), tokens.Offset(f.End())
		if !slices.ContainsFunc(offsets, func(offset int) bool { return start <= offset && offset < end }) || sharesArguments(f) {
			f.Body = nil
		}
	}
}

// sharesArguments reports whether the address of one of a function's arguments gives access to all of them.
func sharesArguments(f *ast.FuncDecl) bool {
	return f.Doc != nil && slices.ContainsFunc(f.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:cgo_unsafe_args" })
}

// builtin returns the name of the built-in function that a call calls, or "".
func (p *checkedPackage) builtin(call *ast.CallExpr) string {
	if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok && is[*types.Builtin](p.info.Uses[id]) {
		return id.Name
	}
	return ""
}
