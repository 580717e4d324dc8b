package search

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A Case is a program that passes, with what a test checks of it.
type Case struct {
	Program executor.Value
	// Observations are the facts that were the same in every unmutated run, and should hold on any machine. Checks are the
	// observations that the test must assert.
	Observations, Checks []executor.Observation
	// Kills lists the mutants that the case kills. The mutant that it was made for is first, unless that is assigned to another
	// case.
	Kills []Target
	// Typos has the long texts of the program that differ from an example in one byte, each with the offset of that byte.
	Typos map[string]int

	madeFor     string // a mutant's ID
	awkwardness int    // of the check that was added to kill that mutant, or zero if none was needed
	doubts      int    // see doubts.go
	extras      []extra
	// mutantRefusesToo says that the call fails both with and without the mutant that the case was made for.
	mutantRefusesToo bool
	// isRoundabout says that this mutant spoils a plain value on its way into the last call. A test should check that value itself.
	isRoundabout bool
}

// OnlyReturns reports whether all that a case asks is that its call neither panics nor hangs.
func (c *Case) OnlyReturns() bool { return len(c.Checks) == 0 }

// A difference is how a mutant changes what a program does.
type difference struct {
	// in has the observations of the original that do not hold with the mutant. It is empty if the mutant keeps the program from
	// returning.
	in []executor.Observation
}

// fails reports whether a case's checks notice a difference.
func (c *Case) fails(d *difference) bool {
	return d != nil && (len(d.in) == 0 || slices.ContainsFunc(d.in, func(o executor.Observation) bool { return has(c.Checks, o) }))
}

// confront runs each open mutant that is due in this round on its pending programs. It returns how many mutants have got a case, or
// a better one.
func (s *searcher) confront(ctx context.Context, round int, open []*hunt) (int, error) {
	due := slices.DeleteFunc(slices.Clone(open), func(h *hunt) bool { return len(h.pending) == 0 || round < h.nextRound })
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
			slices.SortStableFunc(h.pending, func(a, b *specimen) int { return cmp.Or(a.doubts-b.doubts, a.oddness-b.oddness) })
			c, err := s.firstCase(ctx, h)
			if c != nil {
				h.found = c
				found.Add(1)
			}
			// Most mutants that survive the first rounds survive all, so each miss makes a mutant wait one round longer.
			h.pending, h.misses, h.nextRound = nil, h.misses+1, round+1+h.misses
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
		for _, pending := range h.pending {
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
				specimens[i].varies, specimens[i].digests = len(steady) < len(specimens[i].digests), steady
			}
			return err
		})
	}
	return group.Wait()
}

func jobsFor(specimens []*specimen) []executor.Job {
	jobs := make([]executor.Job, len(specimens))
	for i, found := range specimens {
		jobs[i] = executor.Job{Program: found.program, Expect: found.digests}
	}
	return jobs
}

