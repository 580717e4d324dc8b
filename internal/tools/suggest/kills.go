package suggest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/tools/suggest/search"
	"github.com/gomut/gomut/internal/tools/suggest/testfile"
)

// A killProof tries whether the tests, as they are written, fail with their mutants. The search has only seen a mutant change what a
// case expects, and a table of the user's may check less than it seems to.
type killProof struct {
	*subject
	mu sync.Mutex
	// holds has the claims that have been tried, which is too costly to repeat.
	holds map[claim]bool
}

// A claim is that a case kills a mutant, as a schema or as a patch.
type claim struct {
	search.Key
	mutant  string
	isPatch bool
}

// untried returns the mutants of a case that it has not yet met in one of the two ways.
func (k *killProof) untried(c *search.Case, kills []search.Target, isPatch bool) []search.Target {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(kills), func(kill search.Target) bool {
		_, isTried := k.holds[claim{c.Key(), kill.ID, isPatch}]
		return isTried
	})
}

func (k *killProof) note(p *proposal, c *search.Case, of claim, holds bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.holds[of] = holds; !holds {
		k.debug(p, fmt.Sprintf("%s passes with %s:\n%s", p.nameOf(c), of.mutant, testfile.Code(k.Catalog, c.Program)))
	}
}

// missedBy returns the IDs of the mutants that a case is said to kill, and has let pass as schemata.
func (k *killProof) missedBy(c *search.Case) (ids []string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, kill := range c.Kills {
		if holds, isTried := k.holds[claim{c.Key(), kill.ID, false}]; isTried && !holds {
			ids = append(ids, kill.ID)
		}
	}
	return ids
}

// onSchemata runs each case with each of its mutants, and returns the cases that let some pass.
func (k *killProof) onSchemata(ctx context.Context, p *proposal) ([]*search.Case, error) {
	cases := slices.DeleteFunc(p.all(), func(c *search.Case) bool { return len(k.untried(c, c.Kills, false)) == 0 })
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
	return k.rejectWhere(ctx, cases, func(ctx context.Context, c *search.Case) (bool, error) {
		request := requestFor(binary, p.nameOf(c))
		request.Harness = true
		// A test that fails in this binary without any mutant would seem to kill them all.
		if outcome, output, err := k.run(ctx, request); err != nil || !outcome.Passed() {
			k.debug(p, output)
			return true, err
		}
		for _, kill := range k.untried(c, c.Kills, false) {
			request.Mutant = kill.ID
			outcome, _, err := k.run(ctx, request)
			if err != nil {
				return false, err
			}
			k.note(p, c, claim{c.Key(), kill.ID, false}, !outcome.Passed())
		}
		return len(k.missedBy(c)) > 0, nil
	})
}

// onPatches rebuilds the first mutant of each case, and returns the cases that do not fail on it.
func (k *killProof) onPatches(ctx context.Context, p *proposal) ([]*search.Case, error) {
	cases := slices.DeleteFunc(p.all(), func(c *search.Case) bool { return len(k.untried(c, c.Kills, true)) < len(c.Kills) })
	return k.rejectWhere(ctx, cases, func(ctx context.Context, c *search.Case) (bool, error) {
		fails, err := k.failsOnPatch(ctx, p, p.nameOf(c), c.Kills[0].Mutant)
		if err == nil {
			k.note(p, c, claim{c.Key(), c.Kills[0].ID, true}, fails)
		}
		return !fails, err
	})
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
	outcome, _, err := s.run(ctx, requestFor(binary, name))
	return err == nil && !outcome.Passed(), err
}
