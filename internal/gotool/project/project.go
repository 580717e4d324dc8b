// Package project finds the packages to mutate, the test suites that can detect their faults, and their mutants.
package project

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/result"
)

// A Project is what the user's patterns name.
type Project struct {
	Go       *gocmd.Go
	Packages []*Package // to be mutated, by import path
	Suites   []*Suite   // by import path
	Roots    result.Roots

	loadFlags    []string
	loaded       snapshot
	testPackages []*Package // named for their tests
	stateless    sync.Map   // from *Package to bool
	programsOnce sync.Once
	inPrograms   map[string]bool // by import path
}

// A Module is a tree of packages. The standard library is the module "std".
type Module struct {
	Path, Dir string
	GoVersion string // the language version, such as "go1.22"
	Version   string // set if it comes from the module cache, where it cannot change
}

// A Package is one package, or one that is compiled with its tests.
type Package struct {
	Path, Name, Dir string
	Module          Module
	Standard        bool
	Named           bool     // by the user's patterns
	GoFiles         []string // absolute
	OtherFiles      []string // all else that the build reads
	Imports         map[string]*Package
}

// A Suite is the tests of one package.
type Suite struct {
	*Package
	// Links holds every package in the test binary, by import path; the suite's own includes its test files.
	Links map[string]*Package

	// starters are the packages of the suite's module that it links and that may start programs.
	starters []*Package
}

// A Patch is the new text of one of a package's files.
type Patch struct {
	Package *Package
	File    string // absolute
	Text    []byte
}

// Dirs returns the roots of the modules that the user may edit, and that the packages and suites are built from.
func (p *Project) Dirs() (dirs []string) {
	for _, pkg := range slices.Concat(p.Packages, linkedBy(p.Suites)) {
		if pkg.isEditable() && !slices.Contains(dirs, pkg.Module.Dir) {
			dirs = append(dirs, pkg.Module.Dir)
		}
	}
	return dirs
}

// Rel returns the path of one of the package's files from its module's root, with forward slashes.
func (pkg *Package) Rel(file string) string {
	rel, err := filepath.Rel(pkg.Module.Dir, file)
	if err != nil {
		rel = file
	}
	return filepath.ToSlash(rel)
}

// Closure returns some packages and all that they import, by import path. Nil stands for no package.
func Closure(roots ...*Package) map[string]*Package {
	closure := map[string]*Package{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if pkg := queue[0]; pkg != nil && closure[pkg.Path] == nil {
			closure[pkg.Path] = pkg
			queue = slices.AppendSeq(queue, maps.Values(pkg.Imports))
		}
	}
	return closure
}
