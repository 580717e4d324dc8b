package emi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/emi/prune"
	"github.com/gomut/gomut/internal/gocmd"
	"github.com/gomut/gomut/internal/trial"
)

// A rig builds and runs one package's tests under one configuration.
type rig struct {
	*subject
	configuration configuration

	original  binary
	request   trial.Request // but for the binary
	buildTime time.Duration // allowed for a variant
	expected  expectation
	findings  []Finding
}

// A binary is a built suite, in a directory of its own.
type binary struct{ dir, path string }

func (b binary) remove() { _ = os.RemoveAll(b.dir) } // what stays goes with the sandbox

func (r *rig) build(ctx context.Context, files prune.Files) (binary, error) {
	dir, err := os.MkdirTemp(r.builder.Dir, "build")
	if err != nil {
		return binary{}, fmt.Errorf("making room for a test binary: %w", err)
	}
	b := binary{dir: dir}
	if b.path, err = r.builder.Variant(ctx, dir, r.suite, r.configuration.Setup, files); err != nil {
		b.remove()
	}
	return b, err
}

// buildProbe builds the original with probes before the statements of set, and returns the directory that they write to.
func (r *rig) buildProbe(ctx context.Context, set prune.Set) (binary, string, error) {
	notes, err := os.MkdirTemp(r.notes, "probe")
	if err != nil {
		return binary{}, "", fmt.Errorf("making room for a probe: %w", err)
	}
	b, err := r.build(ctx, r.program.Probe(set, notes))
	if err != nil {
		err = fmt.Errorf("%s does not build with gomut's probes (%s); leave the package out:\n%w", r.suite.Path, r.configuration.name, err)
	}
	return b, notes, err
}

func (r *rig) run(ctx context.Context, w *trial.Worker, b binary) (observation, *trial.Outcome, error) {
	request := r.request
	request.Binary = b.path
	outcome, err := w.Run(ctx, request)
	if err != nil {
		return observation{}, nil, err
	}
	o := observation{failure: string(outcome.Failure), excerpt: failureLines(w.Output(), outcome), failed: outcome.Failed}
	o.readOutput(w.Output())
	for name, test := range o.tests {
		o.tests[name] = record{test.outcome, r.scratchPath.ReplaceAllString(test.output, "<scratch>")}
	}
	return o, outcome, nil
}

// failureLines returns the output without that of the tests which began before the one that failed.
func failureLines(output string, outcome *trial.Outcome) string {
	if outcome.Passed() {
		return ""
	}
	start := strings.LastIndex(output, "=== RUN ")
	if at := strings.Index(output, "=== RUN   "+outcome.Culprit()+"\n"); at >= 0 {
		start = at
	}
	return clip(strings.NewReplacer("\x16", "", "\x0e", "", "\x0f", "").Replace(output[max(0, start):]))
}

// A rejection is a build that failed in an orderly way, which says nothing about the compiler.
type rejection struct{ output string }

func (r *rejection) Error() string { return r.output }

var (
	crashSign  = regexp.MustCompile(`(?m)internal compiler error|^goroutine \d+ .*\[|: signal: `)
	diagnostic = regexp.MustCompile(`\.go:\d+(:\d+)?: `)
)

// buildVariant returns a binary, or the crash that prevented it, or a [rejection].
func (r *rig) buildVariant(ctx context.Context, set prune.Set) (binary, []Difference, error) {
	files, err := r.program.Delete(set)
	if err != nil {
		return binary{}, nil, err
	}
	limited, cancel := context.WithTimeout(ctx, r.buildTime)
	defer cancel()
	b, err := r.build(limited, files)
	failure, failed := errors.AsType[*gocmd.Failure](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return b, []Difference{{Crash, "", "builds", "no end after " + r.buildTime.Round(time.Second).String()}}, nil
	case !failed:
		return b, nil, err
	case strings.Contains(failure.Output, "no space left on device"):
		return b, nil, fmt.Errorf("the disk is full; make room, or point TMPDIR elsewhere:\n%w", err)
	case diagnostic.MatchString(failure.Output) && !crashSign.MatchString(failure.Output):
		return b, nil, &rejection{failure.Output}
	}
	return b, []Difference{{Crash, "", "builds", failure.Output}}, nil
}

// try builds a variant, runs it once, and returns how it differs.
func (r *rig) try(ctx context.Context, w *trial.Worker, set prune.Set) ([]Difference, error) {
	b, crash, err := r.buildVariant(ctx, set)
	if err != nil || crash != nil {
		return crash, err
	}
	defer b.remove()
	o, _, err := r.run(ctx, w, b)
	if err != nil {
		return nil, err
	}
	return r.expected.compare(o), nil
}
