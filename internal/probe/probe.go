// Package probe learns from unmutated runs what each suite needs, what it costs, which of its
// tests can be trusted, and which mutants each of them reaches and infects.
package probe

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/scratch"
)

// A Builder is what a Prober needs of package build.
type Builder interface {
	Plain(context.Context, *project.Suite) (binary string, err error)
	Covered(ctx context.Context, suite *project.Suite, packages []string) (binary string, err error)
}

// A Pool is what a Prober needs of a [trial.Pool].
type Pool interface {
	Do(context.Context, []trial.Job) error
	Size() int
	AllowsMore() bool
	CodeIsInTemp() bool
}

// A Prober probes the suites of one run.
type Prober struct {
	Project *project.Project
	Builder Builder
	Pool    Pool
	Layout  *scratch.Layout             // the pool's
	Mutants map[string][]*result.Mutant // those to be judged, by package
	Memory  uint64                      // the user's limit, if any
	// EachAlone asks for a process for every test, where that is cheap, so that a value which is computed once counts for all.
	EachAlone bool
	Notify    func(code result.Code, text string)

	// outside is held by every run that touches state outside its process, and exclusively by some.
	outside sync.RWMutex
}

// Run probes suites. One without a binary is built plain, and only serves the rebuild back end.
func (p *Prober) Run(ctx context.Context, suites []*project.Suite, binaries map[*project.Suite]string) ([]*Suite, error) {
	probed, jobs := make([]*Suite, len(suites)), make([]trial.Job, len(suites))
	for i, suite := range suites {
		probed[i] = p.newSuite(suite, binaries[suite])
		jobs[i] = probed[i].establish
	}
	if err := p.Pool.Do(ctx, jobs); err != nil {
		return nil, err
	}
	jobs = nil
	for _, s := range probed {
		for range s.repeats() {
			jobs = append(jobs, s.repeat)
		}
		for _, test := range s.toRunAlone() {
			jobs = append(jobs, func(ctx context.Context, w trial.Runner) error { return s.probeAlone(ctx, w, test) })
		}
	}
	err := p.Pool.Do(ctx, jobs)
	for _, s := range probed {
		s.cells, s.firstMarks = nil, nil
		s.rescale()
		s.reviewState()
	}
	return probed, err
}

// repeats says how many more times to run the whole suite. Repeats find flaky tests, marks that
// depend on chance, and clashes between workers; they may take a quarter of the time that the mutants could.
func (s *Suite) repeats() int {
	if !s.Harness || len(s.reach) == 0 {
		return 0
	}
	const least, most = 150 * time.Millisecond, 2 * time.Second
	budget := min(max(s.Whole.Wall*time.Duration(len(s.reach))/4, least), most)
	n := int(min(max(budget/s.Whole.Wall, 1), steadyRuns))
	if s.Stateful && s.prober.Pool.Size() > 1 {
		return max(n, 2)
	}
	return n
}

// repeat runs the whole suite once more, and doubts the marks of any function where they come out otherwise.
func (s *Suite) repeat(ctx context.Context, w trial.Runner) error {
	release, exclusive := s.Turn()
	defer release()
	request := s.Request(nil)
	request.Probe = true
	outcome, err := s.Unmutated(ctx, w, request)
	if err != nil {
		return err
	}
	if !outcome.Passed() {
		s.distrust(outcome, exclusive)
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wholeRuns.add(outcome.Wall)
	s.noteNetwork(outcome)
	s.unite(w.Block().UsedCells())
	return nil
}

// rescale corrects the times of the traced run, which was cold and had to report, by those of the repeats.
func (s *Suite) rescale() {
	repeats := s.wholeRuns.runs - 1
	if repeats < 2 || len(s.aside) > 0 {
		return
	}
	ratio := min(float64(s.wholeRuns.spent-s.first.Wall)/float64(repeats)/float64(s.first.Wall), 1)
	scale := func(d *time.Duration) { *d = time.Duration(float64(*d) * ratio) }
	scale(&s.Whole.Wall)
	scale(&s.Startup.Wall)
	scale(&s.first.CPU)
	for _, unit := range slices.Concat(s.Tests, s.subtests) {
		scale(&unit.Cost.Wall)
		scale(&unit.End)
	}
}

// toRunAlone returns the tests whose marks the whole suite's run could not tell apart.
func (s *Suite) toRunAlone() []*Unit {
	if !s.Harness || s.Startup.Wall > 100*time.Millisecond {
		return nil
	}
	tests := slices.DeleteFunc(slices.Clone(s.Tests), func(t *Unit) bool { return !t.Parallel && !s.prober.EachAlone })
	if len(tests) > 4*len(s.reach) && !s.prober.EachAlone {
		return nil // it would not pay
	}
	return tests
}

func (s *Suite) probeAlone(ctx context.Context, w trial.Runner, test *Unit) error {
	defer s.Hold()()
	request := s.Request([]*Unit{test})
	request.Probe = true
	outcome, err := s.Unmutated(ctx, w, request)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.orders[test.Name] = outcome.Passed(); !outcome.Passed() {
		return nil
	}
	if test.Parallel {
		test.Cost = Cost{max(outcome.Wall-s.Startup.Wall, 0), w.Block().Steps}
	}
	s.creditAlone(test, w.Block().UsedCells())
	return nil
}
