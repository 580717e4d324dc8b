package engine

import (
	"strings"
	"time"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/wire"
)

// This file holds the rules for which action goes first. Package schedule holds those for how many run at once.

// The classes of priority, the most urgent first.
const (
	// bookkeepingClass is for actions that hold no worker.
	bookkeepingClass = iota
	// followUpClass is for trials that should come right after the one before:
	//   - The trial of a rebuilt binary, which takes up disk space until it has run.
	//   - The check after a failure (judge/shared.go), which asks whether an earlier mutant has damaged that worker's database.
	//     It must run there before another mutant's tests can repair or change what it finds.
	//   - The repeat of that failure, while the database is still known to be sound.
	followUpClass
	// preparingClass is for the builds and probes, since each holds up many mutants.
	preparingClass
	// cheapestClass is the first of several for the trials of mutants; see classOf.
	cheapestClass
	// optionalClass is for work that only idle processors should do.
	optionalClass = 100
)

// compareJobs orders the mutants within each class. The end of an ID is a hash, so this scatters the work,
// and a run that is cut short has judged an even spread of the code.
func compareJobs(a, b *job) int {
	return strings.Compare(a.Mutant.ID[wire.IDLen-6:], b.Mutant.ID[wire.IDLen-6:])
}

// classOf makes the run go breadth first: every mutant meets its cheap tests before any meets a dear one. So a run that is
// stopped early has settled as many as it could. Each class takes trials of up to four times the effort of the one before.
func classOf(t judge.Trial) int {
	isRebuilt := t.Request.Patch != nil
	checksSharedState := t.Access != probe.Private && (t.Again || t.Purpose == judge.Unmutated)
	if isRebuilt || checksSharedState {
		return followUpClass
	}
	return classOfEffort(t.Effort())
}

func classOfEffort(effort time.Duration) int {
	class := cheapestClass
	for limit := 250 * time.Millisecond; effort > limit; limit *= 4 {
		class++
	}
	return class
}

func priorityOfTrial(t judge.Trial, j *job) schedule.Priority {
	return schedule.Priority{Class: classOf(t), Rank: j.rank}
}

// priorityOfRebuild counts a build as a trial of a second.
func priorityOfRebuild(j *job) schedule.Priority {
	return schedule.Priority{Class: classOfEffort(time.Second), Rank: j.rank}
}

// priorityOfProbe gives a probe the rank 0, which puts it before the builds of later batches.
func priorityOfProbe(task probe.Task) schedule.Priority {
	if task.Optional {
		return schedule.Priority{Class: optionalClass}
	}
	return schedule.Priority{Class: preparingClass}
}

func priorityOfBuild(batch int) schedule.Priority {
	return schedule.Priority{Class: preparingClass, Rank: batch}
}

func leaseFor(access probe.Access) schedule.Lease {
	return [...]schedule.Lease{probe.Private: schedule.NoLease, probe.Shared: schedule.SharedLease, probe.Exclusive: schedule.ExclusiveLease}[access]
}
