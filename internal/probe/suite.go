package probe

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// A Suite is a test binary, and what is known of it unmutated. It is safe for concurrent use.
type Suite struct {
	*project.Suite
	Harness  bool    // the binary holds schemata; if not, only Whole of the costs is known
	Stateful bool    // it may touch something that other workers see, such as a port
	RunsGo   bool    // a test starts the go command
	Tests    []*Unit // in written order
	Startup  Cost    // all that is not a test
	Whole    Cost

	prober   *Prober
	binary   string
	room     trial.Room
	first    trial.Outcome // the run that the costs come from
	subtests []*Unit

	sharesFiles bool
	hasSockets  bool
	network     trial.Network // see noteNetwork
	serial      atomic.Bool

	cells      []*result.Mutant // while probing
	firstMarks []wire.Marks
	missing    map[*result.Mutant]bool // linked, but not among the schemata
	reach      map[*result.Mutant]*Reach
	doubted    map[function]bool

	mu        sync.Mutex
	aside     map[string]Excuse // by test
	orders    map[string]bool   // whether a plan passes
	wholeRuns tally
	erratic   bool // it has failed unmutated outside any test
	inputs    trial.Inputs
	notices   []result.Notice

	plainOnce sync.Once
	plain     *Suite
	plainErr  error
	spared    map[*result.Mutant]bool // from a rebuild; see spare
}

// A Unit is a test, or a subtest of one that is dear.
type Unit struct {
	Name     string
	Test     *Unit // itself, or its parent
	Index    int   // of its test in written order
	Cost     Cost
	End      time.Duration // when the whole suite is through with it
	Parallel bool

	breadth   int // sites reached
	aloneRuns tally
}

// Cost is what an unmutated run takes.
type Cost struct {
	Wall  time.Duration
	Steps uint64
}

// An Excuse says why a test is set aside.
type Excuse int

// The excuses.
const (
	Flaky     Excuse = iota + 1
	Sensitive        // it passes plain, but not with schemata compiled in
	Confined         // it writes where the sandbox does not let it
)

func (p *Prober) newSuite(suite *project.Suite, binary string) *Suite {
	return &Suite{
		Suite: suite, Harness: binary != "", prober: p, binary: binary,
		reach: map[*result.Mutant]*Reach{}, doubted: map[function]bool{},
		aside: map[string]Excuse{}, orders: map[string]bool{}, inputs: trial.Inputs{},
	}
}

// Request returns a trial of a plan, or of the whole suite, less the tests that are set aside.
// It has the limits of an unmutated run.
func (s *Suite) Request(plan []*Unit) trial.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := trial.Request{
		Suite: s.Suite, Binary: s.binary, Harness: s.Harness, Room: s.room, Skip: slices.Sorted(maps.Keys(s.aside)),
		Limits: trial.Limits{Clock: s.prober.Project.Go.Flags.Timeout, Memory: s.prober.Memory},
		Expect: trial.Progress{Ended: s.first.Ended},
	}
	started := map[string]bool{}
	for _, unit := range plan {
		r.Plan = append(r.Plan, unit.Name)
		if s.aside[unit.Test.Name] == 0 {
			started[unit.Test.Name] = true
		}
	}
	if r.Expect.Started = len(started); plan == nil {
		for _, test := range s.Tests {
			if s.aside[test.Name] == 0 {
				r.Expect.Started++
			}
		}
	} else {
		// A test may wait for ever on one that the plan leaves out.
		r.Limits.Clock = 2*time.Second + 10*s.Whole.Wall
	}
	return r
}

// Unmutated carries out a trial, and keeps what it read. The caller must Hold the suite.
func (s *Suite) Unmutated(ctx context.Context, w trial.Runner, r trial.Request) (*trial.Outcome, error) {
	outcome, err := w.Run(ctx, r)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.inputs, outcome.Inputs)
	return outcome, nil
}

// Usage returns the peaks of an unmutated run, and its processor time.
func (s *Suite) Usage() (memory, disk uint64, cpu time.Duration) {
	return s.first.Memory, s.first.Disk, s.first.CPU
}

// RunsNoTest reports whether the binary has no test to run: none itself, none in a child, and none set aside.
func (s *Suite) RunsNoTest() bool { return len(s.Tests) == 0 && !s.first.Forked && s.NumAside() == 0 }

// Aside returns the tests that are set aside with the given excuse.
func (s *Suite) Aside(excuse Excuse) (tests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for test, its := range s.aside {
		if its == excuse {
			tests = append(tests, test)
		}
	}
	slices.Sort(tests)
	return tests
}

// NumAside returns how many tests are set aside.
func (s *Suite) NumAside() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.aside)
}

// Evidence returns what the unmutated runs have read, and what the user must know of them.
func (s *Suite) Evidence() (trial.Inputs, []result.Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.inputs), slices.Clone(s.notices)
}

// notify must not be called with mu held.
func (s *Suite) notify(code result.Code, format string, args ...any) {
	notice := result.Noticef(code, format, args...)
	s.mu.Lock()
	s.notices = append(s.notices, notice)
	s.mu.Unlock()
	s.prober.Notify(notice.Code, notice.Text)
}
