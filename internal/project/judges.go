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
		all := &Suite{Links: map[string]*Package{}}
		for _, named := range p.Packages {
			if named.Name == "main" {
				all.Links[named.Path] = named
				all.link(named)
			}
		}
		p.inPrograms = all.Links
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
	harness := &Suite{Links: map[string]*Package{}}
	harness.link(&Package{Imports: map[string]*Package{"testing": s.Links["testing"], "regexp": s.Links["regexp"]}})
	return harness.Links[pkg.Path] != nil
}
