package engine

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/selection/coverprofile"
	"github.com/gomut/gomut/internal/trial"
)

// A probeRunner is the [probe.Runner] that turns each request into an action, and waits for it.
type probeRunner struct{ *pass }

func (r probeRunner) Run(ctx context.Context, task probe.Task) (*trial.Outcome, error) {
	return r.await(ctx, r.runOfProbe(ctx, task))
}

// await adds a trial to the scheduler, and blocks until it has an outcome.
func (r probeRunner) await(ctx context.Context, run run) (*trial.Outcome, error) {
	ended := make(chan *trial.Outcome, 1)
	r.scheduler.Post(func() { r.addRun(run, func(outcome *trial.Outcome) { ended <- outcome }) })
	select {
	case outcome := <-ended:
		return outcome, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r probeRunner) Plain(ctx context.Context, suite *project.Suite) (string, error) {
	return r.build(ctx, func() (string, error) { return r.code.builder.Plain(ctx, suite) })
}

func (r probeRunner) Cover(ctx context.Context, task probe.Task, packages []string) (*coverprofile.Profile, error) {
	var err error
	task.Binary, err = r.build(ctx, func() (string, error) { return r.code.builder.Covered(ctx, task.Suite, packages) })
	if err != nil {
		return nil, ctx.Err()
	}
	defer os.RemoveAll(filepath.Dir(task.Binary))
	// The cover profile is read while the worker is still held, since the worker's next trial could overwrite it.
	var counts *coverprofile.Profile
	run := r.runOfProbe(ctx, task)
	run.around = func(w *trial.Worker, request *trial.Request) func() {
		path := w.File("cover.out")
		request.Args = append([]string{"-test.coverprofile=" + path}, request.Args...)
		return func() { counts, _ = coverprofile.Read(path) }
	}
	if outcome, err := r.await(ctx, run); err != nil || !outcome.Passed() {
		return nil, err
	}
	return counts, nil
}

// build runs a go command as an action, so that it counts against the budget, and blocks until it has ended.
func (r probeRunner) build(ctx context.Context, build func() (string, error)) (string, error) {
	type built struct {
		binary string
		err    error
	}
	ended := make(chan built, 1)
	r.scheduler.Post(func() {
		r.scheduler.Add(&schedule.Action{Priority: priorityOfBuild(0), Needs: needsOfBuild(), Run: func(context.Context, schedule.Grant) error {
			binary, err := build()
			ended <- built{binary, err}
			return nil
		}})
	})
	select {
	case b := <-ended:
		return b.binary, b.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
