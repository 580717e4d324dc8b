package main

import (
	"fmt"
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
	targets []report.Target
	gates   gate.Gates
}

// publisher finds what is wrong with the flags before a long run does.
func (f *reportFlags) publisher(env *environment) (p publisher, err error) {
	p = publisher{env, f.Report, gate.Gates{FailUnder: f.FailUnder}}
	if len(p.targets) == 0 {
		p.targets = []report.Target{{Format: report.Text}}
	}
	if err := report.Validate(p.targets, env.dir); err != nil {
		return p, fault.Usage(result.CodeBadOutput, "%w", err)
	}
	if f.Baseline != "" {
		if p.gates.Baseline, err = report.ReadFile(f.Baseline); err != nil {
			return p, fault.Usage(result.CodeBadReportFile, "--baseline: %w", err)
		}
	}
	return p, p.gates.Validate()
}

// paths returns the files that the reports go to, unless one of them is the store's.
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

func (p publisher) write(rep *result.Report, roots result.Roots) error {
	err := report.Writer{Roots: roots, Dir: p.dir, Stdout: p.stdout}.Write(rep, p.targets)
	for _, target := range p.targets {
		if target.Format == report.HTML && target.Path != "" && err == nil {
			fmt.Fprintln(p.stderr, "gomut: open", target.Path, "in a browser")
		}
	}
	return err
}

func (p publisher) publish(rep *result.Report, roots result.Roots) error {
	if err := p.write(rep, roots); err != nil {
		return err
	}
	passes, err := p.gates.Check(rep)
	for _, pass := range passes {
		fmt.Fprintln(p.stderr, "gomut:", pass)
	}
	return err
}
