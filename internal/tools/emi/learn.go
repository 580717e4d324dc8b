package emi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/tools/emi/prune"
	"github.com/gomut/gomut/internal/trial"
)

// learningRuns is how often the original runs plain, and how often with probes, before any variant does.
const learningRuns = 3

// learn runs the original, and returns the statements that ran. Tests that do not always pass are left out from then on.
// With mustPass, one that never passes is an error.
func (r *tester) learn(ctx context.Context, w *trial.Worker, mustPass bool) (reached prune.Set, err error) {
	began := time.Now()
	if r.original, err = r.build(ctx, nil); err != nil {
		return nil, r.explainBuild(err, mustPass)
	}
	probe, notes, err := r.buildProbe(ctx, r.program.All())
	if err != nil {
		return nil, err
	}
	defer probe.remove()
	r.buildTime = max(5*time.Minute, 10*time.Since(began))
	r.request = trial.Request{
		Suite: r.suite, Args: []string{"-test.v=test2json"},
		Limits: trial.Limits{Clock: r.builder.Project.Go.Flags.Timeout},
	}
	for isSettled := false; !isSettled; {
		if isSettled, err = r.learnRound(ctx, w, probe, mustPass); err != nil {
			return nil, err
		}
	}
	return prune.Reached(notes)
}

func (r *tester) explainBuild(err error, isPlain bool) error {
	if _, failed := errors.AsType[*gocmd.Failure](err); !failed {
		return err
	}
	if isPlain {
		return project.DoesNotBuild(err)
	}
	return fault.Baseline(result.CodeBuildFails, "%s does not build under %q; correct that configuration or leave it out:\n%w", r.suite.Path, r.configuration.name, err)
}

// learnRound either sees every run pass and sets the expectation and the limits, or changes the request for another round.
// The probed binary's runs count too: it is laid out differently, so output that holds addresses shows as unsteady.
func (r *tester) learnRound(ctx context.Context, w *trial.Worker, probe binary, mustPass bool) (isSettled bool, err error) {
	var runs []observation
	limits := trial.Limits{Clock: 10 * time.Second, Memory: 1 << 30, Disk: 1 << 30}
	hasEnded := true
	for _, b := range slices.Repeat([]binary{r.original, probe}, learningRuns) {
		o, outcome, err := r.run(ctx, w, b)
		if err != nil {
			return false, err
		}
		if !outcome.Passed() {
			return false, r.adapt(ctx, w, o, outcome, mustPass && b == r.original)
		}
		runs, hasEnded = append(runs, o), hasEnded && outcome.Ended
		limits.Clock = max(limits.Clock, 10*outcome.Wall)
		limits.Memory, limits.Disk = max(limits.Memory, 4*outcome.Memory), max(limits.Disk, 4*outcome.Disk)
	}
	for _, o := range runs {
		r.expected.narrow(o)
	}
	r.request.Limits, r.request.Expect.Ended = limits, hasEnded
	return true, nil
}

// adapt responds to a failure of the original by raising the limits or by leaving out the test that failed.
func (r *tester) adapt(ctx context.Context, w *trial.Worker, o observation, outcome *trial.Outcome, mustPass bool) error {
	roomy := trial.Room{Home: true, Temp: trial.BesideCode}
	switch {
	case outcome.Denied != "" && r.request.Room != roomy:
		r.request.Room = roomy
		return nil
	case outcome.Denied != "":
		return fault.Baseline(result.CodeSandboxDenied, "the tests of %s write to %s, outside their sandbox; allow that with --allow-write", r.suite.Path, outcome.Denied)
	}
	culprit := outcome.Culprit()
	isHopeless := culprit == "" || slices.Contains(r.request.Skip, culprit)
	if !isHopeless && mustPass {
		passes, err := r.everPasses(ctx, w, culprit)
		if err != nil {
			return err
		}
		isHopeless = !passes
	}
	if isHopeless {
		return fault.Baseline(result.CodeTestsFail, "the tests of %s fail with nothing deleted (%s); fix them, or leave them out with -- -skip:\n%s",
			r.suite.Path, r.configuration.name, strings.TrimSpace(o.excerpt))
	}
	r.request.Skip = append(r.request.Skip, culprit)
	r.note(fmt.Sprintf("%s.%s is left out (%s): it does not always pass with nothing deleted", r.suite.Path, culprit, r.configuration.name))
	return nil
}

func (r *tester) everPasses(ctx context.Context, w *trial.Worker, test string) (bool, error) {
	for range repeats {
		o, _, err := r.run(ctx, w, r.original)
		if err != nil || !slices.Contains(o.failed, test) {
			return true, err
		}
	}
	return false, nil
}
