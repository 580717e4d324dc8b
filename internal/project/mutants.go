package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/gomut/gomut/internal/fault"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/schemata"
)

// Inputs returns a function that reads one of pkgs as the compiler would see it.
// It compiles what they import, so that each can be type-checked by itself.
func (p *Project) Inputs(ctx context.Context, pkgs []*Package) (func(*Package) (schemata.Input, error), error) {
	wanted, cgo := map[string]bool{}, map[*Package]bool{}
	for _, pkg := range pkgs {
		for _, imported := range pkg.Imports {
			wanted[imported.Path] = true
		}
		if cgo[pkg] = p.UsesCgo(pkg); cgo[pkg] {
			wanted[pkg.Path], wanted["syscall"], wanted["runtime/cgo"] = true, true, true
		}
	}
	compiled := map[string]*packages.Package{}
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
			compiled[pkg.PkgPath] = pkg
		}
	}
	return func(pkg *Package) (schemata.Input, error) {
		in := schemata.Input{
			ImportPath: pkg.Path, GoVersion: pkg.Module.GoVersion,
			Sizes: types.SizesFor("gc", p.Go.Env["GOARCH"]), Importer: newImporter(pkg, compiled),
		}
		files := pkg.GoFiles
		if cgo[pkg] {
			files = compiled[pkg.Path].CompiledGoFiles
		}
		for _, file := range files {
			text, err := p.Go.Flags.Overlay.ReadFile(file)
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
		text, _ := p.Go.Flags.Overlay.ReadFile(file)
		if !bytes.Contains(text, []byte(`"C"`)) {
			return false
		}
		tree, _ := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly)
		return slices.ContainsFunc(tree.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	})
}

// A vendorImporter resolves import paths as a package's source writes them.
type vendorImporter struct {
	types.Importer
	pkg *Package
}

func (i vendorImporter) Import(path string) (*types.Package, error) {
	if imported := i.pkg.Imports[path]; imported != nil {
		path = imported.Path
	}
	return i.Importer.Import(path)
}

func newImporter(pkg *Package, compiled map[string]*packages.Package) types.Importer {
	return vendorImporter{importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		if compiled[path] == nil || compiled[path].ExportFile == "" {
			return nil, fmt.Errorf("%s does not compile", path)
		}
		return os.Open(compiled[path].ExportFile)
	}), pkg}
}

// Mutants returns the mutants of pkgs, in no particular order, and the number of generated files that were left out.
func (p *Project) Mutants(ctx context.Context, pkgs []*Package, operators []schemata.Operator, loggingCalls []string) ([]result.Mutant, int, error) {
	read, err := p.Inputs(ctx, pkgs)
	if err != nil {
		return nil, 0, err
	}
	found, generated := make([][]result.Mutant, len(pkgs)), make([][]string, len(pkgs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pkg := range pkgs {
		group.Go(func() error {
			in, err := read(pkg)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			in.Operators, in.LoggingCalls = operators, loggingCalls
			analyzed, err := schemata.Analyze(in)
			if errors.Is(err, schemata.ErrDoesNotCompile) {
				return DoesNotBuild(err)
			} else if err != nil {
				return fault.Usage("%w", err)
			}
			mutants, err := analyzed.Mutants(p.Go.Flags.Overlay.ReadFile)
			found[i], generated[i] = pkg.describe(mutants), analyzed.GeneratedFiles()
			return err
		})
	}
	err = group.Wait()
	return slices.Concat(found...), len(slices.Concat(generated...)), err
}

func (pkg *Package) describe(mutants []schemata.Mutant) []result.Mutant {
	described := make([]result.Mutant, len(mutants))
	var file, rel string
	for i, m := range mutants {
		if m.File != file {
			file, rel = m.File, pkg.Rel(m.File)
		}
		described[i] = result.Mutant{
			ID: m.ID, Module: pkg.Module.Path, Package: pkg.Path, File: rel, Function: m.Function,
			Line: m.Patch.Line, Column: m.Patch.Column, Start: m.Patch.Start, End: m.Patch.End,
			Original: m.Patch.Original, Replacement: m.Patch.Replacement,
			Plain:    result.Edit{Start: m.Plain.Start, End: m.Plain.End, Line: m.Plain.Line, EndLine: m.Plain.EndLine, Text: m.Plain.Replacement},
			Operator: string(m.Operator), Description: m.Description, DiffersWhen: m.DiffersWhen,
		}
		if m.Ignored != "" {
			described[i].Status, described[i].Reason = result.Ignored, result.Reason(m.Ignored)
		}
	}
	return described
}
