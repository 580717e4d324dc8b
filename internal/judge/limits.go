package judge

import (
	"cmp"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
)

// Each limit comes from a floor and a multiple of what the same tests take unmutated. docs/safety.md lists them.
//
// "First" and "second" are the limits on elapsed time. A trial that runs out of time on its first try gets a second, much longer
// one before that counts as a timeout. secondFloor must outlast the deadlines that tests wait for. A process that computes all
// the while is not waiting for one, so it gets only computingFloor. "Grace" is the time to clean up after a failed test, and
// "space" is memory or disk space, in bytes.
const (
	stepFloor, stepMultiple     = 10_000, 10
	cpuFloor, cpuMultiple       = 100 * time.Millisecond, 2
	firstFloor, firstMultiple   = 300 * time.Millisecond, 3
	secondFloor, secondMultiple = 6 * time.Second, 10
	computingFloor              = 1500 * time.Millisecond
	graceFloor, graceMultiple   = 500 * time.Millisecond, 2
	spaceFloor, spaceMultiple   = 1 << 30, 4
)

// limits returns the limits of a mutant's trial. A prolonged trial is the second try of one that ran out of time.
func (r *rules) limits(s *Suite, plan probe.Plan, prolonged bool) trial.Limits {
	p := s.Profile
	// A test may take longer in a plan than in the whole suite, where another test has warmed a cache for it. The surplus is how
	// much longer the plan has been seen to take unmutated.
	expected := expectedWall(s, plan)
	surplus := max(s.Trust.plans[keyOf(plan)].longest-expected, 0)
	limits := trial.Limits{
		Grace:  graceFloor + graceMultiple*expected,
		Memory: cmp.Or(r.Memory, max(spaceFloor, spaceMultiple*p.Peak.Memory)),
		Disk:   max(spaceFloor, spaceMultiple*p.Peak.Disk),
	}
	clock := func(wall time.Duration) time.Duration { return firstFloor + firstMultiple*(wall+surplus) }
	if prolonged {
		clock = func(wall time.Duration) time.Duration { return secondFloor + secondMultiple*(wall+surplus) }
	}
	switch {
	case r.Timeout > 0 && prolonged:
		limits.Clock = 2 * r.Timeout
	case r.Timeout > 0:
		limits.Clock = r.Timeout
	default:
		limits.Clock, limits.Computing = clock(expected), computingFloor+secondMultiple*(expected+surplus)
		if tests := testsOf(s, plan); p.Schemata && len(tests) > 0 {
			limits.TestClocks, limits.Work = testClocks(p, tests, plan, clock), workLimits(p, tests, plan)
		} else if p.Schemata {
			limits.Work = workLimits(p, nil, nil)
		}
	}
	return limits
}

// testsOf returns the tests that a plan starts, in order, or nil if the profile does not list them all.
func testsOf(s *Suite, plan probe.Plan) (tests []*probe.Test) {
	for i := range s.Profile.Tests {
		if test := &s.Profile.Tests[i]; plan == nil && s.Trust.excluded[test.Name] == 0 {
			tests = append(tests, test)
		}
	}
	for _, name := range plan {
		index, listed := s.Trust.indexOf[name]
		if !listed {
			return nil
		}
		if s.Trust.excluded[name] == 0 {
			tests = append(tests, &s.Profile.Tests[index])
		}
	}
	return tests
}

// testClocks returns a time limit for each test, so that a quick test that hangs is stopped long before a slow suite's limit.
func testClocks(p *probe.Profile, tests []*probe.Test, plan probe.Plan, clock func(time.Duration) time.Duration) []time.Duration {
	clocks := make([]time.Duration, len(tests))
	hasParallel := false
	for i, test := range tests {
		// Parallel tests pause until the last test has started, and then run together. So from the first of them on, each limit
		// must cover the earlier tests too. In the whole suite that takes the time of all tests, as a parallel test's own cost
		// may be unknown.
		hasParallel = hasParallel || test.Parallel
		switch {
		case hasParallel && plan == nil:
			clocks[i] = clock(p.Whole.Wall - p.Startup.Wall)
		case hasParallel && i > 0:
			clocks[i] = clocks[i-1] + clock(test.Cost.Wall)
		default:
			clocks[i] = clock(test.Cost.Wall)
		}
	}
	return clocks
}

// workLimits returns the limits on steps and processor time: one for the start-up, and then one for each test. The limit on steps
// grows with each test that begins, so that an endless loop in a cheap test is stopped without allowing for an expensive test
// that has not begun.
//
// A test's limit on processor time comes from its unmutated elapsed time, even if it spends that time asleep. A mutant that
// removes the pause from a polling loop makes it spin, but the loop ends at the same moment, and go test passes.
func workLimits(p *probe.Profile, tests []*probe.Test, plan probe.Plan) []trial.Work {
	limit := func(steps uint64, wall time.Duration) trial.Work {
		return trial.Work{Steps: stepFloor + stepMultiple*steps, CPU: max(cpuFloor, time.Duration(cpuMultiple*max(p.Busy(), 1)*float64(wall)))}
	}
	steps, parallel := p.Startup.Steps, time.Duration(0)
	limits := []trial.Work{limit(steps, p.Startup.Wall)}
	for _, test := range tests {
		steps += test.Cost.Steps
		wall := p.Startup.Wall + parallel + test.Cost.Wall
		switch { // A parallel test may run beside any later one.
		case test.Parallel && plan == nil:
			steps, parallel, wall = p.Whole.Steps, p.Whole.Wall, p.Whole.Wall
		case test.Parallel:
			parallel += test.Cost.Wall
		}
		limits = append(limits, limit(steps, wall))
	}
	if plan == nil { // The last limit also covers what TestMain does afterwards.
		limits[len(limits)-1].Steps = limit(p.Whole.Steps, 0).Steps
	}
	return limits
}
