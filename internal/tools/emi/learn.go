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

// learningRuns is how often the original runs without probes, and how often with them, before any variant runs.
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

// explainBuild words the error for an original that does not build. Under the default configuration the user's code is at
// fault, and under any other the configuration is.
func (r *tester) explainBuild(err error, isDefault bool) error {
	if _, failed := errors.AsType[*gocmd.Failure](err); !failed {
		return err
	}
	if isDefault {
		return project.DoesNotBuild(err)
	}
	return fault.Baseline(result.CodeBuildFails, "%s does not build under %q; correct that configuration or leave it out:\n%w", r.suite.Path, r.configuration.name, err)
}

// learnRound runs the original several times. If every run passes, it sets the expectation, and limits for the variants that
// lie well above what those runs needed, and reports true. After a failure it adapts the request for another round.
//
// The runs with probes count towards the expectation too. That binary is laid out differently in memory, as a variant will be,
// so output that holds addresses is found to vary, and is not compared.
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

// adapt responds to a failure of the original. If the sandbox denied a write, it lets the tests write to more places. Otherwise
// it leaves out the test that failed. It returns an error if neither can help.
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
