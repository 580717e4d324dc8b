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

// slowSuite is how long the first run may last before other work starts beside it.
const slowSuite = time.Second

// firstRunWithLeastAccess is firstRun for a suite of which nothing is known yet. Most that link package net only talk to themselves,
// and a lease would keep their tests from running side by side. So they run without one, until they try to share something.
func (d *draft) firstRunWithLeastAccess(ctx context.Context) (first *trial.Outcome, companions []*trial.Outcome, err error) {
	if d.Access != Private || !d.Sandbox.MayShare(d.Suite, d.Binary) {
		return d.firstRun(ctx)
	}
	if d.isolates = d.Sandbox.CanIsolate(); d.isolates {
		first, companions, err = d.firstRun(ctx)
	}
	isDone := d.isolates && (err != nil || !first.HeldBack && !slices.ContainsFunc(companions, func(run *trial.Outcome) bool { return run.HeldBack }))
	d.Access, d.isolates = Shared, false
	if isDone {
		return first, companions, err
	}
	return d.firstRun(ctx)
}

// firstRun runs the whole suite, traced. If that proves slow, it does not wait for the end to start further runs,
// which it returns as the companions, nor to make a partial profile.
func (d *draft) firstRun(ctx context.Context) (first *trial.Outcome, companions []*trial.Outcome, err error) {
	group, ctx := errgroup.WithContext(ctx)
	whileFirstRuns, firstHasEnded := context.WithCancel(ctx)
	isSlow, secondHasStarted := make(chan struct{}), make(chan struct{})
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
	// Four passes spare each kill most of its repeats, and leave three if one run is spoilt by a flaky test.
	companions = make([]*trial.Outcome, 3)
	if d.Schemata {
		when(isSlow, func() (err error) {
			companions[0], err = d.runTask(ctx, Task{Request: d.withSnapshots(), Access: d.Access, Started: sync.OnceFunc(func() { close(secondHasStarted) })})
			return err
		})
	}
	// The rest is optional, and must not take the processor that the second run is about to ask for.
	for i := 1; i < len(companions) && d.Schemata && d.Access == Private; i++ {
		when(secondHasStarted, func() error {
			companions[i] = d.runIfIdle(ctx, d.withSnapshots())
			return nil
		})
	}
	if d.Schemata && d.job.Early != nil && d.Access == Private {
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

// profileEarly runs each test in a process of its own, side by side, and pieces a profile together from those that pass.
// It gives up silently, as the full profile is on its way.
func (d *draft) profileEarly(ctx context.Context) {
	var tasks []Task
	for _, test := range d.Suite.TestNames() {
		tasks = append(tasks, Task{Request: d.traced(Plan{test}), Optional: true})
	}
	outcomes, err := d.runAll(ctx, tasks)
	if err != nil || slices.ContainsFunc(outcomes, func(run *trial.Outcome) bool { return !run.Passed() || run.Effects != trial.Effects{} }) {
		return
	}
	// A test that could tell its scratch copy from the original would fail for that reason with every mutant.
	if slices.ContainsFunc(outcomes, func(run *trial.Outcome) bool { return d.Sandbox.Learn(d.Suite, run) }) {
		return
	}
	early := d.newDraft(d.job)
	early.Partial, early.Access = true, Private
	all := &trace{}
	for _, run := range outcomes {
		early.addRunAlone(all, run)
	}
	early.noteMissing(all)
	early.attribute(all)
	d.job.Early(new(early.Profile))
}

// addRunAlone appends the run of one test to a trace that stands for the whole suite.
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
