package project

import "slices"

// SuitesFor returns the suites that may notice a change to a package: those that link it and,
// if a program holds it, those that start programs. With own, it is only the package's own suite.
func (p *Project) SuitesFor(pkg *Package, own bool) []*Suite {
	return slices.DeleteFunc(slices.Clone(p.Suites), func(s *Suite) bool {
		if own && s.Path != pkg.Path {
			return true
		}
		return s.Links[pkg.Path] == nil && (len(s.starters) == 0 || !p.InProgram(pkg))
	})
}

// IsHarness reports whether package testing, or its matching of names, runs a package's code.
func (s *Suite) IsHarness(pkg *Package) bool {
	return Closure(s.Links["testing"], s.Links["regexp"])[pkg.Path] != nil
}
