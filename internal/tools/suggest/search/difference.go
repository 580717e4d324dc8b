package search

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A Case is a program that passes, with what a test can check of it.
type Case struct {
	Program executor.Value
	// Observations are the same in every run, on any day and any machine.
	Observations []executor.Observation
	Kills        []Kill
}

// A Kill says how a case tells one mutant from the original.
type Kill struct {
	Target Target
	// By has the indexes of the observations that differ. It is empty if the program does not return with the mutant.
	By []int
}

// confront lets each mutant whose turn it is meet the programs that have infected it. It returns how many have shown a difference.
func (s *searcher) confront(ctx context.Context, round int, open []*hunt) (int, error) {
	var found atomic.Int32
	group, ctx := errgroup.WithContext(ctx)
	for _, h := range open {
		if len(h.pending) == 0 || round < h.nextRound {
			continue
		}
		group.Go(func() (err error) {
			slices.SortStableFunc(h.pending, func(a, b *specimen) int { return a.oddness - b.oddness })
			if h.found, err = s.firstCase(ctx, h, h.pending); h.found != nil {
				found.Add(1)
			}
			// Most mutants that get through the first rounds get through all, so they meet fewer and fewer.
			h.pending, h.misses, h.nextRound = nil, h.misses+1, round+1+h.misses
			return err
		})
	}
	err := group.Wait()
	return int(found.Load()), err
}

// surprising returns the first of some programs for which a mutant gives another digest. Chance may be the cause.
func (s *searcher) surprising(ctx context.Context, h *hunt, specimens []*specimen) (programs []value, err error) {
	const enough = 12
	batch := executor.Batch{Enough: enough}
	for _, found := range specimens {
		batch.Jobs = append(batch.Jobs, executor.Job{Program: found.program, Expect: found.digest})
	}
	mutated, err := s.Runner.Run(ctx, h.ID, batch)
	for i, outcome := range mutated.Outcomes {
		if outcome.Digest != specimens[i].digest {
			programs = append(programs, specimens[i].program)
		}
	}
	return programs, err
}

// firstCase returns the case for the first of some programs on which a mutant differs, or nil.
func (s *searcher) firstCase(ctx context.Context, h *hunt, specimens []*specimen) (*Case, error) {
	const tries = 2
	suspects, err := s.surprising(ctx, h, specimens)
	if err != nil {
		return nil, err
	}
	differing, err := s.differing(ctx, h, suspects)
	for _, program := range differing[:min(len(differing), tries)] {
		if c, err := s.caseOf(ctx, h, program); c != nil || err != nil {
			return c, err
		}
	}
	return nil, err
}

// differing returns those of some programs on which a mutant seems to differ, after a few runs of each.
func (s *searcher) differing(ctx context.Context, h *hunt, programs []value) (differing []value, err error) {
	const runs = 3
	cases, _, err := s.observe(ctx, programs, runs)
	if err != nil {
		return nil, err
	}
	cases = slices.DeleteFunc(cases, func(c *Case) bool { return c == nil })
	kills, err := s.kills(ctx, h.Target, cases, 1)
	for i, kill := range kills {
		if kill != nil {
			differing = append(differing, cases[i].Program)
		}
	}
	return differing, err
}

// caseOf runs a program often enough to trust it. It returns nil, and notes why, unless the mutant differs every time.
func (s *searcher) caseOf(ctx context.Context, h *hunt, program value) (*Case, error) {
	const runs, mutatedRuns = 100, 12
	cases, strays, err := s.observe(ctx, []value{program}, runs)
	switch {
	case err != nil:
		return nil, err
	case strays:
		h.obstacle = Escapes
		return nil, nil
	case cases[0] != nil:
		kills, err := s.kills(ctx, h.Target, cases, mutatedRuns)
		if err != nil || kills[0] != nil {
			return cases[0], err
		}
	}
	h.obstacle = max(h.obstacle, Unsteady)
	return nil, nil
}

