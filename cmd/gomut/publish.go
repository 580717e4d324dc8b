package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/report/gate"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A publisher writes the reports of a run, and applies the gates.
type publisher struct {
	*environment
	targets     []report.Target
	gates       gate.Gates
	maxFindings *int
}

// publisher checks the report flags and reads the baseline, so that a mistake shows before a long run and not after it.
func (f *reportFlags) publisher(env *environment) (p publisher, err error) {
	p = publisher{env, f.Report, gate.Gates{FailUnder: f.FailUnder}, f.MaxFindings}
	if len(p.targets) == 0 {
		p.targets = []report.Target{{Format: report.Text}}
	}
	env.jsonErrors = p.placeForJSONErrors()
	if err := report.Validate(p.targets, env.dir); err != nil {
		return p, fault.Usage(result.CodeBadOutput, "%w", err)
	}
	if f.MaxFindings != nil && *f.MaxFindings < 0 {
		return p, fault.Usage(result.CodeBadFlag, "--max-findings %d is negative; give a count, or 0 for all", *f.MaxFindings)
	}
	if f.Baseline != "" {
		if p.gates.Baseline, err = readBaseline(f.Baseline); err != nil {
			return p, fault.Usage(result.CodeBadReportFile, "--baseline: %w", err)
		}
	}
	return p, nil
}

// placeForJSONErrors returns the stream for [environment.jsonErrors], or nil if no JSON report was asked for. The error never
// goes to the report's own file, because that may hold an earlier report which serves as the baseline.
func (p publisher) placeForJSONErrors() io.Writer {
	switch {
	case !slices.ContainsFunc(p.targets, func(t report.Target) bool { return t.Format == report.JSON }):
		return nil
	case slices.ContainsFunc(p.targets, func(t report.Target) bool { return t.Format != report.JSON && t.Path == "" }):
		return p.stderr // Whatever reads standard output expects another format.
	}
	return p.stdout
}

// paths returns the files that the reports go to. It is an error if a report would overwrite one of the store's files.
func (p publisher) paths(storeFiles []string) (paths []string, err error) {
	for _, target := range p.targets {
		if target.Path == "" {
			continue
		}
		path := fspath.From(p.dir, target.Path)
		if slices.ContainsFunc(storeFiles, func(file string) bool { return fspath.Real(file) == fspath.Real(path) }) {
			return nil, fault.Usage(result.CodeBadOutput, "--report would overwrite the store, %s; name another file", target.Path)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// write writes the reports without applying the gates.
func (p publisher) write(rep *result.Report, roots result.Roots) error {
	p.jsonErrors = nil
	writer := report.Writer{Roots: roots, Dir: p.dir, Stdout: p.stdout, MaxFindings: p.maxFindings}
	if baseline := p.gates.Baseline; baseline != nil {
		writer.IsNew = func(m *result.Mutant) bool { return !baseline.Accepts(m) }
	}
	err := writer.Write(rep, p.targets)
	for _, target := range p.targets {
		if target.Format == report.HTML && target.Path != "" && err == nil {
			fmt.Fprintln(p.stderr, "gomut: open", target.Path, "in a browser")
		}
	}
	return err
}

// publish writes the reports, with the gates' decisions in them, and returns an error if a gate fails.
func (p publisher) publish(rep *result.Report, roots result.Roots) error {
	position := func(m *result.Mutant) string { return roots.Position(m, p.dir) }
	rep = new(*rep) // This is a copy, so that the caller's report stays as it is.
	if p.gates.Baseline != nil {
		rep.Notices = slices.Concat(rep.Notices, p.gates.Baseline.LostKills(rep.Mutants, position))
	}
	rep.Gates = p.gates.Decide(rep, position)
	if err := p.write(rep, roots); err != nil {
		return err
	}
	passes, err := p.gates.Check(rep, position)
	for _, pass := range passes {
		fmt.Fprintln(p.stderr, "gomut:", pass)
	}
	return err
}
