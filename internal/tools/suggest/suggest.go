// Package suggest writes the tests that findings ask for. docs/suggest.md describes it for users.
//
// For each package it takes these steps:
//
//	catalog   lists what a test can call
//	record    runs the package's own tests, and keeps the arguments that they pass
//	search    varies those, in a binary with schemata, until a mutant and the original differ
//	tables    fits cases into the tables that the tests already have
//	testfile  writes the cases as tests
//	prove     keeps the cases that pass in a plain build, and fail with their mutants
package suggest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/tools/suggest/tables"
	"github.com/gomut/gomut/internal/tools/suggest/testfile"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// Options say what to look for, and for how long.
type Options struct {
	Builder *build.Builder
	// Report has the selected mutants with their verdicts, and Findings are the findings of that report.
	Report   *result.Report
	Findings []result.Finding
	// Earlier are the tests that were suggested before. The user may have added them since the run.
	Earlier []result.Suggestion
	Budget  time.Duration
	Seed    uint64
	Workers int
	// Say receives a line of progress for each step.
	Say func(string)
}

// Found is what came of a search.
type Found struct {
	Files []File
	Tests []result.Suggestion
	Bugs  []Bug
	// Reasons says, by ID, why a mutant that was searched for has no test.
	Reasons map[string]Reason
}

// A File is a test file with its new tests.
type File struct {
	Module, Name string // Name is relative to the module's root.
	testfile.File
}

// A Bug is a call on which the unmutated code panics or hangs.
type Bug struct {
	Package string `json:"package"`
	Code    string `json:"code"`
	// Panic is the panic's text, and At its file and line, relative to the module's root. Both are empty for a hang.
	Panic string `json:"panic,omitempty"`
	At    string `json:"at,omitempty"`
}

// A subject is one package on its way through the steps.
type subject struct {
	Options
	*catalog.Catalog
	pkg     *project.Package
	suite   *project.Suite
	targets []*result.Mutant
	tests   map[string][]byte // the texts of its test files, by path
	workers *workers
	seal    seal
}

// Suggest looks for tests, in one package after another.
func Suggest(ctx context.Context, o Options) (*Found, error) {
	found := &Found{Reasons: map[string]Reason{}}
	for targets := o.targets(found); len(targets) > 0; {
		path := o.nextPackage(targets)
		isElsewhere := func(m *result.Mutant) bool { return m.Package != path }
		s := &subject{Options: o, targets: slices.DeleteFunc(slices.Clone(targets), isElsewhere)}
		s.Budget = time.Duration(float64(o.Budget) * weight(s.targets) / weight(targets))
		spent, err := s.suggest(ctx, found)
		switch {
		case errors.Is(err, errReachesOut):
			s.giveUp(found, NeedsOutside)
		case fault.Code(err) == result.CodeBuildFails || errors.Is(err, testfile.ErrNotGo):
			o.Say(fmt.Sprintf("%s: the code that gomut wrote for it does not work; please report this: %v", path, err))
			s.giveUp(found, Unsupported)
		case err != nil:
			return nil, err
		}
		o.Budget -= min(spent, s.Budget)
		targets = slices.DeleteFunc(slices.Clone(targets), func(m *result.Mutant) bool { return !isElsewhere(m) })
	}
	return found, nil
}

// nextPackage returns the package to search next. Time that one package does not use goes to the later ones, so the packages that
// are likely to end early come first: main packages, most of whose code a test cannot call, and then the packages with the fewest
// targets.
func (o Options) nextPackage(targets []*result.Mutant) string {
	counts := countByPackage(targets)
	for _, pkg := range o.Builder.Project.Packages {
		if counts[pkg.Path] > 0 && pkg.Name == "main" {
			return pkg.Path
		}
	}
	return slices.MinFunc(targets, func(a, b *result.Mutant) int { return counts[a.Package] - counts[b.Package] }).Package
}

func countByPackage(mutants []*result.Mutant) map[string]int {
	counts := map[string]int{}
	for _, m := range mutants {
		counts[m.Package]++
	}
	return counts
}

// weight says how much of the budget some mutants deserve, relative to others. The mutants of one package share most of their
// search, so a package's weight grows only with the square root of their number.
func weight(mutants []*result.Mutant) (total float64) {
	for _, n := range countByPackage(mutants) {
		total += math.Sqrt(float64(n))
	}
	return total
}

