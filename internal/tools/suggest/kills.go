package suggest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/tools/suggest/testfile"
	"github.com/gomut/gomut/internal/trial"
)

// A killProof tries whether the tests, as they are written, fail with their mutants. The search has only seen a mutant change what a
// case expects, and a table of the user's may check less than it seems to. It keeps what it has seen, which is costly to repeat.
type killProof struct {
	*subject
	mu      sync.Mutex
	holds   map[claim]bool
	patched map[search.Key]bool // the cases that have failed on a patch
}

// A claim is that a test kills a mutant. It is about the test's code as a whole, since one row may kill what another is said to.
type claim struct{ test, code, mutant string }

// claimsOf returns the mutants that a case has not met yet, and the IDs of those that it has let pass.
func (k *killProof) claimsOf(p *proposal, c *search.Case) (untried []search.Target, missed []string) {
	test, _ := p.placeOf(c)
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, kill := range c.Kills {
		if holds, isTried := k.holds[claim{test.Name, test.Code, kill.ID}]; !isTried {
			untried = append(untried, kill)
		} else if !holds {
			missed = append(missed, kill.ID)
		}
	}
	return untried, missed
}

// onSchemata runs each case with each of its mutants, and returns the cases that let some pass.
func (k *killProof) onSchemata(ctx context.Context, p *proposal) ([]*search.Case, error) {
	cases := slices.DeleteFunc(p.all(), func(c *search.Case) bool {
		untried, missed := k.claimsOf(p, c)
		return len(untried)+len(missed) == 0
	})
	if len(cases) == 0 {
		return nil, nil
	}
	binary, err := k.buildSchemata(ctx, p.builder)
	if fault.Code(err) == result.CodeBuildFails {
		// The user's tests build only without schemata. A new test makes the checks that the search has tried, and so may stay.
		return slices.DeleteFunc(cases, func(c *search.Case) bool { return c.Row == nil }), nil
	} else if err != nil {
		return nil, err
	}
	return k.rejectWhere(ctx, cases, func(ctx context.Context, c *search.Case) (bool, error) { return k.missesSome(ctx, p, binary, c) })
}

// missesSome reports whether a case lets any of its mutants pass in a binary with schemata, or cannot be tried there.
func (k *killProof) missesSome(ctx context.Context, p *proposal, binary string, c *search.Case) (bool, error) {
	test, placed := p.placeOf(c)
	request := requestFor(binary, fullName(test, placed))
	request.Harness = true
	// A test that fails here without any mutant, or comes near the limit of time, would seem to kill them all.
	control := request
	control.Limits.Computing /= 3
	if outcome, output, err := k.run(ctx, control); err != nil || !outcome.Passed() {
		k.debug(p, output)
		return true, err
	}
	untried, _ := k.claimsOf(p, c)
	isHidden := map[string]bool{} // by variable, since one run of the whole suite speaks for all the mutants of its initialiser
	for _, kill := range untried {
		request.Mutant = kill.ID
		outcome, _, err := k.run(ctx, request)
		if _, isKnown := isHidden[kill.Function]; err == nil && !outcome.Passed() && !isKnown && k.mayBeOverwritten(kill) {
			isHidden[kill.Function], err = k.passesWholeSuite(ctx, binary, kill.ID)
		}
		if err != nil {
			return false, err
		}
		k.mu.Lock()
		k.holds[claim{test.Name, test.Code, kill.ID}] = !outcome.Passed() && !isHidden[kill.Function]
		k.mu.Unlock()
	}
	_, missed := k.claimsOf(p, c)
	if missed != nil {
		k.debug(p, fmt.Sprintf("%s passes with %s:\n%s", fullName(test, placed), missed, testfile.Code(k.Catalog, c.Program)))
	}
	return missed != nil, nil
}

// mayBeOverwritten reports whether a mutant changes the initial value of a variable that the user's tests name. One of them may
// assign to it, and so hide the mutant from a new test that fails with it when it runs by itself.
func (s *subject) mayBeOverwritten(kill search.Target) bool {
	if !kill.AtStart {
		return false
	}
	name := regexp.MustCompile(`\b` + regexp.QuoteMeta(kill.Function) + `\b`)
	return slices.ContainsFunc(slices.Collect(maps.Values(s.tests)), name.Match)
}

// passesWholeSuite reports whether a mutant passes all the tests of a binary with schemata.
func (s *subject) passesWholeSuite(ctx context.Context, binary, mutant string) (bool, error) {
	limits := trial.Limits{Clock: time.Minute} // The mutant may make the new test hang.
	outcome, _, err := s.run(ctx, trial.Request{Binary: binary, Harness: true, Mutant: mutant, FailFast: true, Limits: limits})
	return err == nil && outcome.Passed(), err
}

// onPatches rebuilds the first mutant of each case, and returns the cases that do not fail on it.
func (k *killProof) onPatches(ctx context.Context, p *proposal) ([]*search.Case, error) {
	cases := slices.DeleteFunc(p.all(), func(c *search.Case) bool { return k.patched[c.Key()] })
	rejected, err := k.rejectWhere(ctx, cases, func(ctx context.Context, c *search.Case) (bool, error) {
		fails, err := k.failsOnPatch(ctx, p, fullName(p.placeOf(c)), c.Kills[0].Mutant)
		return !fails, err
	})
	for _, c := range cases {
		if k.patched[c.Key()] = !slices.Contains(rejected, c); !k.patched[c.Key()] {
			k.debug(p, fmt.Sprintf("%s passes on the patch of %s:\n%s", fullName(p.placeOf(c)), c.Kills[0].ID, testfile.Code(k.Catalog, c.Program)))
		}
	}
	return rejected, err
}

// failsOnPatch reports whether the named test or subtest fails on a mutant's patch. It reports false if the patch does not build.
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
	outcome, _, err := s.run(ctx, requestFor(binary, name))
	return err == nil && !outcome.Passed(), err
}
