package project

import "slices"

// Judges returns the suites that may notice a change to a package: those that link it and,
// if a program holds it, those that start programs. With own, it is only the package's own suite.
func (p *Project) Judges(pkg *Package, own bool) []*Suite {
	inProgram := p.InProgram(pkg)
	return slices.DeleteFunc(slices.Clone(p.Suites), func(s *Suite) bool {
		return own && s.Path != pkg.Path || s.Links[pkg.Path] == nil && (!inProgram || !s.startsPrograms)
	})
}

// InProgram reports whether one of the named main packages holds pkg.
func (p *Project) InProgram(pkg *Package) bool {
	p.programsOnce.Do(func() {
		p.inPrograms = Closure(slices.DeleteFunc(slices.Clone(p.Packages), func(named *Package) bool { return named.Name != "main" })...)
	})
	return p.inPrograms[pkg.Path] != nil
}

// importsExec reports whether the suite's own code, or a helper from its module, imports os/exec.
func (s *Suite) importsExec() bool {
	for _, pkg := range s.Links {
		if pkg.Imports["os/exec"] != nil && !pkg.Standard && pkg.Module.Path == s.Module.Path {
			return true
		}
	}
	return false
}

// IsHarness reports whether package testing, or its matching of names, runs a package's code.
func (s *Suite) IsHarness(pkg *Package) bool {
	return Closure(s.Links["testing"], s.Links["regexp"])[pkg.Path] != nil
}
