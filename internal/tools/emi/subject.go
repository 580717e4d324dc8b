package emi

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/tools/emi/prune"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/schemata"
)

// A subject is a package to make variants of. Its own tests are the inputs.
type subject struct {
	*session
	suite   *project.Suite
	program *prune.Program
	testers []*tester // one for each configuration
	dead    prune.Set // the statements that ran under no configuration while learning

	mu        sync.Mutex // guards the rest, and the testers' defects
	seenToRun []int      // statements of dead that ran after all
	figures   Figures
}

// subjects reads the packages that can have variants, and notes why the others cannot.
func (s *session) subjects(ctx context.Context, configurations []configuration) ([]*subject, error) {
	p := s.builder.Project
	var suites []*project.Suite
	var packages []*project.Package
	for _, pkg := range p.Packages {
		i := slices.IndexFunc(p.Suites, func(suite *project.Suite) bool { return suite.Path == pkg.Path })
		switch {
		case i < 0:
			s.note(pkg.Path + " is left out: it has no tests")
		case fspath.Within(pkg.Dir, p.Go.Env["GOMODCACHE"]):
			s.note(pkg.Path + " is left out: the go command replaces no file in the module cache; run gomut in a copy")
		case project.Closure(p.Suites[i].Links["syscall"])[pkg.Path] != nil:
			s.note(pkg.Path + " is left out: gomut's probes depend on it")
		case len(pkg.GoFiles) > 0:
			suites, packages = append(suites, p.Suites[i]), append(packages, pkg)
		}
	}
	read, err := p.Inputs(ctx, packages)
	if err != nil {
		return nil, err
	}
	var subjects []*subject
	for _, suite := range suites {
		in, err := read(suite.Package)
		if err != nil {
			return nil, err
		}
		sub := &subject{session: s, suite: suite, figures: Figures{Package: suite.Path}}
		if sub.program, err = parse(p, suite.Package, in); err != nil {
			if !p.UsesCgo(suite.Package) {
				return nil, project.DoesNotBuild(err)
			}
			s.note(suite.Path + " is left out: it cannot be type-checked without cgo: " + strings.TrimSpace(err.Error()))
			continue
		}
		for _, c := range configurations {
			sub.testers = append(sub.testers, &tester{subject: sub, configuration: c})
		}
		subjects = append(subjects, sub)
	}
	return subjects, nil
}

// parse reads a package's files as the user wrote them. It takes only the settings from in, whose sources may be cgo's output.
func parse(p *project.Project, pkg *project.Package, in schemata.Input) (*prune.Program, error) {
	in.Sources = nil
	for _, path := range pkg.GoFiles {
		text, err := p.Go.Flags.Overlay.ReadFile(path)
		if err != nil {
			return nil, err
		}
		in.Sources = append(in.Sources, schemata.Source{Path: path, Text: text})
	}
	return prune.Parse(in)
}

// findDead finds the statements that run under no configuration.
func (s *subject) findDead(ctx context.Context, w *trial.Worker) error {
	s.dead = s.program.All()
	for i, r := range s.testers {
		// A test may rely on the optimiser, so only the first configuration must pass them all.
		reached, err := r.learn(ctx, w, i == 0)
		if err != nil {
			return err
		}
		s.dead = slices.DeleteFunc(s.dead, func(i int) bool {
			_, ran := slices.BinarySearch(reached, i)
			return ran
		})
	}
	s.figures.Statements, s.figures.NeverRun = len(s.program.Statements), len(s.dead)
	s.figures.Tests, s.figures.SteadyOutputs = s.testers[0].expected.steady()
	if s.figures.Tests == 0 && len(s.dead) > 0 {
		s.note("no steady test of " + s.suite.Path + " ran, so its variants test little but the build")
	}
	return nil
}

// draw returns up to n variants. The subjects take turns, and one that has no more leaves its share to the others.
func draw(subjects []*subject, n int, seed uint64) (variants []variant, err error) {
	type turn struct {
		subject *subject
		drawer  *prune.Drawer
	}
	var queue []turn
	for _, s := range subjects {
		queue = append(queue, turn{s, s.program.NewDrawer(s.dead, seed)})
	}
	for ; len(queue) > 0 && len(variants) < n; queue = queue[1:] {
		set, err := queue[0].drawer.Next()
		if err != nil {
			return nil, err
		}
		if set != nil {
			variants, queue = append(variants, variant{queue[0].subject, set}), append(queue, queue[0])
		}
	}
	return variants, nil
}
