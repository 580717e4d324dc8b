package emi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/tools/emi/prune"
	"github.com/gomut/gomut/internal/trial"
)

// A tester builds and runs one package's tests under one configuration.
type tester struct {
	*subject
	configuration configuration

	original  binary
	request   trial.Request // how to run the tests; each run fills in the binary
	buildTime time.Duration // how long a variant's build may take before it counts as a crash
	expected  expectation
	defects   []Defect
}

// A binary is a built suite, in a directory of its own.
type binary struct{ dir, path string }

func (b binary) remove() { _ = os.RemoveAll(b.dir) } // Whatever stays is removed with the sandbox.

func (r *tester) build(ctx context.Context, files prune.Files) (binary, error) {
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
func (r *tester) buildProbe(ctx context.Context, set prune.Set) (binary, string, error) {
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

func (r *tester) run(ctx context.Context, w *trial.Worker, b binary) (observation, *trial.Outcome, error) {
	request := r.request
	request.Binary = b.path
	outcome, err := w.Run(ctx, request)
	if err != nil {
		return observation{}, nil, err
	}
	// Worker.Output would leave out the middle of a long output.
	printed, err := w.WholeOutput()
	if err != nil {
		return observation{}, nil, fmt.Errorf("reading what the tests printed: %w", err)
	}
	output := r.scratchPath.ReplaceAllString(string(printed), "<scratch>")
	o := observation{failure: string(outcome.Failure), excerpt: failureLines(output, outcome), failed: outcome.Failed}
	o.readOutput(output)
	return o, outcome, nil
}

// failureLines returns the output from the start of the test that failed to that of the next.
func failureLines(output string, outcome *trial.Outcome) string {
	if outcome.Passed() {
		return ""
	}
	const run = "=== RUN   "
	culprit := run + outcome.Culprit()
	start := strings.Index(output, culprit+"\n")
	if start < 0 {
		start = max(0, strings.LastIndex(output, run))
	}
	var kept strings.Builder
	// The control characters are those that -test.v=test2json adds.
	for line := range strings.Lines(strings.NewReplacer("\x16", "", "\x0e", "", "\x0f", "").Replace(output[start:])) {
		if strings.HasPrefix(line, run) && !strings.HasPrefix(line, culprit) && kept.Len() > 0 {
			break
		}
		if !strings.HasPrefix(line, "=== ") && !strings.Contains(line, "--- PASS: ") {
			kept.WriteString(line)
		}
	}
	return clip(kept.String())
}

// A rejection is the error for a variant that the compiler refused with an ordinary compile error. That is no defect of the
// compiler, unlike a crash.
type rejection struct{ output string }

func (r *rejection) Error() string { return r.output }

var crashSign = regexp.MustCompile(`(?m)internal compiler error|^goroutine \d+ .*\[|: signal: `)

// buildVariant returns a variant's binary. If the build crashes or hangs, it returns a difference that says so instead. If the
// variant does not compile, the error is a [rejection].
func (r *tester) buildVariant(ctx context.Context, set prune.Set) (binary, []Difference, error) {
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
	case failure.IsCompileError() && !crashSign.MatchString(failure.Output):
		return b, nil, &rejection{failure.Output}
	}
	return b, []Difference{{Crash, "", "builds", failure.Output}}, nil
}

// try builds a variant, runs it once, and returns how it differs.
func (r *tester) try(ctx context.Context, w *trial.Worker, set prune.Set) ([]Difference, error) {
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
