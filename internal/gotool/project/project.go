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
	Packages []*Package // to be mutated, sorted by import path
	Suites   []*Suite   // sorted by import path
	Roots    result.Roots

	loadFlags    []string
	loaded       loadedSources
	testPackages []*Package // the packages that Options.TestPatterns name
	stateless    sync.Map   // caches [Project.isStateless], from *Package to bool
	programsOnce sync.Once
	inPrograms   map[string]bool // by import path
}

// A Module is a tree of packages. The standard library is the module "std".
type Module struct {
	Path, Dir string
	GoVersion string // the language version, such as "go1.22"
	Version   string // "path@version" if it comes from the module cache, where it cannot change; otherwise empty
}

// A Package is one Go package. In a suite's Links, the package under test is a separate Package that includes its test files.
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
	// Links holds every package in the test binary, by import path. The entry for the suite's own package includes its test
	// files.
	Links map[string]*Package

	// execImporters are the packages among Links that belong to the suite's module and import os/exec, and so may start
	// programs.
	execImporters []*Package
	// source is [Project.Source]. It is nil in a suite that was not loaded, whose files are read from the disk.
	source func(file string) ([]byte, error)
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

// Closure returns the given packages and all that they import, directly or not, by import path. It skips nil roots.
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
