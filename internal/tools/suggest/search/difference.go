package search

import (
	"context"
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/tables"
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
	// Typos has the long texts for which the call fails because of a single byte, each with the offset of that byte.
	Typos map[string]int
	// Cause has a few words of the error that the call returns, if any, even where the test cannot expect them.
	Cause string
	// Row, unless it is nil, puts the case into a table that the tests already have. The table's test then makes the checks.
	Row *tables.Row

	differences map[string]*difference // by the ID of each mutant that it kills
	message     string                 // of the error that the call returns, if any
	madeFor     string                 // a mutant's ID
	awkwardness int                    // of the check that was added to kill that mutant, or zero if none was needed
	doubts      int                    // see doubts.go
	extras      []extra                // see choose.go
	// isUnusual says that the call accepts a text unlike those of the tests, so that what it gives may be an accident.
	isUnusual bool
	// hasOtherFault says that the call fails both with and without the mutant that the case was made for, and that this is not
	// because the mutant only changes a message.
	hasOtherFault bool
	// isRoundabout says that this mutant spoils a plain value on its way into the last call. A test should check that value itself.
	isRoundabout bool
	// isRelayed says that the call only shows what another exported function has done, which a test should check itself.
	isRelayed bool
	// yieldsOnce says that the call is of an iterator, and gets a single item, which shows little of iterating.
	yieldsOnce bool
	// onlyRequotes says that the call fails for the same reason with that mutant, which only blames another part of the input.
	onlyRequotes bool
}

// A Key is the same for cases that make the same calls in the same place, whatever they check.
type Key struct {
	program string
	table   *tables.Table
}

// Key returns the case's key.
func (c *Case) Key() Key {
	if c.Row == nil {
		return Key{program: keyOf(c.Program)}
	}
	return Key{keyOf(c.Program), c.Row.Table}
}

// OnlyReturns reports whether all that a case asks is that its call neither panics nor hangs.
func (c *Case) OnlyReturns() bool { return len(c.Checks) == 0 }

// isMakeshift reports whether a case will do only until the search finds a proper one.
func (c *Case) isMakeshift() bool { return c.OnlyReturns() || c.isRelayed || c.yieldsOnce }

// A difference is how a mutant changes what a program does.
type difference struct {
	// in has the observations of the original that do not hold with the mutant. It is empty if the mutant keeps the program from
	// returning.
	in      []executor.Observation
	message string // of the error that the call returns with the mutant, if any
}

// fails reports whether a case's checks notice a difference.
func (c *Case) fails(d *difference) bool {
	return d != nil && (len(d.in) == 0 || slices.ContainsFunc(d.in, func(o executor.Observation) bool { return has(c.Checks, o) }))
}

// bounds say how poor a case may be.
type bounds struct {
	awkwardness, doubts int
	mayBeMakeshift      bool
}

func (b bounds) admit(c *Case) bool {
	return c.awkwardness <= b.awkwardness && c.doubts <= b.doubts && (b.mayBeMakeshift || !c.isMakeshift())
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
		steady := slices.DeleteFunc(slices.Clone(runs[0].Observations), func(o executor.Observation) bool {
			varies := slices.ContainsFunc(runs[1:], func(other executor.Outcome) bool { return !has(other.Observations, o) })
			return varies || !s.isPortable(programs[i], o) || s.isUnrelated(programs[i], o) || isWithinNil(o, runs[0].Observations) ||
				isOfSourcePlace(programs[i], o, runs[0].Observations)
		})
		// A test names one sentinel for an error, however many match.
		steady = slices.CompactFunc(steady, func(a, b executor.Observation) bool {
			return a.Aspect == executor.Sentinel && b.Aspect == executor.Sentinel && a.Subject == b.Subject && a.Path == b.Path
		})
		if s.isCheckable(programs[i], steady) {
			message := messageIn(runs[0].Observations)
			cases[i] = &Case{
				Program: programs[i], Observations: withoutLesserPhrases(s.withoutSorting(programs[i], steady)), Cause: s.causeIn(message),
				differences: map[string]*difference{}, message: message,
			}
		}
	}
	return cases, strays, nil
}

// withoutSorting drops the sorted form of each list whose order is steady, as far as that shows, or that is the package's own. A test
// would put that in another order for all later ones.
func (s *searcher) withoutSorting(program value, steady []executor.Observation) []executor.Observation {
	return slices.DeleteFunc(slices.Clone(steady), func(o executor.Observation) bool {
		showsOrder := func(other executor.Observation) bool {
			return other.Subject == o.Subject && other.Aspect == executor.Equals
		}
		return o.Aspect == executor.Sorted && (s.SharesResult(s.Funcs[program.Func]) || slices.ContainsFunc(steady, showsOrder))
	})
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
		return &difference{in, messageIn(mutated[0].Observations)}
	}
	return nil
}
