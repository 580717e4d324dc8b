package judge

import (
	"cmp"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
)

// Each limit comes from a floor and a multiple of what the same tests take unmutated. docs/safety.md lists them.
const (
	stepFloor, stepMultiple     = 10_000, 10
	cpuFloor, cpuMultiple       = 100 * time.Millisecond, 2
	firstFloor, firstMultiple   = 300 * time.Millisecond, 3
	secondFloor, secondMultiple = 1500 * time.Millisecond, 10
	graceFloor, graceMultiple   = 500 * time.Millisecond, 2
	spaceFloor, spaceMultiple   = 1 << 30, 4
)

// request returns a trial with a mutant's limits, but no mutant yet.
func (j *Judge) request(s *probe.Suite, plan []*probe.Unit) trial.Request {
	memory, disk, _ := s.Usage()
	wall := expectedWall(s, plan)
	r := s.Request(plan)
	r.FailFast = true
	r.Limits = trial.Limits{
		Grace:  graceFloor + graceMultiple*wall,
		Memory: cmp.Or(j.Memory, max(spaceFloor, spaceMultiple*memory)),
		Disk:   max(spaceFloor, spaceMultiple*disk),
	}
	r.Limits.Clock, r.Limits.TestClock = clocks(s, plan, j.Timeout, firstFloor, firstMultiple)
	if s.Harness {
		r.Limits.Work = workLimits(s, plan, len(r.Skip))
	}
	return r
}

// prolong gives a request the clocks of a second try.
func (j *Judge) prolong(r *trial.Request, s *probe.Suite, plan []*probe.Unit) {
	r.Limits.Clock, r.Limits.TestClock = clocks(s, plan, 2*j.Timeout, secondFloor, secondMultiple)
}

// clocks limits the tests by themselves too, so that a slow TestMain does not multiply the wait for one that hangs.
func clocks(s *probe.Suite, plan []*probe.Unit, users, floor, multiple time.Duration) (process, tests time.Duration) {
	if users > 0 {
		return users, 0
	}
	wall := expectedWall(s, plan)
	return floor + multiple*wall, floor + multiple*(wall-s.Startup.Wall)
}

func expectedWall(s *probe.Suite, plan []*probe.Unit) time.Duration {
	if plan == nil {
		return s.Whole.Wall
	}
	wall := s.Startup.Wall
	for i, unit := range plan {
		if i == 0 || unit.Test != plan[i-1].Test {
			wall += unit.Test.Cost.Wall
		}
	}
	return wall
}

// workLimits grow with each test that begins, so that an endless loop in a cheap test need not outlast a dear one.
// Skipped says by how many tests the run may be ahead of the list.
func workLimits(s *probe.Suite, plan []*probe.Unit, skipped int) []trial.Work {
	_, _, cpu := s.Usage()
	// Tests may use several processors at once, or mostly wait.
	cpuPerWall := float64(cpu) / float64(s.Whole.Wall)
	limit := func(c probe.Cost) trial.Work {
		return trial.Work{Steps: stepFloor + stepMultiple*c.Steps, CPU: max(cpuFloor, time.Duration(cpuMultiple*cpuPerWall*float64(c.Wall)))}
	}
	units := plan
	if plan == nil {
		units = s.Tests
	}
	spent := s.Startup
	limits := []trial.Work{limit(spent)}
	for i, unit := range units {
		if i > 0 && unit.Test == units[i-1].Test {
			continue
		}
		cost := unit.Test.Cost
		if spent = (probe.Cost{Wall: spent.Wall + cost.Wall, Steps: spent.Steps + cost.Steps}); unit.Test.Parallel && plan == nil {
			spent = s.Whole // it may run beside any other
		}
		limits = append(limits, limit(spent))
	}
	if plan == nil { // which includes what TestMain does afterwards
		limits[len(limits)-1] = limit(s.Whole)
	}
	return limits[min(skipped, len(limits)-1):]
}
