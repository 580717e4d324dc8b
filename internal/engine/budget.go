package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/sys/bytesize"
	"github.com/gomut/gomut/internal/sys/cores"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// This file sets how much a pass may use in all, and how much of that each trial gets. Package schedule enforces the totals.

// The least memory and processes that a trial is allowed. If its allowance proves too small, it is run again with more.
const (
	leastMemory    = 128 << 20
	leastProcesses = 16
	// memoryOfBuild is set aside for a run of the go command. It is an estimate, and is not enforced.
	memoryOfBuild = 1 << 30
)

// newBudget takes half of the memory and processes that the machine or its container has, and leaves the rest to other
// programs. Unless the user has limited the parallelism, there are many more workers than processors, because a trial that
// sleeps or waits lends its processor to another.
func (e *Engine) newBudget() schedule.Budget {
	const waitingWorkers = 64
	memory, processes := sandbox.Capacity()
	flags := &e.code.project.Go.Flags
	workers := flags.Workers(e.options.Workers)
	b := schedule.Budget{
		Processors: min(workers, cores.Count()), Workers: workers, LeaseWorkers: workers,
		Memory: cmp.Or(e.options.TotalMemory, memory/2), Processes: max(processes/2, leastProcesses),
	}
	if e.options.Workers == 0 && !flags.Serial {
		b.Workers = max(waitingWorkers, 2*cores.Count())
	}
	return b
}

// A run is a trial as the scheduler sees it.
type run struct {
	request  trial.Request
	priority schedule.Priority
	needs    schedule.Needs
	ctx      context.Context // may be nil; once it is cancelled, the trial is stopped and its outcome is dropped
	// around, unless it is nil, is called on the worker just before the trial. What it returns is called just after.
	around func(*trial.Worker, *trial.Request) (after func())
}

// runOf sets the needs of a mutant's trial or a check, from the peak that the probe measured and a margin. A trial that mostly
// computes gets at least shareOfMemory, since few such trials run at once. A trial that mostly waits gets only what it is
// likely to need, so that many fit in the budget.
func (p *pass) runOf(t judge.Trial, priority schedule.Priority) run {
	profile := t.Suite.Profile
	memory := max(leastMemory, 2*profile.Peak.Memory)
	if !profile.MostlyWaits() {
		memory = max(memory, p.shareOfMemory())
	}
	if limit := t.Request.Limits.Memory; limit > 0 {
		memory = min(memory, limit)
	}
	t.Request.CPUBound = t.Request.CPUBound && !t.Calm
	return run{request: t.Request, priority: priority, needs: schedule.Needs{
		Worker: true, WorkerNumber: t.Worker, Calm: t.Calm, Lease: leaseFor(t.Access), Memory: memory, Processes: max(leastProcesses, 4*profile.Peak.Processes),
	}}
}

// runOfProbe sets the needs of a probe's trial. A run of the whole suite gets a large allowance, since its needs are not known
// yet, and repeating it with a larger one would be expensive.
func (p *pass) runOfProbe(ctx context.Context, task probe.Task) run {
	needs := schedule.Needs{Worker: true, Lease: leaseFor(task.Access), Memory: 2 * leastMemory, Processes: 4 * leastProcesses}
	if task.Plan == nil {
		needs.Memory, needs.Processes = max(needs.Memory, p.shareOfMemory()), max(needs.Processes, p.shareOfProcesses())
	}
	r := run{request: task.Request, priority: priorityOfProbe(task), needs: needs, ctx: ctx}
	if task.Started != nil {
		r.around = func(*trial.Worker, *trial.Request) func() {
			task.Started()
			return func() {}
		}
	}
	return r
}

// shareOfMemory divides a quarter of the budget among the trials that compute. The rest is kept for the many that wait,
// for builds, and for the trials that have run short and must be given more.
func (p *pass) shareOfMemory() uint64 { return p.budget.Memory / uint64(4*p.budget.Processors) }

// shareOfProcesses does the same for processes, of which a container may have few.
func (p *pass) shareOfProcesses() int { return p.budget.Processes / (4 * p.budget.Processors) }

func needsOfBuild() schedule.Needs { return schedule.Needs{Worker: true, Memory: memoryOfBuild} }

// addRun adds a trial, and calls done with its outcome. It returns an action that ends after that call, for others to depend
// on.
//
// A trial that runs short of its allowance has shown nothing, so it waits for a larger one and starts again. If the allowance
// cannot grow, a mutant's trial ends with an outcome that says RanShort, and an unmutated trial fails the whole pass.
func (p *pass) addRun(r run, done func(*trial.Outcome)) *schedule.Action {
	end := &schedule.Action{Priority: priorityOfBookkeeping()}
	p.attemptRun(r, func(outcome *trial.Outcome) {
		done(outcome)
		p.scheduler.Add(end)
	})
	return end
}

func (p *pass) attemptRun(r run, done func(*trial.Outcome)) {
	var outcome *trial.Outcome
	p.scheduler.Add(&schedule.Action{
		Priority: r.priority, Needs: r.needs,
		Run: func(ctx context.Context, grant schedule.Grant) (err error) {
			if r.ctx != nil {
				ctx = r.ctx
			}
			outcome, err = p.execute(ctx, r, grant)
			if ctx.Err() != nil { // Nobody waits for the outcome any more.
				outcome, err = nil, nil
			}
			return err
		},
		Done: func() {
			larger := p.enlarge(r)
			switch {
			case outcome == nil:
			case outcome.RanShort && larger != r.needs:
				r.needs = larger
				p.attemptRun(r, done)
			case outcome.RanShort && r.request.Mutant == "" && r.request.Patch == nil:
				p.scheduler.Fail(fmt.Errorf("without any mutant, the tests of %s need more than the %s of memory or the %d processes that a run may use; "+
					"raise --total-memory, or leave tests out with -- -skip", r.request.Suite.Path, bytesize.Size{Bytes: larger.Memory}, larger.Processes))
			default:
				done(outcome)
			}
		},
	})
}

func (p *pass) execute(ctx context.Context, r run, grant schedule.Grant) (*trial.Outcome, error) {
	worker, err := p.pool.Worker(grant.Worker)
	if err != nil {
		return nil, err
	}
	if r.around != nil {
		defer r.around(worker, &r.request)()
	}
	return worker.RunWithin(ctx, r.request, trial.Allowance{Memory: grant.Memory, Processes: grant.Processes, Idle: grant.Idle})
}

// enlarge returns the needs for the next try of a trial that ran short. They are unchanged if they have reached their limits.
func (p *pass) enlarge(r run) schedule.Needs {
	const growth, mostProcesses = 8, 1024
	needs := r.needs
	needs.Memory = max(needs.Memory, min(growth*needs.Memory, p.budget.Memory, cmp.Or(r.request.Limits.Memory, p.budget.Memory)))
	needs.Processes = max(needs.Processes, min(growth*needs.Processes, p.budget.Processes, mostProcesses))
	return needs
}
