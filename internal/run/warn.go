package run

import (
	"slices"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/sandbox"
)

// warn says what the user must know before any mutant runs.
func (s *Session) warn(dockets []*docket, suites []*probe.Suite) {
	if !sandbox.CanConfine() {
		s.notify("this system has no Landlock: mutants run in a scratch copy, but one that names a file by its absolute path can change it")
	}
	if stateful := slices.DeleteFunc(slices.Clone(suites), func(suite *probe.Suite) bool { return !suite.Stateful }); len(stateful) > 0 {
		names := stateful[0].Path
		if len(stateful) > 1 {
			names += " and of " + finding.Count(len(stateful)-1, "other package")
		}
		s.notify("the tests of " + names + " can use the network or shared files: services and databases are not protected from mutants")
	}
	for _, suite := range suites {
		if suite.RunsGo && !slices.ContainsFunc(s.Project.Packages, s.Project.InProgram) {
			s.notify("the tests of " + suite.Path + " run the go command; a program that they build judges mutants only if its main package is named too")
		}
		if timeout := s.options.Timeout; timeout > 0 && timeout < suite.Whole.Wall {
			s.notify("--timeout is shorter than the unmutated tests of " + suite.Path + " take, so its timeouts mean nothing")
		}
		for _, d := range dockets {
			if d.pkg.Standard && suite.IsHarness(d.pkg) {
				s.notify("package testing itself runs " + d.pkg.Path + ", so a mutant may break the test harness rather than a test; " +
					"try a copy of it as a module of its own")
			}
		}
	}
}
