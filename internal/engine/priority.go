package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// This file decides which action goes first. How many run at once is up to budget.go and package schedule.
//
// Among the actions that are ready, the scheduler starts the one with the lowest class, then the lowest rank, and then the one
// that was added first. The class says what kind of work an action is. The rank is the place of its mutant in the order of work
// or, for a build, the number of its batch.
//
// To add a rule:
//   - To move some trials forward or back, change classOf.
//   - To change the order of the mutants or of the suites, change compareJobs or sortSuites.
//   - For a new kind of action, write a priorityOf function here, and call it where the action is added. Give it a new class
//     only if none fits. Declare that class before cheapestClass, because classOfEffort uses the numbers from there up.
//
// Then extend the test of that order in priority_test.go. No other file should spell out a [schedule.Priority].

// The classes of priority, the most urgent first.
const (
	// bookkeepingClass is for actions that hold no worker, and so delay nothing by going first.
	bookkeepingClass = iota
	// followUpClass is for trials that should come right after the one before:
	//   - The trial of a rebuilt binary, which takes up disk space until it has run.
	//   - The unmutated trial after a failure (judge/shared.go), in a suite that uses a database. Users may give each worker its own,
	//     and the trial asks whether an earlier mutant has damaged this one. It must run before another mutant's tests can repair or change what it finds.
	//   - The repeat of that failure, while the database is still known to be sound.
	followUpClass
	// preparingClass is for the builds and probes, since each holds up many mutants.
	preparingClass
	// cheapestClass is the first of several for the trials of mutants; see classOf.
	cheapestClass
	// optionalClass is for work that only idle processors should do. Its number lies beyond all that classOfEffort gives.
	optionalClass = 100
)

// initialClass separates the trials that go into the queue as soon as they are chosen from those that do not. A trial of a less
// urgent class would wait there for long, while other trials show which tests are the best to run. So its job waits instead,
// and chooses the trial afresh once it could start; see [pass.decide].
const initialClass = cheapestClass

// sortSuites puts first the suites whose own packages have the most pending mutants. They are built in that order.
func sortSuites(suites []*suite, pending map[string][]*result.Mutant) {
	slices.SortStableFunc(suites, func(a, b *suite) int { return len(pending[b.Path]) - len(pending[a.Path]) })
}

// rankJobs sorts the jobs, and gives each its rank.
func rankJobs(jobs []*job) {
	slices.SortFunc(jobs, compareJobs)
	for i, j := range jobs {
		j.rank = i
	}
}

// compareJobs orders the mutants within each class. The end of an ID is a hash, so this scatters the work,
// and a run that is cut short has judged an even spread of the code.
func compareJobs(a, b *job) int {
	return strings.Compare(a.Mutant.ID[wire.IDLen-6:], b.Mutant.ID[wire.IDLen-6:])
}

// classOf makes the run go breadth first: every mutant meets its cheap tests before any meets an expensive one. So a run that
// is stopped early has settled as many mutants as it could.
func classOf(t judge.Trial) int {
	isRebuilt := t.Request.Patch != nil
	checksSharedState := t.Access != probe.Private && (t.Again || t.Purpose == judge.Unmutated)
	if isRebuilt || checksSharedState {
		return followUpClass
	}
	return classOfEffort(t.Effort())
}

// classOfEffort gives cheapestClass to up to 250 ms of work, the next class to up to 1 s, the next to up to 4 s, and so on.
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

// priorityOfDecision is for the choice of a job's next step, which waits in the queue where a trial of that class would.
func priorityOfDecision(j *job, class int) schedule.Priority {
	return schedule.Priority{Class: class, Rank: j.rank}
}

// priorityOfRebuild treats the build of one mutant like a trial that takes one second.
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

// priorityOfBuild takes the number of a batch of suites, counted from 0. The builds that a probe asks for count as batch 0.
func priorityOfBuild(batch int) schedule.Priority {
	return schedule.Priority{Class: preparingClass, Rank: batch}
}

// priorityOfSubtestListing is for the verbose run in which a survey learns the names of a suite's subtests.
func priorityOfSubtestListing() schedule.Priority { return schedule.Priority{Class: preparingClass} }

// priorityOfComparison is for the builds of --equivalence. They have a scheduler to themselves, and run in the order of addition.
func priorityOfComparison() schedule.Priority { return schedule.Priority{Class: cheapestClass} }

func priorityOfBookkeeping() schedule.Priority { return schedule.Priority{Class: bookkeepingClass} }

// leaseFor returns the lease that a trial must hold, given how its suite uses ports, databases and shared files.
func leaseFor(access probe.Access) schedule.Lease {
	return [...]schedule.Lease{probe.Private: schedule.NoLease, probe.Shared: schedule.SharedLease, probe.Exclusive: schedule.ExclusiveLease}[access]
}
