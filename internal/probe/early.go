package probe

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// This file makes the first run of a suite, and uses the wait if that run is slow. It then starts repeats of the whole suite
// beside the first run, which are called its companions. It also runs each test in a process of its own, to piece together a
// partial profile on which the mutants' trials can begin. See "Starting early" in docs/architecture.md.

// slowSuite is how long the first run may last before other work starts beside it.
const slowSuite = time.Second

// firstRunWithLeastAccess is firstRun for a suite of which nothing is known yet. A binary that links package net could share a
// port with other trials, but most such tests only talk to themselves, and a lease would keep them from running side by side. So
// the suite first runs without a lease, Isolated. If the monitor stops it as it tries to share something, it starts again as
// Shared.
func (d *draft) firstRunWithLeastAccess(ctx context.Context) (first *trial.Outcome, companions []*trial.Outcome, err error) {
	if d.Access != Private || !d.Sandbox.MayShare(d.Suite, d.Binary) {
		return d.firstRun(ctx)
	}
	if d.isolates = d.Sandbox.CanIsolate(); d.isolates {
		first, companions, err = d.firstRun(ctx)
	}
	isDone := d.isolates && (err != nil || !first.HeldBack && !slices.ContainsFunc(companions, func(run *trial.Outcome) bool { return run.HeldBack }))
	// Later runs are not Isolated, so they count as Shared until reviewAccess has seen that the suite shares nothing.
	d.Access, d.isolates = Shared, false
	if isDone {
		return first, companions, err
	}
	return d.firstRun(ctx)
}

// firstRun runs the whole suite, traced. If that run lasts longer than slowSuite, firstRun starts the companions and the partial
// profile without waiting for it to end.
func (d *draft) firstRun(ctx context.Context) (first *trial.Outcome, companions []*trial.Outcome, err error) {
	group, ctx := errgroup.WithContext(ctx)
	whileFirstRuns, firstHasEnded := context.WithCancel(ctx)
	isSlow, secondHasStarted := make(chan struct{}), make(chan struct{})
	// when starts work at the given moment, unless the first run has ended by then.
	when := func(moment <-chan struct{}, work func() error) {
		group.Go(func() error {
			select {
			case <-whileFirstRuns.Done():
				return nil
			case <-moment:
				return work()
			}
		})
	}
	group.Go(func() (err error) {
		defer firstHasEnded()
		first, err = d.runTask(ctx, Task{Request: d.traced(nil), Access: d.Access, Started: sync.OnceFunc(func() {
			time.AfterFunc(slowSuite, func() { close(isSlow) })
		})})
		return err
	})
	// Three companions make four passes. The more passes a test has, the fewer failures a kill needs (see judge/chance.go), so
	// that saves most of the repeats of each kill. And if a flaky test spoils one run, three passes are left.
	companions = make([]*trial.Outcome, 3)
	if d.Schemata {
		when(isSlow, func() (err error) {
			companions[0], err = d.runTask(ctx, Task{Request: d.withSnapshots(), Access: d.Access, Started: sync.OnceFunc(func() { close(secondHasStarted) })})
			return err
		})
	}
	// The other companions and the partial profile are optional. They wait until the second run has started, so as not to take
	// the processor that it needs.
	for i := 1; i < len(companions) && d.Schemata && d.Access == Private; i++ {
		when(secondHasStarted, func() error {
			companions[i] = d.runIfIdle(ctx, d.withSnapshots())
			return nil
		})
	}
	if d.Schemata && d.options.Early != nil && d.Access == Private {
		when(secondHasStarted, func() error {
			d.profileEarly(whileFirstRuns)
			return nil
		})
	}
	err = group.Wait()
	return first, slices.DeleteFunc(companions, func(run *trial.Outcome) bool { return run == nil }), err
}

// runIfIdle carries out a trial if a processor is soon free for it. Otherwise it returns nil.
func (d *draft) runIfIdle(ctx context.Context, r trial.Request) *trial.Outcome {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	patience := time.AfterFunc(slowSuite/4, giveUp)
	outcome, _ := d.runTask(ctx, Task{Request: r, Optional: true, Started: func() { patience.Stop() }}) // The other runs report any lasting error.
	return outcome
}

// profileEarly runs each test in a process of its own, side by side, and pieces a partial profile together from those runs. It
// gives up if any run fails or has effects outside its process. It does so silently, as the full profile is on its way.
func (d *draft) profileEarly(ctx context.Context) {
	var tasks []Task
	for _, test := range d.Suite.TestNames() {
		tasks = append(tasks, Task{Request: d.traced(Plan{test}), Optional: true})
	}
	outcomes, err := d.runAll(ctx, tasks)
	if err != nil || slices.ContainsFunc(outcomes, func(run *trial.Outcome) bool { return !run.Passed() || run.Effects != trial.Effects{} }) {
		return
	}
	// A test that could tell its scratch copy from the original might fail for that reason, whatever the mutant.
	if slices.ContainsFunc(outcomes, func(run *trial.Outcome) bool { return d.Sandbox.Learn(d.Suite, run) }) {
		return
	}
	early := d.newDraft(d.options)
	early.Partial, early.Access = true, Private
	all := &trace{}
	for _, run := range outcomes {
		early.addRunAlone(all, run)
	}
	early.noteMissing(all)
	early.attribute(all)
	d.options.Early(new(early.Profile))
}

// addRunAlone appends the run of one test to all, a trace that stands in for a run of the whole suite, and adds up the costs.
func (d *draft) addRunAlone(all *trace, run *trial.Outcome) {
	t := readTrace(run)
	if len(t.tests) != 1 {
		return // The user's -run has left it out, or it is an example without output.
	}
	if all.ids == nil {
		all.ids, all.marks = t.ids, make([]wire.Marks, len(t.marks))
		d.Startup, d.Whole, d.Ends = t.startup, t.startup, run.Ended
	}
	for cell, marks := range t.marks[:min(len(t.marks), len(all.marks))] {
		all.marks[cell] |= marks
	}
	for _, s := range t.stretches {
		if s.test != noTest {
			s.test = int32(len(d.Tests))
		}
		all.stretches = append(all.stretches, s)
	}
	test := t.tests[0]
	d.Whole = Cost{d.Whole.Wall + test.Cost.Wall, d.Whole.Steps + test.Cost.Steps}
	test.End = d.Whole.Wall - d.Startup.Wall
	d.Tests = append(d.Tests, test)
	d.Peak = Peak{d.Peak.CPU + run.CPU, max(d.Peak.Memory, run.Memory), max(d.Peak.Disk, run.Disk), max(d.Peak.Processes, run.Processes)}
}
