// Package report writes the outcome of a run in each format, and reads the JSON one back.
// The formats are listed in formats.go, and most are written by a package below this one.
package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/report/text"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// A Writer writes reports. It holds the settings that all formats share.
type Writer struct {
	// Roots says where the sources are. Reports do without those that are missing or have changed.
	Roots result.Roots
	// Dir is the working directory.
	Dir string
	// Stdout gets colour if it is a terminal and NO_COLOR is not set.
	Stdout io.Writer
	// IsNew reports whether an undetected mutant is new, which means that the baseline does not accept it. It is nil if there is
	// no baseline.
	IsNew func(*result.Mutant) bool
	// MaxFindings is how many findings the reports for people show. Zero is all, and nil leaves it to each format.
	MaxFindings *int
}

// Write works out the findings of rep, and writes both to each target. A target that fails does not keep the others from being
// written.
func (w Writer) Write(rep *result.Report, targets []Target) error {
	tree := w.tree()
	// A report without a summary is only a list of mutants, as from gomut list, and has no findings.
	if rep.Summary != nil {
		rep = new(*rep)
		rep.Findings = w.findings(rep, tree)
	}
	var errs []error
	for _, t := range targets {
		if err := w.writeTarget(rep, t, tree); err != nil {
			errs = append(errs, fmt.Errorf("writing --report %s: %w", t, err))
		}
	}
	return errors.Join(errs...)
}

// List writes one line for each mutant: position, ID, operator and description.
func (w Writer) List(mutants []result.Mutant) error { return w.printer(w.tree()).List(mutants) }

// Show writes one mutant in full: diff, verdict, tests, failure output and the command that reproduces it.
func (w Writer) Show(m *result.Mutant) error { return w.printer(w.tree()).Show(m) }

// ShowFinding writes the finding of rep that has the given ID in full. It reports whether there is one.
func (w Writer) ShowFinding(rep *result.Report, id string) (found bool, err error) {
	tree := w.tree()
	for _, f := range w.findings(rep, tree) {
		if f.ID == id {
			return true, w.printer(tree).ShowFinding(rep, &f)
		}
	}
	return false, nil
}

// ListFindings writes rep.Findings as the text report does, without the notes and figures. It does not work them out anew.
func (w Writer) ListFindings(rep *result.Report) error {
	return w.printer(w.tree()).Findings(rep, w.terminalLimits())
}

// Findings works out the findings of rep, and returns them in the order of their rank.
func (w Writer) Findings(rep *result.Report) []result.Finding { return w.findings(rep, w.tree()) }

func (w Writer) findings(rep *result.Report, tree *source.Tree) []result.Finding {
	findings := finding.Find(rep.Mutants, tree, w.IsNew)
	result.AttachSuggestions(findings, rep.Suggestions)
	return findings
}

func (w Writer) tree() *source.Tree { return source.NewTree(w.Roots, w.Dir) }

func (w Writer) printer(tree *source.Tree) *text.Printer {
	return text.NewPrinter(w.Stdout, tree, terminal.StyleFor(w.Stdout))
}

func (w Writer) writeTarget(rep *result.Report, t Target, tree *source.Tree) error {
	switch {
	case rep.Summary == nil && t.Format != JSON:
		return errors.New("there are no verdicts to report; run gomut run first")
	case t.Path == "" && t.Format == Text:
		return w.printer(tree).Report(rep, w.terminalLimits())
	case t.Path == "":
		return w.render(w.Stdout, t.Format, rep, tree)
	}
	path := fspath.From(w.Dir, t.Path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(w.render(f, t.Format, rep, tree), f.Close())
}

func (w Writer) render(to io.Writer, format Format, rep *result.Report, tree *source.Tree) error {
	definition, err := w.definition(format)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(to, 64<<10)
	if err := definition.write(out, rep, tree); err != nil {
		return err
	}
	return out.Flush()
}
