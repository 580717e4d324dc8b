package project

import "slices"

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

// IsHarness reports whether package testing, or its matching of names, runs a package's code.
func (s *Suite) IsHarness(pkg *Package) bool {
	return Closure(s.Links["testing"], s.Links["regexp"])[pkg.Path] != nil
}
