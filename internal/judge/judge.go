// Package judge gives mutants their verdicts.
//
// The truth is what go test says of the patched program. A few chosen tests may show a kill
// sooner, but only whole suites in their written order show that a mutant survives.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// A Builder is what a Judge needs of package build.
type Builder interface {
	Patch(ctx context.Context, suite *project.Suite, patch project.Patch) (binary string, remove func(), err error)
}

// A Judge judges the mutants of one run. It is safe for concurrent use.
type Judge struct {
	Builder Builder
	Overlay gocmd.Overlay // the user's
	Quick   bool          // do not confirm survivors on whole suites
	Timeout time.Duration // the user's limits, if any
	Memory  uint64

	Ledger  Ledger
	history history
}

// A Case is a mutant and the suites that judge it.
type Case struct {
	Mutant     *result.Mutant
	Package    *project.Package
	Suites     []*probe.Suite
	InProgram  bool   // a main package holds the mutant, so a test may build and run it
	LastKiller string // from an earlier run
}

// A Ruling is a verdict and what it rests on.
type Ruling struct {
	result.Verdict
	Killer *probe.Suite // of a detected mutant
	Inputs trial.Inputs // what the mutant's own runs have read
}

// A hearing is the work on one Case.
type hearing struct {
	*Judge
	Case
	worker trial.Runner
	ruling Ruling
}

func (j *Judge) newHearing(w trial.Runner, c Case) *hearing {
	c.Suites = slices.Clone(c.Suites)
	rank := func(s *probe.Suite) int {
		switch {
		case strings.HasPrefix(c.LastKiller, s.Path+"."):
			return 0
		case s.Path == c.Mutant.Package:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(c.Suites, func(a, b *probe.Suite) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Whole.Wall, b.Whole.Wall))
	})
	return &hearing{j, c, w, Ruling{Inputs: trial.Inputs{}}}
}

// A step hears one suite. It ends the hearing by setting the ruling's status.
type step func(context.Context, *probe.Suite) error

// Rule judges a mutant by its schemata, and by its patch where those cannot settle it.
func (j *Judge) Rule(ctx context.Context, w trial.Runner, c Case) (Ruling, error) {
	h := j.newHearing(w, c)
	return h.conduct(ctx, h.tryLikely, h.tryWhole, h.tryExcused, h.tryPatchIfNeeded)
}

// Rebuild judges a mutant by its patch alone, on whole suites.
func (j *Judge) Rebuild(ctx context.Context, w trial.Runner, c Case) (Ruling, error) {
	h := j.newHearing(w, c)
	return h.conduct(ctx, h.tryPatch)
}

func (h *hearing) conduct(ctx context.Context, steps ...step) (Ruling, error) {
	var undecided result.Verdict
	for _, step := range steps {
		for _, suite := range h.Suites {
			if err := step(ctx, suite); err != nil {
				if !errors.Is(err, probe.ErrErratic) {
					return Ruling{}, err
				}
				h.leaveOpen(result.Flaky, "%s %v", suite.Path, err)
			}
			if h.ruling.Status == result.Undecided { // another suite may yet detect it
				undecided, h.ruling.Status, h.ruling.Reason = h.ruling.Verdict, "", ""
				h.ruling.Note = ""
			} else if h.ruling.Status != "" {
				return h.ruling, nil
			}
		}
	}
	if undecided.Status != "" {
		h.ruling.Verdict = undecided
	} else {
		h.acquit()
	}
	return h.ruling, nil
}

func (h *hearing) leaveOpen(reason result.Reason, format string, args ...any) {
	h.ruling.Status, h.ruling.Reason, h.ruling.Note = result.Undecided, reason, fmt.Sprintf(format, args...)
}

func (h *hearing) convict(s *probe.Suite, failure *trial.Outcome) {
	r := &h.ruling
	r.Status, r.Reason, r.Output, r.Killer = failure.Status(), failure.Failure, failure.Output, s
	r.KilledBy = s.Path + "." + cmp.Or(failure.Culprit(), "TestMain")
}

// acquit words the verdict of a mutant that nothing has detected.
func (h *hearing) acquit() {
	var marks wire.Marks
	closest := map[wire.Marks][]string{}
	for _, s := range h.Suites {
		reach := s.Reach(h.Mutant)
		if s.RunsNoTest() { // an initialiser may have run it, but no test has
			reach.Marks = 0
		}
		if marks |= reach.Marks; h.isUnseen(s) {
			marks |= wire.Reached | wire.Infected
		}
		for _, test := range reach.Closest() {
			closest[reach.Marks] = append(closest[reach.Marks], s.Path+"."+test.Name)
		}
	}
	r := &h.ruling
	switch r.Tests = closest[marks][:min(len(closest[marks]), 3)]; marks {
	case 0:
		r.Status = result.NotCovered
	case wire.Reached:
		r.Status, r.Reason = result.Survived, result.NotInfected
	default:
		r.Status, r.Reason = result.Survived, result.NotCaught
	}
}

// isUnseen reports whether a suite may run the mutant's code without leaving marks.
func (h *hearing) isUnseen(s *probe.Suite) bool {
	return s.Links[h.Mutant.Package] != nil && !s.Holds(h.Mutant) || s.RunsGo && h.InProgram || s.RunsPlain(h.Mutant)
}

// mayDetect reports whether the suite could notice the mutant's schema.
func mayDetect(s *probe.Suite, m *result.Mutant) bool {
	return s.Holds(m) && (s.Reach(m).Marks&wire.Infected != 0 || s.Doubts(m))
}

// tryLikely runs the few tests that are most likely to kill soon, where that is expected to save time.
func (h *hearing) tryLikely(ctx context.Context, s *probe.Suite) error {
	if !mayDetect(s, h.Mutant) {
		return nil
	}
	plan := h.history.plan(s, h.Mutant, strings.TrimPrefix(h.LastKiller, s.Path+"."))
	if len(plan) == 0 {
		return nil
	}
	_, err := h.schema(s, plan).conduct(ctx)
	return err
}

func (h *hearing) tryWhole(ctx context.Context, s *probe.Suite) error {
	if !mayDetect(s, h.Mutant) {
		return nil
	}
	if reach := s.Reach(h.Mutant); h.Quick && !reach.Shared && !s.Doubts(h.Mutant) {
		plan := slices.DeleteFunc(slices.Clone(reach.Infecting), func(u *probe.Unit) bool { return u.Test != u })
		slices.SortFunc(plan, func(a, b *probe.Unit) int { return a.Index - b.Index })
		if conclusive, err := h.schema(s, plan).conduct(ctx); conclusive || err != nil {
			return err
		}
	}
	_, err := h.schema(s, nil).conduct(ctx)
	return err
}
