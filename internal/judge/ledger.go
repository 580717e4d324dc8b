package judge

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// An Activity is a use of the workers' time.
type Activity int

// The activities.
const (
	KillsByPlan Activity = iota
	KillsByWhole
	PassesOfPlan
	PassesOfWhole
	Timeouts
	Checking
	Rebuilding
	numActivities
)

func (a Activity) String() string {
	return [...]string{
		"kills by chosen tests", "kills by whole suites", "chosen tests that passed", "whole suites that passed",
		"timeouts", "checking kills unmutated", "rebuilding",
	}[a]
}

func activityOf(r trial.Request, o *trial.Outcome) Activity {
	switch {
	case o.Passed() && r.Plan == nil:
		return PassesOfWhole
	case o.Passed():
		return PassesOfPlan
	case o.Status() == result.Timeout:
		return Timeouts
	case r.Plan == nil:
		return KillsByWhole
	}
	return KillsByPlan
}

// A Ledger adds up where the workers' time goes.
type Ledger struct {
	count, spent [numActivities]atomic.Int64
}

func (l *Ledger) spend(a Activity, since time.Time) {
	l.count[a].Add(1)
	l.spent[a].Add(int64(time.Since(since)))
}

// Lines describes each activity that took any time.
func (l *Ledger) Lines() (lines []string) {
	for a := range numActivities {
		if n := l.count[a].Load(); n > 0 {
			lines = append(lines, fmt.Sprintf("%8.2f s  %s (%d)", time.Duration(l.spent[a].Load()).Seconds(), a, n))
		}
	}
	return lines
}
