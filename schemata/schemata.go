// Package schemata finds the mutants of a Go package, and rewrites the package so that one build holds them all.
//
// A mutant is defined by its patch, a change to the user's text. Its schema is code that behaves as the patch does
// when the mutant is switched on at run time, and as the original does otherwise:
//
//	return age >= 18                                   // the original
//	return age > 18                                    // the patch
//	return _gomut_live.Geq(&_gomut_sites[0], age, 18)  // the schema
//
// [Analyze] type-checks a package and lets each operator propose changes. [Package.Mutants] returns them as patches, and
// [Package.Rewrite] as schemata. The schemata call gomut's run-time support, which is package runtime/internal/live.
package schemata

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
)

// Input is a package as the compiler sees it.
type Input struct {
	ImportPath string
	Sources    []Source
	Importer   types.Importer
	GoVersion  string // such as "go1.22"
	Sizes      types.Sizes
	Operators  []Operator
	// LoggingCalls adds to the calls that are known to only log. Each is a path.Match pattern
	// for "import/path.Func" or "import/path.Type.Method".
	LoggingCalls []string
}

// A Source is one file of an Input: the user's own, or what cgo or cover made of it.
type Source struct {
	Path string // for a file that an overlay has replaced, the path of the file that it replaces
	Text []byte
}

// A Package is a type-checked Input with its mutants.
type Package struct {
	path         string
	fset         *token.FileSet
	types        *types.Package
	info         *types.Info
	sizes        types.Sizes
	loggingCalls []string
	variables    variables
	added        addedNames

	all       []*file  // every file, in the order of Input.Sources
	files     []*file  // the files that get mutants, sorted by path
	generated []string // the paths of the files with a "Code generated" header
}

// ErrDoesNotCompile is wrapped by the error of Analyze for code that the compiler would reject.
var ErrDoesNotCompile = errors.New("does not compile")

// Analyze type-checks a package and finds its mutants, outside test files and generated files.
func Analyze(in Input) (*Package, error) {
	p := &Package{path: in.ImportPath, fset: token.NewFileSet(), sizes: in.Sizes, loggingCalls: in.LoggingCalls}
	var syntax []*ast.File
	for i, src := range in.Sources {
		tree, err := parser.ParseFile(p.fset, src.Path, src.Text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, errors.Join(ErrDoesNotCompile, err)
		}
		syntax = append(syntax, tree)
		f := p.newFile(i, src, tree)
		p.all = append(p.all, f)
		switch f.kind() {
		case handWritten:
			p.files = append(p.files, f)
		case generated:
			p.generated = append(p.generated, f.origin)
		}
	}
	if err := p.check(in, syntax); err != nil {
		return nil, errors.Join(ErrDoesNotCompile, err)
	}
	p.added = p.chooseNames()
	if len(in.Operators) == 0 {
		p.files = nil
		return p, nil
	}
	for _, f := range p.files {
		p.typeShiftCounts(f.syntax)
	}
	p.variables = p.findUsage(syntax)

	slices.SortFunc(p.files, func(a, b *file) int { return cmp.Compare(a.origin, b.origin) })
	ids := newNamer(in.ImportPath)
	for _, f := range p.files {
		if err := f.findMutants(in.Operators, ids); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Package) check(in Input, syntax []*ast.File) (err error) {
	p.info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
	}
	config := types.Config{Importer: in.Importer, GoVersion: in.GoVersion, Sizes: in.Sizes}
	p.types, err = config.Check(in.ImportPath, p.fset, syntax, p.info)
	return err
}

// GeneratedFiles lists the files that were left out for their "Code generated" header.
func (p *Package) GeneratedFiles() []string { return p.generated }