// targets returns the mutants of the findings, the most important first. It leaves out those whose test the user has just added.
func (o Options) targets(found *Found) (targets []*result.Mutant) {
	hasTest := map[string]bool{}
	for _, suite := range o.Builder.Project.Suites {
		earlier := slices.DeleteFunc(slices.Clone(o.Earlier), func(test result.Suggestion) bool { return test.Package != suite.Path })
		if len(earlier) == 0 {
			continue
		}
		names := suite.TestNames()
		for _, test := range earlier {
			isAdded := slices.Contains(names, test.Test) && (!test.IsRows || o.hasRows(suite, test))
			for _, id := range test.Mutants {
				hasTest[id] = isAdded
			}
		}
	}
	byID := o.Report.MutantsByID()
	for _, finding := range o.Findings {
		for _, id := range finding.Mutants {
			if hasTest[id] {
				found.Reasons[id] = HasTest
			} else {
				targets = append(targets, byID[id])
			}
		}
	}
	return targets
}

// hasRows reports whether the rows of a suggestion have been added to their file.
func (o Options) hasRows(suite *project.Suite, test result.Suggestion) bool {
	text, _ := o.Builder.Project.Source(filepath.Join(suite.Module.Dir, filepath.FromSlash(test.File))) // A file that is gone has no rows.
	return testfile.HasRows(text, test.Code)
}

// Merge returns the tests that were found, together with the earlier suggestions that still stand. An earlier suggestion is
// dropped if a new test has its package and name, or kills any of its mutants.
func (f *Found) Merge(earlier []result.Suggestion) []result.Suggestion {
	return append(slices.DeleteFunc(slices.Clone(earlier), func(old result.Suggestion) bool {
		return slices.ContainsFunc(f.Tests, func(test result.Suggestion) bool {
			return test.Package == old.Package && test.Test == old.Test || slices.ContainsFunc(test.Mutants, func(id string) bool { return slices.Contains(old.Mutants, id) })
		})
	}), f.Tests...)
}

// suggest adds what it finds for one package, and returns how long the search took.
func (s *subject) suggest(ctx context.Context, found *Found) (spent time.Duration, err error) {
	p := s.Builder.Project
	s.pkg = p.Packages[slices.IndexFunc(p.Packages, func(pkg *project.Package) bool { return pkg.Path == s.targets[0].Package })]
	if s.pkg.Standard || s.pkg.Module.Version != "" || p.UsesCgo(s.pkg) {
		s.giveUp(found, Unsupported)
		return 0, nil
	}
	if s.isUntestedTool() && !s.hasFewFindings() {
		s.giveUp(found, UntestedTool)
		return 0, nil
	}
	s.Say(fmt.Sprintf("%s: looking for tests that kill %s", s.pkg.Path, humanize.Count(len(s.targets), "mutant")))
	box, err := sandbox.Open(s.Builder.Self)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	if err := s.open(ctx, box); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.workers.pool.Close()) }()

	s.giveUp(found, NoSchema) // This is the default. The search replaces it for each mutant that the binary holds.
	searched, spent, err := s.search(ctx)
	if err != nil {
		return 0, err
	}
	for id, obstacle := range searched.Left {
		found.Reasons[id] = s.reasonFor(obstacle)
	}
	// The report below removes this reason again for each mutant whose case is proved.
	for _, c := range searched.Cases {
		for _, kill := range c.Kills {
			found.Reasons[kill.ID] = Unproved
		}
	}
	files, err := s.prove(ctx, searched)
	s.report(found, files, searched.Bugs)
	return spent, err
}

// isUntestedTool reports whether the package is a command that only the module's developers run, and for which they have written no
// test. Such a tool would not be tested by calling its helpers.
func (s *subject) isUntestedTool() bool {
	isItsOwn := func(suite *project.Suite) bool { return suite.Path == s.pkg.Path && len(suite.TestFiles()) > 0 }
	return s.pkg.Name == "main" && slices.Contains(strings.Split(s.pkg.Rel(s.pkg.Dir), "/"), "internal") && !slices.ContainsFunc(s.Builder.Project.Suites, isItsOwn)
}

// hasFewFindings reports whether the user asks about so few findings that each deserves an answer, with no long patch to read.
func (o Options) hasFewFindings() bool {
	const few = 3
	return len(o.Findings) <= few
}

// giveUp gives all the subject's targets the same reason for having no test.
func (s *subject) giveUp(found *Found, reason Reason) {
	for _, m := range s.targets {
		found.Reasons[m.ID] = reason
	}
}

