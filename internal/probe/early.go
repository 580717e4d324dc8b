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

// This file makes the first run of a suite, and uses the wait for it. It starts repeats of the whole suite beside the first run,
// which are called its companions. If the first run is slow, it also runs each test in a process of its own, to piece together a
// partial profile on which the mutants' trials can begin. See "Starting early" in docs/architecture.md.

// slowSuite is how long the first run may last before other work starts beside it, even if no processor is idle.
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

// firstRun runs the whole suite, traced. The second run starts beside it at once if a processor is idle and the suite is
// taken to be Private. If the first lasts longer than slowSuite, the second starts in any case, and then the other companions and the
// partial profile.
func (d *draft) firstRun(ctx context.Context) (first *trial.Outcome, companions []*trial.Outcome, err error) {
	group, ctx := errgroup.WithContext(ctx)
	whileFirstRuns, firstHasEnded := context.WithCancel(ctx)
	hasStarted, isSlow, secondHasStarted := make(chan struct{}), make(chan struct{}), make(chan struct{})
	// await waits for some moments, and reports false if the first run ends before they have all come.
	await := func(moments ...<-chan struct{}) bool {
		for _, moment := range moments {
			select {
			case <-whileFirstRuns.Done():
				return false
			case <-moment:
			}
		}
		return true
	}
	group.Go(func() (err error) {
		defer firstHasEnded()
		first, err = d.runTask(ctx, Task{Request: d.traced(nil), Access: d.Access, Started: sync.OnceFunc(func() {
			close(hasStarted)
			time.AfterFunc(slowSuite, func() { close(isSlow) })
		})})
		return err
	})
	// Three companions make four passes. The more passes a test has, the fewer failures a kill needs (see judge/chance.go), so
	// that saves most of the repeats of each kill. And if a flaky test spoils one run, three passes are left.
	companions = make([]*trial.Outcome, 3)
	group.Go(func() (err error) {
		started := sync.OnceFunc(func() { close(secondHasStarted) })
		if d.Schemata && d.Access == Private && await(hasStarted) {
			companions[0] = d.runIfIdle(ctx, whileFirstRuns, started)
		}
		if d.Schemata && companions[0] == nil && await(isSlow) {
			companions[0], err = d.runTask(ctx, Task{Request: d.withSnapshots(), Access: d.Access, Started: started})
		}
		return err
	})
	// The other companions and the partial profile are optional. They wait until the second run has started, so as not to take
	// the processor that it needs.
	optionally := func(work func()) {
		group.Go(func() error {
			if d.Access == Private && await(isSlow, secondHasStarted) {
				work()
			}
			return nil
		})
	}
	for i := 1; i < len(companions); i++ {
		optionally(func() { companions[i] = d.runIfIdle(ctx, whileFirstRuns, func() {}) })
	}
	if d.options.Early != nil {
		optionally(func() { d.profileEarly(whileFirstRuns) })
	}
	err = group.Wait()
	return first, slices.DeleteFunc(companions, func(run *trial.Outcome) bool { return run == nil }), err
}

// runIfIdle runs the whole suite with snapshots, if a processor is free for it soon, and before the context waiting ends.
// Otherwise it returns nil.
func (d *draft) runIfIdle(ctx, waiting context.Context, started func()) *trial.Outcome {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	waiting, stopWaiting := context.WithTimeout(waiting, slowSuite/4)
	defer stopWaiting()
	keep := context.AfterFunc(waiting, giveUp)
	outcome, _ := d.runTask(ctx, Task{Request: d.withSnapshots(), Optional: true, Started: func() { // The other runs report any lasting error.
		keep()
		started()
	}})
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
