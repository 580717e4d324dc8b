package project

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// A test may build a program with the go command and run it. A mutant in any package of that program can then be detected,
// although the test binary does not link the package. This file finds the packages that are part of such programs.

// InProgram reports whether pkg is part of a program that a test may build. Such a program is any main package that the user
// named, or that lies anywhere in the main modules, their testdata folders included.
func (p *Project) InProgram(pkg *Package) bool {
	p.programsOnce.Do(func() { p.inPrograms = p.findPrograms() })
	return p.inPrograms[pkg.Path]
}

func (p *Project) findPrograms() map[string]bool {
	named := slices.Concat(p.Packages, p.testPackages)
	graph := importGraph{imports: map[string][]string{}}
	for _, pkg := range named {
		if pkg.Name == "main" {
			graph.roots = append(graph.roots, pkg.Path)
		}
	}
	for _, pkg := range Closure(named...) {
		for _, imported := range pkg.Imports {
			graph.imports[pkg.Path] = append(graph.imports[pkg.Path], imported.Path)
		}
	}
	// The search reads every Go file of the modules, which is wasted on tests that cannot start the go command.
	if slices.ContainsFunc(linkedBy(p.Suites), func(pkg *Package) bool { return !pkg.Standard && pkg.Imports["os/exec"] != nil }) {
		for _, dir := range p.mainModuleDirs() {
			graph.addTree(dir)
		}
	}
	return graph.reachable()
}

func (p *Project) mainModuleDirs() (dirs []string) {
	if file := p.Go.Env["GOWORK"]; filepath.IsAbs(file) {
		text, _ := p.Source(file)
		if work, err := modfile.ParseWork(file, text, nil); err == nil {
			for _, use := range work.Use {
				dirs = append(dirs, fspath.From(filepath.Dir(file), use.Path))
			}
			return dirs
		}
	}
	if file := p.Go.Env["GOMOD"]; file != "" && file != os.DevNull {
		dirs = append(dirs, filepath.Dir(file))
	}
	return dirs
}

// An importGraph holds what each package imports. Its roots are the main packages.
type importGraph struct {
	imports map[string][]string
	roots   []string
}

// addTree adds the packages below a module's root. It reads their imports itself, because 'go list' leaves out
// testdata, nested modules and files with the tag "ignore", and a test can build all of these.
func (g *importGraph) addTree(root string) {
	importPaths := map[string]string{}                                           // by directory
	_ = filepath.WalkDir(root, func(file string, d fs.DirEntry, _ error) error { // What cannot be read cannot be built.
		name := filepath.Base(file)
		switch {
		case d == nil:
		case d.IsDir() && file != root && (name[0] == '.' || name == "vendor" || name == "node_modules"):
			return filepath.SkipDir
		case d.IsDir():
			importPaths[file] = path.Join(importPaths[filepath.Dir(file)], name)
			if text, err := os.ReadFile(filepath.Join(file, "go.mod")); err == nil {
				importPaths[file] = modfile.ModulePath(text)
			}
		case d.Type().IsRegular() && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			g.addFile(importPaths[filepath.Dir(file)], file)
		}
		return nil
	})
}

func (g *importGraph) addFile(importPath, file string) {
	tree, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return
	}
	if tree.Name.Name == "main" {
		// A file of package main, such as a generator with the tag "ignore", may lie in a library's folder without being part
		// of the library. So each such file is a node of its own.
		importPath = file
		g.roots = append(g.roots, file)
	}
	for _, spec := range tree.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		g.imports[importPath] = append(g.imports[importPath], imported)
	}
}

func (g *importGraph) reachable() map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(g.roots); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, g.imports[queue[0]]...)
		}
	}
	return reached
}