// differing runs some programs with a mutant, and returns cases for the first few that seem to kill it; [searcher.caseOf] is the
// thorough test. It leaves out the cases that lie beyond the bounds.
func (s *searcher) differing(ctx context.Context, h *hunt, specimens []*specimen, bounds bounds) (differing []*Case, err error) {
	const mostSuspects = 12
	mutated, err := s.runInDetail(ctx, h.ID, executor.Batch{Jobs: jobsFor(specimens), Enough: mostSuspects})
	if err != nil {
		return nil, err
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
	return differing, err
}

// firstCase finds the pending programs of a hunt that seem to differ, and tries to confirm the two with the fewest doubts. It
// returns nil if there is no case within the hunt's bounds.
func (s *searcher) firstCase(ctx context.Context, h *hunt) (*Case, error) {
	const tries = 2
	if !slices.ContainsFunc(h.pending, func(pending *specimen) bool { return !pending.varies }) {
		h.obstacle = max(h.obstacle, Unsteady)
	}
	differing, err := s.differing(ctx, h, h.pending, h.bounds())
	slices.SortStableFunc(differing, func(a, b *Case) int { return a.doubts - b.doubts })
	for _, candidate := range differing[:min(len(differing), tries)] {
		if c, err := s.caseOf(ctx, h, candidate.Program); c != nil && h.bounds().admit(c) || err != nil {
			return c, err
		}
	}
	return nil, err
}

// bounds say how poor a case may be.
type bounds struct {
	awkwardness, doubts int
	mayOnlyReturn       bool
}

func (b bounds) admit(c *Case) bool {
	return c.awkwardness <= b.awkwardness && c.doubts <= b.doubts && (b.mayOnlyReturn || !c.OnlyReturns())
}

// caseOf runs a program often enough to trust it. It returns nil, and notes why, unless the mutant differs every time.
func (s *searcher) caseOf(ctx context.Context, h *hunt, program value) (*Case, error) {
	const processes, runsEach, mutatedRuns = 4, 25, 10
	cases, strays, err := s.observe(ctx, []value{program}, processes, runsEach)
	switch {
	case err != nil:
		return nil, err
	case strays:
		h.obstacle = Escapes
		return nil, nil
	case cases[0] != nil:
		differences, err := s.differences(ctx, h.Target, cases, mutatedRuns)
		if err != nil {
			return nil, err
		}
		if s.chooseChecks(cases[0], h, differences[0]) {
			return cases[0], nil
		}
	}
	h.obstacle = max(h.obstacle, Unsteady)
	return nil, nil
}

// observe runs each program several times without any mutant, alternately with and without [executor.Job.Elsewhere], and returns
// a case with the observations that never vary. It uses several processes, since a package may draw a random number once for all
// its calls. A case is nil if its program does not always return, or shows nothing. For strays, see [Run].
func (s *searcher) observe(ctx context.Context, programs []value, processes, runsEach int) (cases []*Case, strays bool, err error) {
	outcomes := make([][]executor.Outcome, len(programs))
	for process := range processes {
		var batch executor.Batch
		for _, program := range programs {
			for i := range runsEach {
				batch.Jobs = append(batch.Jobs, executor.Job{Program: program, Detail: true, Elsewhere: (process+i)%2 == 1})
			}
		}
		run, err := s.runInDetail(ctx, "", batch)
		if err != nil {
			return nil, false, err
		}
		for i, outcome := range run.Outcomes {
			outcomes[i/runsEach] = append(outcomes[i/runsEach], outcome)
		}
		strays = strays || run.Strays
	}
	cases = make([]*Case, len(programs))
	for i, runs := range outcomes {
		if len(runs) < processes*runsEach {
			continue
		}
		steady := slices.DeleteFunc(runs[0].Observations, func(o executor.Observation) bool {
			return slices.ContainsFunc(runs[1:], func(other executor.Outcome) bool { return !has(other.Observations, o) }) || !s.isPortable(programs[i], o) || s.isUnrelated(programs[i], o)
		})
		// A test names one sentinel for an error, however many match.
		steady = slices.CompactFunc(steady, func(a, b executor.Observation) bool {
			return a.Aspect == executor.Sentinel && b.Aspect == executor.Sentinel && a.Subject == b.Subject && a.Path == b.Path
		})
		if s.isCheckable(programs[i], steady) {
			cases[i] = &Case{Program: programs[i], Observations: withoutLesserPhrases(steady)}
		}
	}
	return cases, strays, nil
}

func has(observations []executor.Observation, o executor.Observation) bool {
	return slices.ContainsFunc(observations, func(other executor.Observation) bool {
		return other.Subject == o.Subject && other.Aspect == o.Aspect && other.Path == o.Path && isSame(other.Value, o.Value)
	})
}

// isSame reports whether two values are equal. An empty slice or map equals a nil one, since few maintainers would want a test to
// tell them apart.
func isSame(a, b value) bool {
	isEmpty := func(v value) bool { return len(v.Items) == 0 && v.Text == "" && v.Kind != executor.Call }
	return a.Type == b.Type && (isEmpty(a) && isEmpty(b) ||
		a.Kind == b.Kind && a.Text == b.Text && a.Func == b.Func && slices.Equal(a.Fields, b.Fields) && slices.EqualFunc(a.Items, b.Items, isSame))
}

// differences runs each case several times with a mutant, and returns a difference for each case. See [Case.differenceFrom].
func (s *searcher) differences(ctx context.Context, target Target, cases []*Case, runs int) ([]*difference, error) {
	var batch executor.Batch
	for _, c := range cases {
		batch.Jobs = append(batch.Jobs, slices.Repeat([]executor.Job{{Program: c.Program, Detail: true}}, runs)...)
	}
	run, err := s.runInDetail(ctx, target.ID, batch)
	differences := make([]*difference, len(cases))
	for i := range len(run.Outcomes) / runs {
		differences[i] = cases[i].differenceFrom(run.Outcomes[i*runs:][:runs])
	}
	return differences, err
}

// differenceFrom returns how some runs with a mutant differ from a case, or nil unless all of them do, and in the same way.
func (c *Case) differenceFrom(mutated []executor.Outcome) *difference {
	all := func(is func(executor.Outcome) bool) bool {
		return !slices.ContainsFunc(mutated, func(outcome executor.Outcome) bool { return !is(outcome) })
	}
	in := slices.DeleteFunc(slices.Clone(c.Observations), func(o executor.Observation) bool {
		return !all(func(outcome executor.Outcome) bool {
			return outcome.Status == executor.Returned && !has(outcome.Observations, o)
		})
	})
	// Waits is not among these statuses, since a real test would wait for a mutant that only sleeps, and pass.
	fails := func(outcome executor.Outcome) bool {
		return slices.Contains([]executor.Status{executor.Unusable, executor.Panicked, executor.Hangs, executor.Crashed}, outcome.Status)
	}
	if len(in) > 0 || all(fails) {
		return &difference{in}
	}
	return nil
}
