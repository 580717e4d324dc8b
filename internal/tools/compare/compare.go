// Package compare runs mutation tools on the same code, and reports their results side by side. docs/compare.md describes it
// for users.
//
// Its rules, called the protocol, make an unfair comparison hard: the tools run one at a time, each in a fresh copy, with the
// same target and the same number of workers. Their figures are recomputed by gomut's definitions, and each comparison gets a
// [Label] that says what it may be used to claim.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// Options are the arguments of `gomut compare`. Relative paths start at Dir.
type Options struct {
	Dir      string   // defaults to the working directory
	Patterns []string // the target in Dir; defaults to ./...
	Manifest string   // instead of Patterns
	Mode     Mode     // if set, wins over the manifest
	Workers  int      // if set, wins over the manifest
	Gomut    string   // the executable for gomut tools that name none; defaults to gomut on PATH

	OutDir   string // receives compare.json and compare.md
	Progress io.Writer
}

// Run runs every tool on every subject, one at a time, and writes the files asked for.
// If it is stopped after a tool has run, it returns and writes the rows so far, beside the error.
func Run(ctx context.Context, o Options) (*Report, error) {
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	o.Dir = dir
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	m, err := o.plan()
	if err != nil {
		return nil, err
	}
	outputs := o.outputs()
	// Mistakes are looked for now, so that they do not show after an hour of measuring.
	for _, out := range outputs {
		if err := out.prepare(); err != nil {
			return nil, err
		}
	}
	for _, subject := range m.Subjects {
		fmt.Fprintf(o.Progress, "%s: running the tests unmutated\n", subject.Name)
		if err := Warm(ctx, subject, m.Mode.value); err != nil {
			return nil, err
		}
	}
	rows, err := m.measureAll(ctx, o.Progress)
	if len(rows) == 0 {
		return nil, err
	}
	report := NewReport(rows)
	for _, out := range outputs {
		err = errors.Join(err, out.save(report))
	}
	return report, err
}

// plan returns the manifest that the options name or imply, complete and checked.
func (o Options) plan() (manifest, error) {
	m := manifest{Subjects: []Subject{{Dir: o.Dir, Target: o.Patterns}}}
	if o.Manifest != "" {
		if len(o.Patterns) > 0 {
			return m, fault.Usage(result.CodeBadFlag, "give packages or a manifest, not both: the manifest's subjects have their own targets")
		}
		var err error
		if m, err = readManifest(fspath.From(o.Dir, o.Manifest)); err != nil {
			return m, err
		}
	}
	conditions, err := Conditions{Mode: cmp.Or(o.Mode, m.Mode.value), Workers: cmp.Or(o.Workers, m.Workers)}.withDefaults()
	if err != nil {
		return m, err
	}
	m.Mode.value, m.Workers = conditions.Mode, conditions.Workers
	if len(m.Tools) == 0 {
		m.Tools = toolsOnPath()
	}
	subjects, tools := names{}, names{}
	for i := range m.Subjects {
		m.Subjects[i] = m.Subjects[i].withDefaults()
		if err := subjects.claim("subjects", m.Subjects[i].Name); err != nil {
			return m, err
		}
	}
	for i, tool := range m.Tools {
		_, err := tool.check(m.Mode.value)
		if err := cmp.Or(err, tools.claim("tools", tool.Name)); err != nil {
			return m, err
		}
		if tool.kindName() == gomutKind {
			m.Tools[i].Executable = cmp.Or(tool.Executable, o.Gomut)
		}
	}
	return m, nil
}

// names holds the names that are taken. Rows are told apart by name, so no two subjects or tools may share one.
type names map[string]bool

func (n names) claim(what, name string) error {
	if n[name] {
		return fault.Usage(result.CodeBadManifest, "two %s are named %q; give each a name of its own", what, name)
	}
	n[name] = true
	return nil
}

func (m manifest) measureAll(ctx context.Context, progress io.Writer) ([]Row, error) {
	var rows []Row
	for _, subject := range m.Subjects {
		for _, tool := range m.Tools {
			fmt.Fprintf(progress, "%s: running %s\n", subject.Name, tool.Name)
			row, err := Measure(ctx, subject, tool, Conditions{Mode: m.Mode.value, Workers: m.Workers})
			if err != nil {
				return rows, err
			}
			rows = append(rows, row)
			fmt.Fprintf(progress, "%s: %s: %s, %d mutants in %.1f s\n", subject.Name, tool.Name, row.Status, row.Total, row.WallSeconds)
			if ctx.Err() != nil {
				return rows, ctx.Err()
			}
		}
	}
	return rows, nil
}
