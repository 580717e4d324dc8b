package search

import (
	"context"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/wire"
)

// A mark is what a program has done at one site.
type mark struct {
	cell  uint32
	marks wire.Marks
}

// round makes programs for the open hunts, runs them unmutated, and then tries the mutants on those that infect them. It reports
// whether it has found a new mark or a new case.
func (s *searcher) round(ctx context.Context, round int, isLast bool, open []*hunt, deadline time.Time) (news bool, err error) {
	const batches = 4
	specimens, aims, runs := make([][]*specimen, batches), make([][]*hunt, batches), make([]Run, batches)
	group, groupCtx := errgroup.WithContext(ctx)
	for i := range specimens {
		specimens[i], aims[i] = s.newSpecimens(open)
		group.Go(func() (err error) {
			runs[i], err = s.Runner.Run(groupCtx, "", executor.Batch{Jobs: jobsFor(specimens[i]), Marks: true, Limit: time.Until(deadline)/8 + time.Millisecond})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return false, err
	}
	marksBefore := len(s.holders)
	for i, run := range runs {
		for j, outcome := range run.Outcomes {
			s.absorb(specimens[i][j], outcome, aims[i][j], open)
		}
	}
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(min(s.Budget/8, 5*time.Second)))
	defer cancel()
	found, err := s.confront(ctx, round, dueIn(round, isLast, open))
	s.Progress(len(slices.DeleteFunc(slices.Clone(s.hunts), func(h *hunt) bool { return h.found == nil })))
	return found > 0 || len(s.holders) > marksBefore, unlessOverdue(ctx, err)
}

// newSpecimens returns one batch of programs, and the hunt that each was made for. A process costs as much as many programs, so it
// makes up for those that are not worth running.
func (s *searcher) newSpecimens(open []*hunt) (specimens []*specimen, aims []*hunt) {
	const size, mostTries = 400, 1600
	for try := 0; try < mostTries && len(specimens) < size; try++ {
		// The hunts are sorted by importance, so the lesser of two random indexes favours the important ones.
		h := open[min(s.IntN(len(open)), s.IntN(len(open)+len(open)/2))]
		// A mutant that few programs infect has more to gain from one that is made for it.
		if other := pick(s.generator, open); other.infections < h.infections && len(other.entries) > 0 {
			h = other
		}
		if made := s.aimAt(h); made != nil {
			specimens, aims = append(specimens, made), append(aims, h)
		}
	}
	return specimens, aims
}

// absorb takes in what a program did without any mutant. Aim is the hunt that the program was made for, but every hunt whose site
// it reaches profits from it.
func (s *searcher) absorb(found *specimen, outcome executor.Outcome, aim *hunt, open []*hunt) {
	program := found.program
	s.noteBug(program, outcome)
	s.setbacks.note(program, outcome.Status)
	// An escape ends the process before it reports any mark. So the hunt is blamed only if the last call alone is the suspect,
	// has never returned, and leads to the mutant.
	if outcome.Status == executor.Escapes && s.setbacks.isSoleSuspect(program) && slices.Contains(aim.entries, s.Funcs[program.Func]) {
		aim.obstacle = Escapes
	}
	found.digests, found.comparisons = outcome.Digests, outcome.Comparisons
	// A slow program is paid for again with each mutant that meets it. So it is passed over the more often, the slower it is.
	isNew, isHolder, isTooSlow := false, false, s.Float64()*float64(outcome.Elapsed) > float64(time.Millisecond)
	isRare := s.routes.note(found, outcome)
	for cell, marks := range wire.MarkedCells(outcome.Marks) {
		mark, h, infects := mark{cell, marks}, s.byCell[cell], marks&wire.Infected != 0
		if h != nil {
			h.obstacle = max(h.obstacle, obstacleOf(outcome.Status, infects))
		}
		if outcome.Status != executor.Returned {
			continue
		}
		if holder := s.holders[mark]; holder == nil || found.oddness < holder.oddness {
			s.holders[mark], isNew, isHolder = found, isNew || holder == nil, true
		}
		if h != nil && infects {
			h.infections++
			h.keepIfSimple(found)
		}
		switch {
		case h == nil || h.isOver() || isTooSlow && len(h.infecting) == keptSpecimens:
		case infects:
			h.infecting.offerAsParent(s.generator, found, isRare(cell))
			h.offer(s.generator, found, isRare(cell) || h == aim)
		default:
			h.reaching.offerAsParent(s.generator, found, isRare(cell))
		}
	}
	for _, c := range outcome.Comparisons {
		if h := s.byCell[c.Cell]; h != nil && outcome.Status == executor.Returned && (h.closest == nil || distanceOf(c) < distanceOf(h.closestAt)) {
			h.closest, h.closestAt = found, c
		}
	}
	if isHolder && found.isSensible {
		s.noteUseful(program)
	}
	if isNew {
		s.corpus = append(s.corpus, found)
	}
	// A mutant that infects an initialiser leaves no mark when a program reads the result. So it is tried on the programs that
	// were made for it or its function, and on any that leave a new mark.
	for _, h := range open {
		if h.AtStart && outcome.Status == executor.Returned && (isNew || h == aim || aim.AtStart && aim.Function == h.Function) {
			h.offer(s.generator, found, true)
		}
	}
}

// infects reports whether a program has infected the site with the given cell.
func infects(outcome executor.Outcome, cell uint32) bool {
	for marked, marks := range wire.MarkedCells(outcome.Marks) {
		if marked == cell && marks&wire.Infected != 0 {
			return true
		}
	}
	return false
}

// distanceOf returns how far apart the operands of a comparison are.
func distanceOf(c executor.Comparison) float64 { return math.Abs(c.Left - c.Right) }

// obstacleOf returns what keeps a program that reached a site from being a test, given how it ended.
func obstacleOf(status executor.Status, infects bool) Obstacle {
	switch {
	case !infects:
		return NotInfected
	case status == executor.Panicked:
		return Panics
	case status == executor.Waits:
		return Waits
	}
	return NoDifference
}
