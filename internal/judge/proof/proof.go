// Package proof proves from the source that a mutant behaves as the original does, so that no test can kill it.
//
// It evaluates a function on symbols instead of values, and so learns what is known before each statement. Two arguments build on that:
// [site.keepsValue] shows that an expression has the same value in the mutant, and [site.rejoins] that the mutant gets back in step with
// the original before anything can see a difference. Each kind of proof, in a file named prove_*.go, applies one of them and says why it holds.
//
// Whatever the evaluation does not know, such as a call, is an unknown value with an effect, which no proof may drop, add or reorder.
// It works on the syntax tree, as a mutant is an edit of that. In SSA form a deleted assignment or a changed literal has no place of its own.
package proof

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/schemata"
)

// Find returns, by ID, a sentence that proves each of some mutants of a package equivalent, for those that have one.
// The package must compile. Only the functions that hold the mutants are analysed.
func Find(in schemata.Input, mutants []*result.Mutant) (map[string]string, error) {
	p, err := check(in, mutants)
	if err != nil {
		return nil, err
	}
	proofs := map[string]string{}
	for _, m := range mutants {
		if s := p.siteOf(m); s != nil {
			if sentence := s.prove(); sentence != "" {
				proofs[m.ID] = sentence
			}
		}
	}
	return proofs, nil
}

func (s *site) prove() string {
	if s.step.before == nil || s.mutation == nil {
		return proveUnreachable(s)
	}
	for _, prove := range []func(*site) string{proveKnownValue, proveNoLimit, proveDecided, proveBoundary, proveStore, proveSameOutcome} {
		if sentence := prove(s); sentence != "" {
			return sentence
		}
	}
	return ""
}

// A checkedPackage is a package in which the functions that hold mutants have been type-checked.
type checkedPackage struct {
	fset      *token.FileSet
	info      *types.Info
	files     map[string]sourceFile // by base name
	functions map[ast.Node]*function
	constants map[types.Object]ast.Expr
	portable  map[types.Object]bool
}

type sourceFile struct {
	text   []byte
	tokens *token.File
	root   inspector.Cursor
}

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
		root, _ := inspector.New([]*ast.File{tree}).Root().FirstChild()
		p.files[name], trees = sourceFile{src.Text, tokens, root}, append(trees, tree)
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

// dropBodies leaves only the bodies of the functions that hold one of some offsets.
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

// siteOf returns nil unless the mutant lies within one step of a function that the proofs can follow.
func (p *checkedPackage) siteOf(m *result.Mutant) *site {
	file, ok := p.files[path.Base(m.File)]
	if !ok || !m.Matches(file.text) || m.Operator == "constant" {
		return nil
	}
	start, end := file.tokens.Pos(m.Plain.Start), file.tokens.Pos(m.Plain.End)
	inner := end
	if m.Operator == "field" {
		inner = start + 1 // The edit runs on over the comma.
	}
	c, ok := file.root.FindByPos(start, inner)
	if !ok {
		return nil
	}
	// A function literal that is replaced as a whole belongs to the function around it.
	holder := enclosingFunction(c.Parent())
	if holder == (inspector.Cursor{}) {
		return nil
	}
	f, isKnown := p.functions[holder.Node()]
	if !isKnown {
		f = p.newFunction(holder)
		p.functions[holder.Node()] = f
	}
	if f == nil {
		return nil
	}
	s := &site{function: f, mutant: m}
	for ; c != holder && s.step == nil; c = c.Parent() {
		s.step = f.stepOf[c.Node()]
		if s.mutation == nil {
			s.mutation = f.readMutation(c, m, start, end)
		}
	}
	if s.step == nil || file.tokens.Pos(m.Start) < s.step.node.Pos() || file.tokens.Pos(m.End) > s.step.node.End() {
		return nil
	}
	if s.mutation != nil {
		s.cursor, _ = holder.FindNode(s.node)
	}
	return s
}

// builtin returns the name of the built-in function that a call calls, or "".
func (p *checkedPackage) builtin(call *ast.CallExpr) string {
	if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok && is[*types.Builtin](p.info.Uses[id]) {
		return id.Name
	}
	return ""
}

// source returns the text of a node on one line.
func (s *site) source(n ast.Node) string {
	file := s.files[path.Base(s.mutant.File)]
	return strings.Join(strings.Fields(string(file.text[file.tokens.Offset(n.Pos()):file.tokens.Offset(n.End())])), " ")
}
