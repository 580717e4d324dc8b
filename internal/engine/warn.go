package engine

import (
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// This file gives the notices that no single suite's probe can give, because they depend on the system, the options or several
// suites.

func (p *pass) warnOfSystem() {
	if !sandbox.CanConfine() {
		p.events.notify(result.Noticef(result.CodeNoLandlock,
			"this system has no Landlock: mutants run in a scratch copy, but one that names a file by its absolute path can change it"))
	}
}

// warnOfServices gives one notice for all suites that touch something outside their sandbox.
func (p *pass) warnOfServices() {
	var paths []string
	for _, s := range p.suites {
		if s.Profile.Access != probe.Private {
			paths = append(paths, s.Path)
		}
	}
	if len(paths) == 0 {
		return
	}
	names := paths[0]
	if len(paths) > 1 {
		names += " and of " + humanize.Count(len(paths)-1, "other package")
	}
	p.events.notify(result.Noticef(result.CodeUnprotectedServices,
		"the tests of %s can use the network or shared files: services and databases are not protected from mutants", names))
}

func (p *pass) warnOfSuite(s *suite) {
	if timeout := p.options.Timeout; timeout > 0 && timeout < s.Profile.Whole.Wall {
		p.events.notify(result.Noticef(result.CodeShortTimeout, "--timeout is shorter than the unmutated tests of %s take, so its timeouts mean nothing", s.Path))
	}
	for _, pkg := range p.code.project.Packages {
		if pkg.Standard && s.ServesTesting(pkg) {
			p.events.notify(result.Noticef(result.CodeMutatesTesting,
				"package testing itself runs %s, so a mutant may break the test harness rather than a test; try a copy of it as a module of its own", pkg.Path))
		}
	}
}
