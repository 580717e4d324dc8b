package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/bytesize"
	"github.com/gomut/gomut/internal/sys/proctree"
)

// Conditions are what all the tools in a comparison share.
type Conditions struct {
	Mode    Mode // defaults to ModeManifest
	Workers int  // defaults to all cores
}

func (c Conditions) withDefaults() (Conditions, error) {
	c.Mode = cmp.Or(c.Mode, ModeManifest)
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	if err := c.Mode.check(); err != nil {
		return c, fault.Usage(result.CodeBadFlag, "%w", err)
	}
	if c.Workers < 0 {
		return c, fault.Usage(result.CodeBadFlag, "workers is %d; give 1 or more", c.Workers)
	}
	return c, nil
}

// Warm runs a subject's tests unmutated, in a copy. That proves they pass, and builds
// their dependencies, for which the first tool would otherwise pay alone.
func Warm(ctx context.Context, subject Subject, mode Mode) error {
	subject = subject.withDefaults()
	s, err := newStage(ctx, subject)
	if err != nil {
		return err
	}
	defer s.remove()
	target := mode.effective(subject.Target, Tool{}, kind{})
	if _, err := s.scopeOf(ctx, subject.Name, target); err != nil {
		return err
	}
	goTest := func(flags ...string) (proctree.Usage, string, error) {
		return s.run(ctx, slices.Concat([]string{"go", "test", "-vet=off"}, flags, target), defaultTimeout, defaultMemory)
	}
	usage, output, err := goTest("-count=1")
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	if usage.ExitCode != 0 {
		return fault.Baseline(result.CodeTestsFail, "go test fails in a copy of %s; make it pass, then compare again:\n%s", subject.Name, output)
	}
	// Most tools begin with a coverage run, which links packages that plain tests do not.
	_, _, err = goTest("-cover", "-run=^$")
	return cmp.Or(ctx.Err(), err)
}

// Measure runs one tool in a fresh copy of subject. A tool that fails is a Row with that Status, not an error.
// Call Warm first where the time matters.
func Measure(ctx context.Context, subject Subject, tool Tool, conditions Conditions) (Row, error) {
	subject = subject.withDefaults()
	conditions, err := conditions.withDefaults()
	if err != nil {
		return Row{}, err
	}
	k, err := tool.check(conditions.Mode)
	if err != nil {
		return Row{}, err
	}
	tool.Timeout, tool.Memory = cmp.Or(tool.Timeout, Duration{defaultTimeout}), cmp.Or(tool.Memory, Size{bytesize.Size{Bytes: defaultMemory}})
	target := conditions.Mode.effective(subject.Target, tool, k)
	t := trial{tool: tool, kind: k, target: target, row: Row{
		Subject:            subject.Name,
		Tool:               tool.Name,
		Target:             subject.Target.String(),
		EffectiveTarget:    target.String(),
		TargetMode:         conditions.Mode,
		ManifestEquivalent: target.sameScope(subject.Target),
		ApplesToApplesKey:  fmt.Sprintf("%s:%s", conditions.Mode, target),
		Figures:            figuresOf(nil, nil),
		Workers:            tool.workers(k, conditions.Workers),
		Command:            []string{},
	}}
	if t.executable, err = exec.LookPath(cmp.Or(tool.Executable, k.name)); err != nil {
		t.fail(StatusNotInstalled, "was not found (%v); install it, or set its executable", errors.Unwrap(err))
		return t.row, nil
	}
	if t.executable, err = filepath.Abs(t.executable); err != nil {
		return Row{}, err
	}
	t.row.Version = versionOf(ctx, k, t.executable)

	s, err := newStage(ctx, subject)
	if err != nil {
		return Row{}, err
	}
	defer s.remove()
	if err := t.run(ctx, s); err != nil {
		return Row{}, err
	}
	return t.row, nil
}

// A trial fills in one Row.
type trial struct {
	tool       Tool
	kind       kind
	executable string
	target     Target
	row        Row
}

