package search

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// conclude shrinks what the hunts have found, and chooses among the cases.
func (s *searcher) conclude(ctx context.Context, deadline time.Time) (*Result, error) {
	s.unexported = true
	s.plainest = s.findPlainest(s.hunts)
	cases, err := s.shrinkAll(ctx, deadline)
	if err == nil {
		err = s.findKills(ctx, cases)
	}
	if err != nil {
		return nil, err
	}
	rows, err := s.asRows(ctx, cases)
	if err != nil {
		return nil, err
	}
	cases = append(rows, cases...)
	found := &Result{Cases: s.choose(cases), candidates: cases, choose: s.choose, refusedIn: map[string]int{}, Left: map[string]Obstacle{}}
	for _, h := range s.hunts {
		found.Left[h.ID] = h.finalObstacle() // The loop below removes the mutants that are killed.
	}
	for _, c := range found.Cases {
		for _, kill := range c.Kills {
			delete(found.Left, kill.ID)
		}
	}
	found.Bugs, err = s.confirmBugs(ctx, deadline)
	return found, err
}

// shrinkAll shrinks the case of each hunt that has one, and returns those that are fit to be shown. It takes the mutants of one
// function one after another, and skips a mutant that an earlier case already kills, unless that has doubts or shows
// too little of its subject.
func (s *searcher) shrinkAll(ctx context.Context, deadline time.Time) ([]*Case, error) {
	var functions [][]*hunt
	indexOf := map[*catalog.Declaration]int{}
	for _, h := range s.hunts {
		if _, known := indexOf[h.Declaration]; !known || h.Declaration == nil {
			indexOf[h.Declaration], functions = len(functions), append(functions, nil)
		}
		if h.found != nil {
			functions[indexOf[h.Declaration]] = append(functions[indexOf[h.Declaration]], h)
		}
	}
	cases := make([][]*Case, len(functions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers) // The functions start in order, so if time runs out, the most important are done.
	for i, hunts := range functions {
		group.Go(func() error {
			slices.SortStableFunc(hunts, func(a, b *hunt) int { return a.found.doubts - b.found.doubts })
			for _, h := range hunts {
				killers, err := s.killers(ctx, h.Target, slices.DeleteFunc(slices.Clone(cases[i]), func(c *Case) bool { return c.doubts > 0 || c.isRelayed || c.yieldsOnce }))
				if err != nil {
					return err
				}
				if len(killers) > 0 {
					continue
				}
				c, err := s.shrink(ctx, h, deadline)
				if err == nil {
					c, err = s.fillBlanks(ctx, h, c)
				}
				if err != nil {
					return err
				}
				parts, err := s.evaluateParts(ctx, c.Program)
				if err != nil {
					return err
				}
				hasTwoFaults, err := s.hasTwoFaults(ctx, h, c)
				if err == nil {
					c.Typos, err = s.typosIn(ctx, c)
				}
				if err != nil {
					return err
				}
				if !hasTwoFaults && SubjectOf(s.Options.Catalog, c.Program) != nil && s.isPresentable(c.Program) && s.arePortable(c.Program, parts) &&
					!s.passesNilResult(c.Program, parts) && !s.passesGarbledResult(c.Program, parts) {
					s.complete(h, c, parts)
					cases[i] = append(cases[i], c)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(cases...), err
}

// complete adds the checks of a shrunk case's side effects, and counts its doubts again, since those checks may
// remove some.
func (s *searcher) complete(h *hunt, c *Case, parts map[string][]executor.Observation) {
	if !c.OnlyReturns() {
		c.isUnusual = s.acceptsUnusualText(c)
		s.addEffects(c, parts)
		// To show that a call changes nothing is the very test of a guard in its own function, if that check is what kills.
		isOfGuard := h.Declaration == s.subjectOf(c) && c.awkwardness > 0
		if c.doubts = s.doubtsOf(c); s.onlyHandsOn(c, parts) || !isOfGuard && s.checksOnlyItsSetUp(c, parts) {
			c.doubts += 2 * serious
		}
	}
}

// shrink simplifies a hunt's case step by step, for as long as it still kills the mutant and there is time.
func (s *searcher) shrink(ctx context.Context, h *hunt, deadline time.Time) (*Case, error) {
	// Nobody would merge an input as it was found, so each case gets a moment even when the budget is spent.
	const leastTime = 2500 * time.Millisecond
	inTime, cancel := context.WithTimeout(ctx, max(time.Until(deadline), leastTime))
	defer cancel()
	steps := []*Case{h.found}
	// Small steps cannot turn one kind of call into another. So the start is the best of the simplest programs that have turned up.
	limit := s.oddness(h.found.Program)
	simpler := slices.DeleteFunc(slices.Clone(h.simplest), func(other *specimen) bool {
		return other.oddness >= limit || IsExported(s.Options.Catalog, h.found.Program) && !IsExported(s.Options.Catalog, other.program)
	})
	start, err := s.bestOf(ctx, h, h.found, simpler)
	if err != nil {
		return nil, err
	} else if start != nil {
		steps = append(steps, start)
	}
	for {
		next, err := s.shrinkOnce(inTime, h, steps[len(steps)-1])
		if err = unlessOverdue(inTime, err); err != nil {
			return nil, err
		}
		if next == nil {
			break
		}
		steps = append(steps, next)
	}
	// Each step was run only a few times, and may have shown the difference by chance. So the last three are tried thoroughly,
	// the simplest first, and the unshrunk case is the fallback.
	for _, step := range slices.Backward(steps[max(1, len(steps)-3):]) {
		if c, err := s.caseOf(ctx, h, step.Program); c != nil || err != nil {
			return c, err
		}
	}
	return h.found, nil
}

// evaluateParts runs each computed argument of a program by itself, and returns its observations by the [keyOf] the argument.
func (s *searcher) evaluateParts(ctx context.Context, program value) (map[string][]executor.Observation, error) {
	var batch executor.Batch
	for _, part := range slotsOf(s.Options.Catalog, &program, slot{}) {
		isComputed := part.Kind == executor.Call && s.Funcs[part.Func].Form != catalog.Named || part.Kind == executor.Prepared || part.Kind == executor.Pointer ||
			part.Kind == executor.List && isConstructedArray(s.Types[part.Type])
		if isComputed {
			batch.Jobs = append(batch.Jobs, executor.Job{Program: *part.value, Detail: true})
		}
	}
	run, err := s.Runner.Run(ctx, "", batch)
	known := map[string][]executor.Observation{}
	for i, outcome := range run.Outcomes {
		known[keyOf(batch.Jobs[i].Program)] = outcome.Observations
	}
	return known, err
}

// shrinkOnce returns a less odd case that is one change away from the given case, or nil; see [searcher.bestOf].
func (s *searcher) shrinkOnce(ctx context.Context, h *hunt, from *Case) (*Case, error) {
	known, err := s.evaluateParts(ctx, from.Program)
	if err != nil {
		return nil, err
	}
	programs := append(s.shortCuts(from.Program, h), s.simpler(from.Program, known)...)
	original, err := s.Runner.Run(ctx, "", executor.Batch{Jobs: jobsOf(programs), Marks: true})
	if err != nil {
		return nil, err
	}
	var specimens []*specimen
	for i, outcome := range original.Outcomes {
		// A program whose own calls no longer infect the mutant would show it only through a getter, and be about another function.
		if outcome.Status == executor.Returned && (h.AtStart || infects(outcome, h.Cell)) {
			specimens = append(specimens, &specimen{program: programs[i], digests: outcome.Digests})
		}
	}
	return s.bestOf(ctx, h, from, specimens)
}

// bestOf returns the case that should take the place of another, among some programs in order of oddness. It must still kill the
// mutant, have a check that is at most slightly more awkward, and raise no more doubts. The fewest doubts decide, and then the
// order. It returns nil if there is none.
func (s *searcher) bestOf(ctx context.Context, h *hunt, from *Case, specimens []*specimen) (*Case, error) {
	// The least odd programs may all differ in a way that no test could use, and must not hide the next ones.
	const mostTries = 4
	for try := 0; try < mostTries && len(specimens) > 0; try++ {
		differing, untried, err := s.differing(ctx, h, specimens, bounds{h.found.awkwardness + 4, from.doubts, from.isMakeshift()})
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(differing, func(a, b *Case) int { return a.doubts - b.doubts })
		for _, c := range differing {
			if holds, err := s.holdsUp(ctx, h, from, c); err != nil {
				return nil, err
			} else if holds {
				return c, nil
			}
		}
		specimens = untried
	}
	return nil, nil
}

// holdsUp reports whether a step of shrinking can be trusted. One that brings in another function is tried thoroughly: if that
// function's results are random, the step may have shown a difference by chance, and all later steps would be lost with it.
func (s *searcher) holdsUp(ctx context.Context, h *hunt, from, to *Case) (bool, error) {
	known := functionsOf(from.Program)
	if !slices.ContainsFunc(functionsOf(to.Program), func(f int) bool { return s.Funcs[f].Declaration != nil && !slices.Contains(known, f) }) {
		return true, nil
	}
	confirmed, err := s.caseOf(ctx, h, to.Program)
	return confirmed != nil, err
}

// killers returns the cases that fail with a mutant.
func (s *searcher) killers(ctx context.Context, target Target, cases []*Case) (killers []*Case, err error) {
	differences, err := s.differences(ctx, target, cases, 1)
	for i, c := range cases {
		if c.fails(differences[i]) {
			killers = append(killers, c)
		}
	}
	return killers, err
}