// open reads the package's test files, and makes its catalog and its workers.
func (s *subject) open(ctx context.Context, box *sandbox.Sandbox) error {
	p := s.Builder.Project
	s.suite, s.tests = &project.Suite{Package: s.pkg, Links: project.Closure(s.pkg)}, map[string][]byte{}
	if i := slices.IndexFunc(p.Suites, func(suite *project.Suite) bool { return suite.Path == s.pkg.Path }); i >= 0 {
		s.suite = p.Suites[i]
	}
	for _, file := range s.suite.TestFiles() {
		var err error
		if s.tests[file], err = p.Source(file); err != nil {
			return err
		}
	}
	// The catalog needs the types of its helper packages, so they are loaded as if the package imported them.
	withHelpers := *s.pkg
	withHelpers.Imports = maps.Clone(s.pkg.Imports)
	for _, path := range catalog.Helpers(slices.Collect(maps.Keys(s.pkg.Imports))) {
		withHelpers.Imports[path] = &project.Package{Path: path}
	}
	read, err := p.Inputs(ctx, []*project.Package{&withHelpers})
	if err != nil {
		return err
	}
	in, err := read(&withHelpers)
	if err != nil {
		return err
	}
	s.seal.call, s.seal.filter = sandbox.Seal()
	if s.Catalog, err = catalog.New(in, catalog.Options{Module: s.pkg.Module.Path, OnlyPure: s.seal.filter == nil}); err != nil {
		return project.DoesNotBuild(err)
	}
	pool, err := trial.NewPool(box, p, []*project.Suite{s.suite}, s.Workers, nil)
	if err == nil {
		s.workers = newWorkers(pool)
	}
	return err
}

func (s *subject) search(ctx context.Context) (_ *search.Result, spent time.Duration, err error) {
	seeds, runner, err := s.prepare(ctx)
	if err != nil {
		return nil, 0, err
	}
	host, _ := os.Hostname()
	home, _ := os.UserHomeDir()
	// A test must not expect these texts. Very short ones are dropped below, since they would match by chance.
	local := []string{s.pkg.Module.Dir, s.Builder.Project.Go.Env["GOROOT"], os.TempDir() + string(filepath.Separator), host, home}
	began, told := time.Now(), time.Now()
	searched, err := search.Search(ctx, search.Options{
		Catalog: s.Catalog, Runner: runner, Targets: runner.targets(), Seeds: seeds, Tables: tables.Find(s.Catalog, s.tests), Seed: s.Seed, Budget: s.Budget, Workers: s.Workers,
		KeepsSlightTests: s.hasFewFindings(),
		MayUseFiles:      s.seal.filter != nil && slices.ContainsFunc([]string{"os", "io/ioutil"}, func(path string) bool { return s.pkg.Imports[path] != nil }),
		Local:            slices.DeleteFunc(local, func(text string) bool { return len(text) < 4 }),
		Progress: func(n int) {
			if time.Since(told) > 10*time.Second {
				told = time.Now()
				s.Say(fmt.Sprintf("%s: %d of %d differ so far", s.pkg.Path, n, len(s.targets)))
			}
		},
	})
	return searched, time.Since(began), err
}

// report adds the proved tests and the possible bugs to found.
func (s *subject) report(found *Found, files []testfile.File, bugs []search.Bug) {
	for _, file := range files {
		found.Files = append(found.Files, File{s.pkg.Module.Path, s.pkg.Rel(file.Path), file})
		for _, test := range file.Tests {
			suggestion := result.Suggestion{Test: test.Name, Module: s.pkg.Module.Path, Package: s.pkg.Path, File: s.pkg.Rel(file.Path), Code: test.Code, IsRows: test.IsRows}
			for _, c := range test.Cases {
				for _, kill := range c.Kills {
					suggestion.Mutants = append(suggestion.Mutants, kill.ID)
					delete(found.Reasons, kill.ID)
				}
			}
			found.Tests = append(found.Tests, suggestion)
		}
	}
	for _, bug := range bugs {
		at := ""
		if bug.At != "" {
			at = s.pkg.Rel(filepath.Join(s.pkg.Dir, bug.At[strings.LastIndexByte(bug.At, '/')+1:]))
		}
		found.Bugs = append(found.Bugs, Bug{s.pkg.Path, testfile.Code(s.Catalog, bug.Program), bug.Panic, at})
	}
}
