package search

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file tries the mutants on the programs that a round has found.

// dueIn returns the open hunts whose mutants are to be tried in a round, those that have waited longest first. In the last round of
// a phase all are, or the programs that they have gathered would be lost. In any other there are only so many that trying them
// costs about as much as making the round's programs, since with hundreds of mutants it would leave no time for that.
func dueIn(round int, isLast bool, open []*hunt) []*hunt {
	const most = 40
	due := slices.DeleteFunc(slices.Clone(open), func(h *hunt) bool { return round < h.nextRound && !isLast || len(h.promising)+len(h.common) == 0 })
	slices.SortStableFunc(due, func(a, b *hunt) int { return a.nextRound - b.nextRound })
	if isLast {
		return due
	}
	return due[:min(len(due), most)]
}

// confront runs some mutants on their pending programs. It returns how many have got a case, or a better one.
func (s *searcher) confront(ctx context.Context, round int, due []*hunt) (int, error) {
	if err := s.settle(ctx, due); err != nil {
		return 0, err
	}
	var found atomic.Int32
	group, ctx := errgroup.WithContext(ctx)
	// Confirming a case takes several processes in a row. Without this limit all mutants would compete for the workers, and none
	// might be finished when time runs out.
	group.SetLimit(s.Workers)
	for _, h := range due {
		group.Go(func() error {
			c, err := s.firstCase(ctx, h)
			if c != nil {
				h.found = c
				found.Add(1)
			}
			h.noteMiss(round)
			return err
		})
	}
	err := group.Wait()
	return int(found.Load()), err
}

// settle runs the pending programs of some hunts a second time, elsewhere, and forgets the digests that do not recur. A result that
// varies with time or chance would otherwise seem to differ with every mutant.
func (s *searcher) settle(ctx context.Context, hunts []*hunt) error {
	var unsettled []*specimen
	for _, h := range hunts {
		for _, pending := range h.pending() {
			if !pending.isSettled {
				pending.isSettled, unsettled = true, append(unsettled, pending)
			}
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for specimens := range slices.Chunk(unsettled, len(unsettled)/s.Workers+1) {
		group.Go(func() error {
			jobs := jobsFor(specimens)
			for i := range jobs {
				jobs[i].Elsewhere = true
			}
			run, err := s.Runner.Run(ctx, "", executor.Batch{Jobs: jobs})
			for i, outcome := range run.Outcomes {
				steady := executor.Common(specimens[i].digests, outcome.Digests)
				specimens[i].varies, specimens[i].digests = outcome.Status == executor.Returned && len(steady) < len(specimens[i].digests), steady
			}
			return err
		})
	}
	err := group.Wait()
	for _, settled := range unsettled {
		s.noteUnsteady(settled)
	}
	return err
}

// noteUnsteady takes note of a function whose results vary although the package has made none of its arguments.
func (s *searcher) noteUnsteady(settled *specimen) {
	calls := functionsOf(settled.program)
	if settled.varies && !slices.ContainsFunc(calls[1:], func(f int) bool { return s.Funcs[f].Declaration != nil }) {
		s.isUnsteady[calls[0]] = true
	}
}

func jobsFor(specimens []*specimen) []executor.Job {
	jobs := make([]executor.Job, len(specimens))
	for i, found := range specimens {
		jobs[i] = executor.Job{Program: found.program, Expect: found.digests}
	}
	return jobs
}

// differing runs some programs with a mutant, and returns cases for the first few that seem to kill it; [searcher.caseOf] is the
// thorough test. It leaves out the cases that lie beyond the bounds. Untried has the programs that come after those few.
func (s *searcher) differing(ctx context.Context, h *hunt, specimens []*specimen, bounds bounds) (differing []*Case, untried []*specimen, err error) {
	const mostSuspects = 12
	mutated, err := s.runInDetail(ctx, h.ID, executor.Batch{Jobs: jobsFor(specimens), Enough: mostSuspects})
	if err != nil {
		return nil, nil, err
	}
	var suspects []value
	var outcomes []executor.Outcome
	for i, outcome := range mutated.Outcomes {
		if !outcome.IsAsExpected {
			suspects, outcomes = append(suspects, specimens[i].program), append(outcomes, outcome)
		}
	}
	cases, _, err := s.observe(ctx, suspects, 1, 2)
	for i, c := range cases {
		if c != nil && s.chooseChecks(c, h, c.differenceFrom(outcomes[i:i+1])) && bounds.admit(c) {
			differing = append(differing, c)
		}
	}
	return differing, specimens[len(mutated.Outcomes):], err
}

// firstCase finds the pending programs of a hunt that seem to differ, and tries to confirm the two with the fewest doubts. It
// returns nil if there is no case within the hunt's bounds.
func (s *searcher) firstCase(ctx context.Context, h *hunt) (*Case, error) {
	const tries = 2
	pending := h.pending()
	slices.SortStableFunc(pending, func(a, b *specimen) int { return cmp.Or(a.doubts-b.doubts, a.oddness-b.oddness) })
	differing, _, err := s.differing(ctx, h, pending, h.bounds())
	slices.SortStableFunc(differing, func(a, b *Case) int { return a.doubts - b.doubts })
	for _, candidate := range differing[:min(len(differing), tries)] {
		if c, err := s.caseOf(ctx, h, candidate.Program); c != nil && h.bounds().admit(c) || err != nil {
			return c, err
		}
	}
	return nil, err
}
