package search

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A Bug is a program on which the original panics or hangs.
type Bug struct {
	Program executor.Value
	// Panic is empty for a hang. At is the file and line in the user's module that panicked, if that is known.
	Panic, At string
}

// noteBug keeps the least odd program for each place that panics, and for each function that hangs.
func (s *searcher) noteBug(program value, outcome executor.Outcome) {
	if outcome.Status != executor.Panicked && outcome.Status != executor.Hangs || !s.isFair(program) {
		return
	}
	bug := s.bugOf(program, outcome)
	key := bug.At
	if key == "" {
		key = s.Name(s.Funcs[program.Func])
	}
	if known := s.bugs[key]; known == nil || s.oddness(program) < s.oddness(known.Program) {
		s.bugs[key] = &bug
	}
}

func (s *searcher) bugOf(program value, outcome executor.Outcome) Bug {
	bug := Bug{Program: program, Panic: outcome.Panic}
	if i := slices.IndexFunc(outcome.Stack, s.HoldsPlace); i >= 0 {
		bug.At = outcome.Stack[i]
	}
	return bug
}

// isFair reports whether a caller could expect a program to return. It cannot if it passes nil or a half-made struct,
// or calls a function that is known to panic.
func (s *searcher) isFair(program value) bool {
	fair := IsExported(s.Options.Catalog, program)
	program.Walk(func(v *value) {
		if v.Kind != executor.Call {
			t := s.Types[v.Type]
			fair = fair && (v.Kind != executor.Zero && v.Kind != executor.Struct || !t.MayHoldNil(s.Options.Catalog, v.Fields))
		} else if f := s.Funcs[v.Func]; f.Declaration != nil {
			syntax := f.Declaration.Syntax
			fair = fair && !strings.HasPrefix(syntax.Name.Name, "Must") && !strings.Contains(strings.ToLower(syntax.Name.Name+syntax.Doc.Text()), "panic")
		} else { // A helper that is given no error, as in iotest.ErrReader(nil), makes a value that breaks its own contract.
			fair = fair && !slices.ContainsFunc(v.Items, func(item value) bool { return item.Type == executor.ErrorType && item.Kind == executor.Zero })
		}
	})
	return fair
}

// confirmBugs runs each noted bug again with more patience, and returns those that recur. It shrinks the panics. It confirms only
// the first few hangs, and does not shrink them, since each costs the whole patience. A call that a busy machine only held up ends
// sooner, and does not count among those.
func (s *searcher) confirmBugs(ctx context.Context, deadline time.Time) (bugs []Bug, err error) {
	const patience, mostHangs, mostSteps = 2 * time.Second, 2, 8
	hangs := 0
	for _, key := range slices.Sorted(maps.Keys(s.bugs)) {
		bug := *s.bugs[key]
		candidates := []value{bug.Program}
		if bug.Panic == "" && hangs == mostHangs {
			continue
		}
		isConfirmed := false
		for step := 0; step < mostSteps && len(candidates) > 0 && (step == 0 || time.Now().Before(deadline.Add(patience))); step++ {
			run, err := s.Runner.Run(ctx, "", executor.Batch{Jobs: jobsOf(candidates), Patience: map[bool]time.Duration{true: patience}[step == 0], Limit: patience / 4})
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(run.Outcomes, func(outcome executor.Outcome) bool {
				return bug.Panic == "" && outcome.Status == executor.Hangs || outcome.Status == executor.Panicked && s.bugOf(value{}, outcome).At == bug.At
			})
			if i < 0 {
				break
			}
			bug, isConfirmed = s.bugOf(candidates[i], run.Outcomes[i]), true
			if bug.Panic == "" {
				hangs++
				break
			}
			candidates = slices.DeleteFunc(s.simpler(bug.Program, nil), func(program value) bool { return !s.isFair(program) })
		}
		// A panic that never passed through the user's code is that of a helper which made an argument.
		if !isConfirmed || bug.At == "" && bug.Panic != "" {
			continue
		}
		// A nil that a call has returned is no fairer an argument than one that is written out.
		parts, err := s.evaluateParts(ctx, bug.Program)
		if err != nil {
			return nil, err
		}
		if !s.passesNilResult(bug.Program, parts) {
			bugs = append(bugs, bug)
		}
	}
	// Runtime errors come first, since a panic with the package's own message is more likely to be intended.
	slices.SortStableFunc(bugs, func(a, b Bug) int {
		return strings.Count(b.Panic, "runtime error") - strings.Count(a.Panic, "runtime error")
	})
	return bugs, nil
}

func jobsOf(programs []value) []executor.Job {
	jobs := make([]executor.Job, len(programs))
	for i, program := range programs {
		jobs[i].Program = program
	}
	return jobs
}
