package suggest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/tools/suggest/testfile"
	"github.com/gomut/gomut/internal/trial"
)

// prove returns test files that hold the cases which pass five steps: they build, they pass repeatedly, they fail with each of
// their mutants, they fail on one mutant's patch too, and they pass after the user's own tests. Each step returns the cases that
// it rejects. Others may take their place, which changes the files, so the steps then begin again.
func (s *subject) prove(ctx context.Context, found *search.Result) ([]testfile.File, error) {
	if len(found.Cases) > 0 {
		s.Say(fmt.Sprintf("%s: proving %s", s.pkg.Path, humanize.Count(len(found.Cases), "case")))
	}
	kills := &killProof{subject: s, holds: map[claim]bool{}, patched: map[search.Key]bool{}}
	steps := []func(context.Context, *proposal) ([]*search.Case, error){s.build, s.passOften, kills.onSchemata, kills.onPatches, s.passInSuite}
	for ; len(found.Cases) > 0; found.ChooseAgain() {
		p, err := s.propose(found.Cases)
		var rejected []*search.Case
		for _, try := range steps {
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
		for _, c := range rejected {
			_, missed := kills.claimsOf(p, c)
			found.Reject(c, missed)
		}
	}
	return nil, nil
}

// build returns the cases that the compiler or go vet objects to. What vet says of the user's own code is no concern here.
func (s *subject) build(ctx context.Context, p *proposal) (rejected []*search.Case, err error) {
	if p.binary, err = p.builder.Plain(ctx, s.suite); fault.Code(err) == result.CodeBuildFails {
		s.debug(p, err.Error())
		if rejected = p.blamedBy(err.Error()); len(rejected) == 0 {
			rejected = p.suspects()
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

// run runs a test binary. If the binary does not pass, output is all that it printed.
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

// passOften returns the cases that do not pass 20 times in a row.
func (s *subject) passOften(ctx context.Context, p *proposal) ([]*search.Case, error) {
	args := []string{"-test.run=" + gocmd.Exactly(p.testNames()), "-test.count=20"}
	outcome, output, err := s.run(ctx, trial.Request{Binary: p.binary, Args: args, Limits: trial.Limits{Clock: time.Minute}})
	if err != nil || outcome.Passed() {
		return nil, err
	}
	s.debug(p, output)
	failed := p.failedIn(output)
	// A table's test does not say which row has failed, so each is tried by itself.
	rejected, err := s.rejectWhere(ctx, failed, func(ctx context.Context, c *search.Case) (bool, error) {
		if c.Row == nil {
			return true, nil
		}
		return s.failsAlone(ctx, c)
	})
	for _, cases := range [][]*search.Case{rejected, failed, p.blamedBy(output)} {
		if len(cases) > 0 {
			return cases, err
		}
	}
	return p.suspects(), err
}

// failsAlone reports whether a test fails with only one new row.
func (s *subject) failsAlone(ctx context.Context, c *search.Case) (bool, error) {
	p, err := s.propose([]*search.Case{c})
	if err == nil {
		p.binary, err = p.builder.Plain(ctx, s.suite)
	}
	if err != nil {
		return false, err
	}
	outcome, _, err := s.run(ctx, requestFor(p.binary, c.Row.Test))
	return err == nil && !outcome.Passed(), err
}

// rejectWhere tries several cases at a time, and returns those that are to be rejected.
func (s *subject) rejectWhere(ctx context.Context, cases []*search.Case, isRejected func(context.Context, *search.Case) (bool, error)) ([]*search.Case, error) {
	rejected := make([]*search.Case, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	for i, c := range cases {
		group.Go(func() error {
			is, err := isRejected(ctx, c)
			if is {
				rejected[i] = c
			}
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(rejected, func(c *search.Case) bool { return c == nil }), err
}

// requestFor returns the request to run one test or subtest, with limits that a mutant may exceed.
func requestFor(binary, name string) trial.Request {
	args := []string{"-test.run=" + gocmd.Exactly([]string{name})}
	return trial.Request{Binary: binary, Args: args, Limits: trial.Limits{Clock: time.Minute, Computing: 3 * time.Second}}
}

// passInSuite runs the whole suite, and returns the cases that fail after the user's own tests. If the new tests make one of the
// user's tests fail, it returns all suspects, since it cannot tell which is to blame.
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
		return p.suspects(), nil
	}
	return nil, nil
}
