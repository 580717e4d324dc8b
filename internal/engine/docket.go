package engine

import (
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
)

// A docket is one package's mutants that need a verdict.
type docket struct {
	pkg         *project.Package
	judges      []*project.Suite
	pending     []*result.Mutant
	lastKillers map[string]string
}

func (s *Session) dockets() (dockets []*docket, err error) {
	pending := map[string][]*result.Mutant{}
	for i := range s.selection.Mutants {
		if m := &s.selection.Mutants[i]; m.Status == "" {
			pending[m.Package] = append(pending[m.Package], m)
		}
	}
	if len(s.Project.Suites) == 0 && len(pending) > 0 {
		return nil, fault.Usage(result.CodeNoTests, "the named packages have no tests, so nothing can detect a mutant; "+
			"write a _test.go file, or name the packages that test them with --test-packages")
	}
	for _, pkg := range s.Project.Packages {
		if len(pending[pkg.Path]) > 0 {
			dockets = append(dockets, &docket{pkg: pkg, judges: s.Project.Judges(pkg, s.options.OwnTests), pending: pending[pkg.Path]})
		}
	}
	return dockets, nil
}
