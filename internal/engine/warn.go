package engine

import (
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// warn says what the user must know before any mutant runs.
func (s *Session) warn(dockets []*docket, suites []*probe.Suite) {
	if !sandbox.CanConfine() {
		s.notify(result.CodeNoLandlock, "this system has no Landlock: mutants run in a scratch copy, but one that names a file by its absolute path can change it")
	}
	if stateful := slices.DeleteFunc(slices.Clone(suites), func(suite *probe.Suite) bool { return !suite.Stateful }); len(stateful) > 0 {
		names := stateful[0].Path
		if len(stateful) > 1 {
			names += " and of " + humanize.Count(len(stateful)-1, "other package")
		}
		s.notify(result.CodeUnprotectedServices, "the tests of "+names+" can use the network or shared files: services and databases are not protected from mutants")
	}
	for _, suite := range suites {
		if suite.RunsGo {
			s.warnOfPrograms(dockets, suite.Suite)
		}
		if timeout := s.options.Timeout; timeout > 0 && timeout < suite.Whole.Wall {
			s.notify(result.CodeShortTimeout, "--timeout is shorter than the unmutated tests of "+suite.Path+" take, so its timeouts mean nothing")
		}
		for _, d := range dockets {
			if d.pkg.Standard && suite.IsHarness(d.pkg) {
				s.notify(result.CodeMutatesTesting, "package testing itself runs "+d.pkg.Path+", so a mutant may break the test harness rather than a test; "+
					"try a copy of it as a module of its own")
			}
		}
	}
}

// warnOfBuilders needs no run, so it also covers the suites that link none of the mutants, and runs that reuse every verdict.
func (s *Session) warnOfBuilders(dockets []*docket) {
	for _, suite := range s.Project.Suites {
		if s.Project.NamesGo(suite) {
			s.warnOfPrograms(dockets, suite)
		}
	}
}

// warnOfPrograms says so if a suite that runs the go command may build a program which gomut does not know of.
func (s *Session) warnOfPrograms(dockets []*docket, suite *project.Suite) {
	if slices.ContainsFunc(dockets, func(d *docket) bool {
		return !s.Project.InProgram(d.pkg) && (!s.options.OwnTests || d.pkg.Path == suite.Path)
	}) {
		s.notify(result.CodeUnknownProgram, "the tests of "+suite.Path+" run the go command; a program that they build judges mutants only if "+
			"its main package is named too, which for one in testdata takes its own path")
	}
}
