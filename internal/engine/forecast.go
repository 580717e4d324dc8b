package engine

import (
	"fmt"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/judge"
)

// longRun is the forecast from which the user is told how to cut it.
const longRun = 5 * time.Minute

// A forecast is what the probe says of the judging to come.
type forecast struct {
	wall        time.Duration
	workers     int
	busy        float64 // processors that a test process keeps busy
	otherJudges bool    // some mutants are judged by more than one suite
}

func (c *court) forecast() forecast {
	f := forecast{workers: c.pool.Size()}
	var cpu, wall time.Duration
	for _, listed := range c.cases {
		f.wall += judge.Estimate(listed.Case) / time.Duration(f.workers)
		f.otherJudges = f.otherJudges || len(listed.Suites) > 1
		for _, suite := range listed.Suites {
			_, _, suiteCPU := suite.Usage()
			cpu, wall = cpu+suiteCPU, wall+suite.Whole.Wall
		}
	}
	f.busy = float64(cpu) / float64(wall)
	return f
}

// advice names the flags that would cut a long run, other than those in use.
func (f forecast) advice(o Options) string {
	if f.wall <= longRun || o.MaxTime > 0 {
		return ""
	}
	var flags []string
	if f.busy < 0.25 && o.Workers == 0 {
		flags = append(flags, fmt.Sprintf("--workers %d (the tests mostly wait)", 4*f.workers))
	}
	if o.Selection.Diff == "" && o.Selection.DiffFile == "" {
		flags = append(flags, "--diff REF")
	}
	if !o.Quick {
		flags = append(flags, "--quick")
	}
	if f.otherJudges {
		flags = append(flags, "--own-tests")
	}
	return "this will take long; these flags cut it: " + strings.Join(append(flags, "--sample N", "--shard K/N", "--max-time DUR"), ", ")
}
