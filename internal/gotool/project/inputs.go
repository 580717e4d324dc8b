package project

import (
	"bytes"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/gomut/gomut/internal/gotool/exportdata"
	"github.com/gomut/gomut/schemata"
)

// A Reader reads a package as the compiler would see it.
type Reader func(*Package) (schemata.Input, error)

// Inputs returns a Reader for pkgs. It first compiles the packages that they import, so that each of pkgs can be type-checked
// by itself, against export data.
func (p *Project) Inputs(ctx context.Context, pkgs []*Package) (Reader, error) {
	wanted, cgo := map[string]bool{}, map[*Package]bool{}
	for _, pkg := range pkgs {
		for _, imported := range pkg.Imports {
			wanted[imported.Path] = true
		}
		cgo[pkg] = p.UsesCgo(pkg)
		if cgo[pkg] {
			// The compiler sees the files that cgo generates from this package, and those import syscall and runtime/cgo.
			wanted[pkg.Path], wanted["syscall"], wanted["runtime/cgo"] = true, true, true
		}
	}
	archives, compiledFiles := map[string]string{}, map[string][]string{}
	if len(wanted) > 0 {
		mode := packages.NeedName | packages.NeedExportFile
		if wanted["runtime/cgo"] {
			mode |= packages.NeedCompiledGoFiles
		}
		loaded, err := p.load(ctx, mode, false, slices.Sorted(maps.Keys(wanted)))
		if err != nil {
			return nil, DoesNotBuild(err)
		}
		if err := loadErrors(loaded); err != nil {
			return nil, err
		}
		for _, pkg := range loaded {
			archives[pkg.PkgPath], compiledFiles[pkg.PkgPath] = pkg.ExportFile, pkg.CompiledGoFiles
		}
	}
	return func(pkg *Package) (schemata.Input, error) {
		importMap := map[string]string{}
		for written, imported := range pkg.Imports {
			importMap[written] = imported.Path
		}
		in := schemata.Input{
			ImportPath: pkg.Path, GoVersion: pkg.Module.GoVersion,
			Sizes: types.SizesFor("gc", p.Go.Env["GOARCH"]), Importer: exportdata.NewImporter(archives, importMap),
		}
		files := pkg.GoFiles
		if cgo[pkg] {
			files = compiledFiles[pkg.Path]
		}
		for _, file := range files {
			text, err := p.Source(file)
			if err != nil {
				return in, err
			}
			in.Sources = append(in.Sources, schemata.Source{Path: file, Text: text})
		}
		return in, nil
	}, nil
}

// UsesCgo reports whether one of a package's files imports "C".
func (p *Project) UsesCgo(pkg *Package) bool {
	return slices.ContainsFunc(pkg.GoFiles, func(file string) bool {
		text, _ := p.Source(file)
		if !bytes.Contains(text, []byte(`"C"`)) {
			return false
		}
		tree, _ := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly)
		return slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	})
}
