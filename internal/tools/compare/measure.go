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
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/bytesize"
	"github.com/gomut/gomut/internal/sys/cores"
	"github.com/gomut/gomut/internal/sys/proctree"
)

// Conditions are what all the tools in a comparison share.
type Conditions struct {
	Mode    Mode // defaults to ModeManifest
	Workers int  // defaults to all cores
}

func (c Conditions) withDefaults() (Conditions, error) {
	c.Mode = cmp.Or(c.Mode, ModeManifest)
	c.Workers = cmp.Or(c.Workers, cores.Count())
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
	// Most tools begin with a coverage run, which links packages that a run without -cover does not.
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
	m := measurement{tool: tool, kind: k, target: target, row: Row{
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
	if m.executable, err = exec.LookPath(cmp.Or(tool.Executable, k.name)); err != nil {
		m.fail(StatusNotInstalled, "was not found (%v); install it, or set its executable", errors.Unwrap(err))
		return m.row, nil
	}
	if m.executable, err = filepath.Abs(m.executable); err != nil {
		return Row{}, err
	}
	m.row.Version = versionOf(ctx, k, m.executable)

	s, err := newStage(ctx, subject)
	if err != nil {
		return Row{}, err
	}
	defer s.remove()
	if err := m.run(ctx, s); err != nil {
		return Row{}, err
	}
	return m.row, nil
}

// A measurement fills in one Row.
type measurement struct {
	tool       Tool
	kind       kind
	executable string
	target     Target
	row        Row
}

func (m *measurement) run(ctx context.Context, s *stage) error {
	files, err := s.scopeOf(ctx, m.row.Subject, m.target)
	if err != nil {
		return err
	}
	report := filepath.Join(s.scratch, "report.json")
	if fixed := cmp.Or(m.tool.Report, m.kind.report); fixed != "" {
		report = filepath.Join(s.dir, fixed)
		// The subject may hold the report of an earlier run, which must not pass for this one's.
		if err := os.Remove(report); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	values := strings.NewReplacer(workersPlaceholder, strconv.Itoa(m.row.Workers), reportPlaceholder, report,
		scratchPlaceholder, s.scratch, targetPlaceholder, m.target.String())
	m.row.Command = append([]string{m.executable}, m.kind.commandLine(m.tool.Args, m.target, values)...)

	usage, output, err := s.run(ctx, m.row.Command, m.tool.Timeout.Duration, m.tool.Memory.Bytes)
	if refused, ok := errors.AsType[*fs.PathError](err); ok && refused.Path == m.executable {
		m.fail(StatusFailed, "could not be started (%v); check its executable", refused.Err)
		return nil
	}
	if err != nil {
		return fmt.Errorf("running %s: %w", m.tool.Name, err)
	}
	m.recordUsage(usage)
	m.recordReport(report, files)
	if m.row.Status == "" {
		m.row.Status = StatusOK
	} else {
		m.row.Output = output
	}
	return nil
}

func (m *measurement) recordUsage(usage proctree.Usage) {
	m.row.WallSeconds, m.row.CPUSeconds = usage.Wall.Seconds(), usage.CPU.Seconds()
	m.row.PeakMemoryBytes, m.row.ExitCode = usage.PeakMemory, usage.ExitCode
	switch usage.Ending {
	case proctree.TimeLimit:
		m.fail(StatusTimeLimit, "was stopped after %s; raise its timeout", m.tool.Timeout)
	case proctree.MemoryLimit:
		m.fail(StatusMemoryLimit, "was stopped at %s; raise its memory", m.tool.Memory)
	case proctree.Interrupted:
		m.fail(StatusInterrupted, "was interrupted")
	case proctree.Exited:
		if usage.ExitCode != 0 && usage.ExitCode != m.kind.gateExit {
			m.fail(StatusFailed, "exited with status %d%s", usage.ExitCode, m.targetAdvice())
		}
		if usage.MemoryKills > 0 {
			m.note("went over %s; processes ended for that: %d", m.tool.Memory, usage.MemoryKills)
		}
		if usage.Stragglers > 0 {
			m.note("left processes running; ended afterwards: %d", usage.Stragglers)
		}
	}
}

func (m *measurement) recordReport(path string, files scope) {
	data, err := os.ReadFile(path)
	if err != nil {
		m.fail(StatusNoReport, "wrote no report for %s%s", m.target, m.targetAdvice())
		return
	}
	mutants, err := m.kind.read(data)
	if err != nil {
		m.fail(StatusBadReport, "wrote a report that cannot be read as kind %s: %v", m.kind.name, err)
		return
	}
	m.row.Figures = figuresOf(mutants, files)
	if len(mutants) == 0 {
		m.note("found no mutants in %s%s", m.target, m.targetAdvice())
	}
	if m.row.OutsideTarget > 0 {
		m.note("went beyond %s; mutants tested in other packages: %d", m.target, m.row.OutsideTarget)
	}
	if m.kind.caveat != "" {
		m.note("%s", m.kind.caveat)
	}
}

func (m *measurement) targetAdvice() string {
	if m.kind.takesFolders && (len(m.target) > 1 || strings.Contains(m.target.String(), "...")) {
		return "; it takes one folder, not package patterns, so name one or use mode package-root"
	}
	return ""
}

// fail keeps only the first failure, since later ones follow from it.
func (m *measurement) fail(status Status, format string, args ...any) {
	if m.row.Status == "" {
		m.row.Status = status
		m.note(format, args...)
	}
}

func (m *measurement) note(format string, args ...any) {
	m.row.Remarks = append(m.row.Remarks, fmt.Sprintf(format, args...))
}
