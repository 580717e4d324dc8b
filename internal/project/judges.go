package project

import (
	"maps"
	"slices"
)

// Judges returns the suites that may notice a change to a package: those that link it and,
// if a program holds it, those that start programs. With own, it is only the package's own suite.
func (p *Project) Judges(pkg *Package, own bool) []*Suite {
	inProgram := p.InProgram(pkg)
	return slices.DeleteFunc(slices.Clone(p.Suites), func(s *Suite) bool {
		return own && s.Path != pkg.Path || s.Links[pkg.Path] == nil && (!inProgram || len(s.starters) == 0)
	})
}

// InProgram reports whether one of the named main packages holds pkg.
func (p *Project) InProgram(pkg *Package) bool {
	p.programsOnce.Do(func() {
		p.inPrograms = Closure(slices.DeleteFunc(slices.Concat(p.Packages, p.testPackages), func(named *Package) bool { return named.Name != "main" })...)
	})
	return p.inPrograms[pkg.Path] != nil
}

// NamesGo reports whether a suite's source looks as if it starts the go command. Only a run can show that it does.
func (p *Project) NamesGo(s *Suite) bool {
	return slices.ContainsFunc(s.starters, func(pkg *Package) bool { return p.Mentions(pkg, `"go",`, `"go")`) })
}

// importersOfExec returns those among the suite's own code, and the helpers from its module, that import os/exec.
func (s *Suite) importersOfExec() []*Package {
	return slices.DeleteFunc(slices.Collect(maps.Values(s.Links)), func(pkg *Package) bool {
		return pkg.Imports["os/exec"] == nil || pkg.Standard || pkg.Module.Path != s.Module.Path
	})
}

// IsHarness reports whether package testing, or its matching of names, runs a package's code.
func (s *Suite) IsHarness(pkg *Package) bool {
	return Closure(s.Links["testing"], s.Links["regexp"])[pkg.Path] != nil
}