func (t *trial) run(ctx context.Context, s *stage) error {
	files, err := s.scopeOf(ctx, t.row.Subject, t.target)
	if err != nil {
		return err
	}
	report := filepath.Join(s.scratch, "report.json")
	if fixed := cmp.Or(t.tool.Report, t.kind.report); fixed != "" {
		report = filepath.Join(s.dir, fixed)
		// The subject may hold the report of an earlier run, which must not pass for this one's.
		if err := os.Remove(report); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	values := strings.NewReplacer(workersMark, strconv.Itoa(t.row.Workers), reportMark, report,
		scratchMark, s.scratch, targetMark, t.target.String())
	t.row.Command = append([]string{t.executable}, t.kind.commandLine(t.tool.Args, t.target, values)...)

	usage, output, err := s.run(ctx, t.row.Command, t.tool.Timeout.Duration, t.tool.Memory.Bytes)
	if refused, ok := errors.AsType[*fs.PathError](err); ok && refused.Path == t.executable {
		t.fail(StatusFailed, "could not be started (%v); check its executable", refused.Err)
		return nil
	}
	if err != nil {
		return fmt.Errorf("running %s: %w", t.tool.Name, err)
	}
	t.recordUsage(usage)
	t.recordReport(report, files)
	if t.row.Status == "" {
		t.row.Status = StatusOK
	} else {
		t.row.Output = output
	}
	return nil
}

func (t *trial) recordUsage(usage proctree.Usage) {
	t.row.WallSeconds, t.row.CPUSeconds = usage.Wall.Seconds(), usage.CPU.Seconds()
	t.row.PeakMemoryBytes, t.row.ExitCode = usage.PeakMemory, usage.ExitCode
	switch usage.Ending {
	case proctree.TimeLimit:
		t.fail(StatusTimeLimit, "was stopped after %s; raise its timeout", t.tool.Timeout)
	case proctree.MemoryLimit:
		t.fail(StatusMemoryLimit, "was stopped at %s; raise its memory", t.tool.Memory)
	case proctree.Interrupted:
		t.fail(StatusInterrupted, "was interrupted")
	case proctree.Exited:
		if usage.ExitCode != 0 && usage.ExitCode != t.kind.gateExit {
			t.fail(StatusFailed, "exited with status %d%s", usage.ExitCode, t.targetAdvice())
		}
		if usage.MemoryKills > 0 {
			t.note("went over %s; processes ended for that: %d", t.tool.Memory, usage.MemoryKills)
		}
		if usage.Leftovers > 0 {
			t.note("left processes running; ended afterwards: %d", usage.Leftovers)
		}
	}
}

func (t *trial) recordReport(path string, files scope) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.fail(StatusNoReport, "wrote no report for %s%s", t.target, t.targetAdvice())
		return
	}
	mutants, err := t.kind.read(data)
	if err != nil {
		t.fail(StatusBadReport, "wrote a report that cannot be read as kind %s: %v", t.kind.name, err)
		return
	}
	t.row.Figures = figuresOf(mutants, files)
	if len(mutants) == 0 {
		t.note("found no mutants in %s%s", t.target, t.targetAdvice())
	}
	if t.row.OutsideTarget > 0 {
		t.note("went beyond %s; mutants tested in other packages: %d", t.target, t.row.OutsideTarget)
	}
	if t.kind.caveat != "" {
		t.note("%s", t.kind.caveat)
	}
}

func (t *trial) targetAdvice() string {
	if t.kind.takesFolders && (len(t.target) > 1 || strings.Contains(t.target.String(), "...")) {
		return "; it takes one folder, not package patterns, so name one or use mode package-root"
	}
	return ""
}

// fail keeps only the first failure, since later ones follow from it.
func (t *trial) fail(status Status, format string, args ...any) {
	if t.row.Status == "" {
		t.row.Status = status
		t.note(format, args...)
	}
}

func (t *trial) note(format string, args ...any) {
	t.row.Findings = append(t.row.Findings, fmt.Sprintf(format, args...))
}
