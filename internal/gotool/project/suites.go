package project

import "slices"

// SuitesFor returns the suites that may notice a change to a package: those that link it and, if it is part of a program (see
// [Project.InProgram]), those that may start programs. If own is set, only the package's own suite is considered.
func (p *Project) SuitesFor(pkg *Package, own bool) []*Suite {
	return slices.DeleteFunc(slices.Clone(p.Suites), func(s *Suite) bool {
		if own && s.Path != pkg.Path {
			return true
		}
		return s.Links[pkg.Path] == nil && (len(s.execImporters) == 0 || !p.InProgram(pkg))
	})
}

// ServesTesting reports whether the machinery that runs the tests depends on a package: package testing, or package regexp, with
// which testing matches the names of tests. A mutant in such a package may break that machinery and not a test.
func (s *Suite) ServesTesting(pkg *Package) bool {
	return Closure(s.Links["testing"], s.Links["regexp"])[pkg.Path] != nil
}
