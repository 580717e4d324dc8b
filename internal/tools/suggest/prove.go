package suggest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/gotool/build"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/tools/suggest/testfile"
	"github.com/gomut/gomut/internal/trial"
)

// A proposal is a set of cases written into test files. The files exist only in an overlay, not in the user's tree.
type proposal struct {
	files   []testfile.File
	builder *build.Builder // builds the package with these files
	binary  string         // the plain, unmutated test binary, set by [subject.build]
}

// prove returns test files that hold the cases which pass four steps: they build, they pass repeatedly, they fail on a mutant's
// patch, and they pass after the user's own tests. Each step returns the cases that it rejects. Dropping a case changes the
// files, so the steps then begin again.
func (s *subject) prove(ctx context.Context, cases []*search.Case) ([]testfile.File, error) {
	cases = slices.Clone(cases)
	if len(cases) > 0 {
		s.Say(fmt.Sprintf("%s: proving %s", s.pkg.Path, humanize.Count(len(cases), "case")))
	}
	// The patches are tried only once, since that takes a build for each case.
	patchesTried := false
	tryPatches := func(ctx context.Context, p *proposal) ([]*search.Case, error) {
		if patchesTried {
			return nil, nil
		}
		patchesTried = true
		return s.failOnPatches(ctx, p)
	}
	for len(cases) > 0 {
		p, err := s.propose(cases)
		var rejected []*search.Case
		for _, try := range []func(context.Context, *proposal) ([]*search.Case, error){s.build, s.passOften, tryPatches, s.passInSuite} {
			if err == nil && len(rejected) == 0 {
				rejected, err = try(ctx, p)
			}
		}
		if err != nil {
			return nil, err
		}
		if len(rejected) == 0 {
			return p.files, nil
		}
		cases = slices.DeleteFunc(cases, func(c *search.Case) bool { return slices.Contains(rejected, c) })
	}
	return nil, nil
}

// propose writes the cases into copies of the package's test files.
func (s *subject) propose(cases []*search.Case) (*proposal, error) {
	existing := testfile.Existing{Texts: s.tests, Others: map[string][]byte{}}
	entries, err := os.ReadDir(s.pkg.Dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if path := filepath.Join(s.pkg.Dir, entry.Name()); strings.HasSuffix(path, "_test.go") && s.tests[path] == nil {
			existing.Others[path], _ = os.ReadFile(path) // Even a file that cannot be read must not be replaced.
		}
	}
	files, err := testfile.Write(s.Catalog, existing, cases)
	texts := map[string][]byte{}
	for _, file := range files {
		texts[file.Path] = file.After
	}
	return &proposal{files: files, builder: s.Builder.With(texts)}, err
}

// where returns the cases for which something holds.
func (p *proposal) where(holds func(testfile.File, testfile.Test, testfile.Case) bool) (cases []*search.Case) {
	for _, file := range p.files {
		for _, test := range file.Tests {
			for _, c := range test.Cases {
				if holds(file, test, c) {
					cases = append(cases, c.Case)
				}
			}
		}
	}
	return cases
}

func (p *proposal) all() []*search.Case {
	return p.where(func(testfile.File, testfile.Test, testfile.Case) bool { return true })
}

func (p *proposal) testNames() (names []string) {
	for _, file := range p.files {
		for _, test := range file.Tests {
			names = append(names, test.Name)
		}
	}
	return names
}

// position matches a file and line, as the compiler, go vet and package testing print them.
var position = regexp.MustCompile(`([^\s/\\:]+_test\.go):(\d+)`)

// blamedBy returns the cases of the tests at whose lines some output points.
func (p *proposal) blamedBy(output string) []*search.Case {
	positions := position.FindAllStringSubmatch(output, -1)
	return p.where(func(file testfile.File, test testfile.Test, _ testfile.Case) bool {
		before, _, _ := bytes.Cut(file.After, []byte("func "+test.Name+"("))
		first := bytes.Count(before, []byte("\n")) + 1
		return slices.ContainsFunc(positions, func(at []string) bool {
			line, _ := strconv.Atoi(at[2])
			return at[1] == filepath.Base(file.Path) && first <= line && line < first+strings.Count(test.Code, "\n")
		})
	})
}

// build returns the cases that the compiler or go vet objects to. What vet says of the user's own code is no concern here.
func (s *subject) build(ctx context.Context, p *proposal) (rejected []*search.Case, err error) {
	if p.binary, err = p.builder.Plain(ctx, s.suite); fault.Code(err) == result.CodeBuildFails {
		s.debug(p, err.Error())
		if rejected = p.blamedBy(err.Error()); len(rejected) == 0 {
			rejected = p.all()
		}
		return rejected, nil
	} else if err != nil {
		return nil, err
	}
	err = p.builder.Vet(ctx, s.pkg)
	if complaints, ok := errors.AsType[*gocmd.Failure](err); ok {
		s.debug(p, complaints.Output)
		return p.blamedBy(complaints.Output), nil
	}
	return nil, err
}

// debug shows why tests were dropped, if the user asks.
func (s *subject) debug(p *proposal, output string) {
	if os.Getenv("GOMUT_DEBUG") == "" {
		return
	}
	s.Say(output)
	blamed := p.blamedBy(output)
	for _, file := range p.files {
		for _, test := range file.Tests {
			if slices.Contains(blamed, test.Cases[0].Case) {
				s.Say(test.Code)
			}
		}
	}
}