// observe runs each program several times without any mutant, here and elsewhere by turns, and keeps what stays the same.
// A case is nil if its program does not always return, or shows nothing.
func (s *searcher) observe(ctx context.Context, programs []value, runs int) (cases []*Case, strays bool, err error) {
	var batch executor.Batch
	for _, program := range programs {
		for i := range runs {
			batch.Jobs = append(batch.Jobs, executor.Job{Program: program, Detail: true, Elsewhere: i%2 == 1})
		}
	}
	run, err := s.Runner.Run(ctx, "", batch)
	cases = make([]*Case, len(programs))
	for i := range len(run.Outcomes) / runs {
		outcomes := run.Outcomes[i*runs:][:runs]
		steady := slices.DeleteFunc(slices.Clone(outcomes[0].Observations), func(o executor.Observation) bool {
			return s.tellsOfMachine(o) || slices.ContainsFunc(outcomes[1:], func(other executor.Outcome) bool { return !shows(other, o) })
		})
		if s.isCheckable(programs[i], steady) {
			cases[i] = &Case{Program: programs[i], Observations: steady}
		}
	}
	return cases, run.Strays, err
}

// isCheckable reports whether a test would check anything, and could say whether the call fails.
func (s *searcher) isCheckable(program value, steady []executor.Observation) bool {
	results := s.Funcs[program.Func].Results
	if last := len(results) - 1; last >= 0 && results[last] == executor.ErrorType {
		return slices.ContainsFunc(steady, func(o executor.Observation) bool { return o.Subject == -1-last && o.Aspect == executor.IsNil })
	}
	return len(steady) > 0
}

// incidental matches an address, a place in the source, or a stack trace.
var incidental = regexp.MustCompile(`0x[0-9a-f]{6,}|\.(go|s):\d|goroutine \d|\bgo1\.\d|gomut`)

func (s *searcher) tellsOfMachine(o executor.Observation) (tells bool) {
	o.Value.Walk(func(v *value) {
		tells = tells || incidental.MatchString(v.Text) || slices.ContainsFunc(s.Local, func(local string) bool { return strings.Contains(v.Text, local) })
	})
	return tells
}

// shows reports whether an outcome has an observation.
func shows(outcome executor.Outcome, o executor.Observation) bool {
	return slices.ContainsFunc(outcome.Observations, func(other executor.Observation) bool {
		return other.Subject == o.Subject && other.Aspect == o.Aspect && other.Path == o.Path && isSame(other.Value, o.Value)
	})
}

// isSame takes an empty slice or map for a nil one, since few maintainers would want a test to tell them apart.
func isSame(a, b value) bool {
	isEmpty := func(v value) bool { return len(v.Items) == 0 && v.Text == "" && v.Kind != executor.Call }
	return a.Type == b.Type && (isEmpty(a) && isEmpty(b) ||
		a.Kind == b.Kind && a.Text == b.Text && a.Func == b.Func && slices.Equal(a.Fields, b.Fields) && slices.EqualFunc(a.Items, b.Items, isSame))
}

// kills runs each case several times with a mutant. A case's kill is nil unless every run differs, and in one and the same way.
func (s *searcher) kills(ctx context.Context, target Target, cases []*Case, runs int) ([]*Kill, error) {
	var batch executor.Batch
	for _, c := range cases {
		batch.Jobs = append(batch.Jobs, slices.Repeat([]executor.Job{{Program: c.Program, Detail: true}}, runs)...)
	}
	run, err := s.Runner.Run(ctx, target.ID, batch)
	kills := make([]*Kill, len(cases))
	for i := range len(run.Outcomes) / runs {
		outcomes, kill := run.Outcomes[i*runs:][:runs], &Kill{Target: target}
		all := func(is func(executor.Outcome) bool) bool {
			return !slices.ContainsFunc(outcomes, func(outcome executor.Outcome) bool { return !is(outcome) })
		}
		for j, o := range cases[i].Observations {
			if all(func(outcome executor.Outcome) bool { return outcome.Status == executor.Returned && !shows(outcome, o) }) {
				kill.By = append(kill.By, j)
			}
		}
		// A test would wait for a mutant that only sleeps, and pass.
		fails := func(outcome executor.Outcome) bool {
			return slices.Contains([]executor.Status{executor.Unusable, executor.Panicked, executor.Hangs, executor.Crashed}, outcome.Status)
		}
		if len(kill.By) > 0 || all(fails) {
			kills[i] = kill
		}
	}
	return kills, err
}