// fullName returns a subtest's name as package testing has it.
func fullName(test testfile.Test, c testfile.Case) string {
	return test.Name + "/" + strings.ReplaceAll(c.Name, " ", "_")
}

// run runs a plain test binary. If the binary does not pass, output is all that it printed.
func (s *subject) run(ctx context.Context, r trial.Request) (outcome *trial.Outcome, output string, err error) {
	r.Suite, r.Limits.Memory = s.suite, 4*memoryLimit
	err = s.workers.with(ctx, func(w *trial.Worker) error {
		if outcome, err = w.Run(ctx, r); err != nil || outcome.Passed() {
			return err
		}
		text, err := w.WholeOutput()
		output = string(text)
		return err
	})
	return outcome, output, err
}

// failedIn returns the cases that some output reports as failed.
func (p *proposal) failedIn(output string) []*search.Case {
	return p.where(func(_ testfile.File, test testfile.Test, c testfile.Case) bool {
		return strings.Contains(output, "--- FAIL: "+fullName(test, c)+" (")
	})
}

// passOften returns the cases that do not pass 20 times in a row.
func (s *subject) passOften(ctx context.Context, p *proposal) ([]*search.Case, error) {
	args := []string{"-test.run=" + gocmd.Exactly(p.testNames()), "-test.count=20"}
	outcome, output, err := s.run(ctx, trial.Request{Binary: p.binary, Args: args, Limits: trial.Limits{Clock: time.Minute}})
	if err != nil || outcome.Passed() {
		return nil, err
	}
	s.debug(p, output)
	for _, rejected := range [][]*search.Case{p.failedIn(output), p.blamedBy(output)} {
		if len(rejected) > 0 {
			return rejected, nil
		}
	}
	return p.all(), nil
}

// failOnPatches rebuilds the first mutant that each case is said to kill, and returns the cases that do not fail on it.
func (s *subject) failOnPatches(ctx context.Context, p *proposal) ([]*search.Case, error) {
	names := map[*search.Case]string{}
	cases := p.where(func(_ testfile.File, test testfile.Test, c testfile.Case) bool {
		names[c.Case] = fullName(test, c)
		return true
	})
	fails := make([]bool, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	for i, c := range cases {
		group.Go(func() (err error) {
			fails[i], err = s.failsOnPatch(ctx, p, names[c], c.Kills[0].Mutant)
			return err
		})
	}
	err := group.Wait()
	rejected := slices.DeleteFunc(slices.Clone(cases), func(c *search.Case) bool { return fails[slices.Index(cases, c)] })
	for _, c := range rejected {
		s.debug(p, fmt.Sprintf("%s passes on the patch of %s:\n%s", names[c], c.Kills[0].ID, testfile.Code(s.Catalog, c.Program)))
	}
	return rejected, err
}

// failsOnPatch reports whether the named subtest fails on a mutant's patch. It reports false if the patch does not build.
func (s *subject) failsOnPatch(ctx context.Context, p *proposal, name string, m *result.Mutant) (bool, error) {
	source, err := s.Builder.Project.Source(s.pathOf(m))
	if err != nil {
		return false, err
	}
	binary, remove, err := p.builder.Patch(ctx, s.suite, project.Patch{Package: s.pkg, File: s.pathOf(m), Text: m.Patched(source)})
	if _, isFailure := errors.AsType[*gocmd.Failure](err); isFailure {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer remove()
	args := []string{"-test.run=" + gocmd.Exactly([]string{name})}
	outcome, _, err := s.run(ctx, trial.Request{Binary: binary, Args: args, Limits: trial.Limits{Clock: time.Minute, Computing: 3 * time.Second}})
	return err == nil && !outcome.Passed(), err
}

// passInSuite runs the whole suite, and returns the cases that fail after the user's own tests. If the new tests make one of the
// user's tests fail, it returns all cases, since it cannot tell which is to blame.
func (s *subject) passInSuite(ctx context.Context, p *proposal) ([]*search.Case, error) {
	request := trial.Request{Binary: p.binary, Limits: trial.Limits{Clock: s.Builder.Project.Go.Flags.Timeout}}
	with, output, err := s.run(ctx, request)
	if err != nil || with.Passed() {
		return nil, err
	}
	s.debug(p, output)
	if rejected := p.failedIn(output); len(rejected) > 0 {
		return rejected, nil
	}
	// The user's test may be flaky, or need more than this sandbox gives. So the new tests are blamed only if it fails again with
	// them, and passes without them.
	again, _, err := s.run(ctx, request)
	if err != nil {
		return nil, err
	}
	request.Skip = p.testNames()
	without, _, err := s.run(ctx, request)
	if err != nil {
		return nil, err
	}
	isBroken := func(test string) bool {
		return slices.Contains(again.Failed, test) && !slices.Contains(without.Failed, test)
	}
	if slices.ContainsFunc(with.Failed, isBroken) || len(with.Failed) == 0 && !again.Passed() && without.Passed() {
		return p.all(), nil
	}
	return nil, nil
}
