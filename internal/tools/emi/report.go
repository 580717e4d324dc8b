package emi

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// A Report is what a run did and found.
type Report struct {
	Seed              uint64
	Configurations    []string
	Packages          []Figures
	Defects           []Defect
	Notes             []string
	Checking, Elapsed time.Duration // for the variants, and for the whole run
}

// Figures are the counts of one package.
type Figures struct {
	Package              string
	Tests, SteadyOutputs int // under the first configuration, subtests included
	Statements, NeverRun int
	Variants, Built      int // Built leaves out those that a compiler rejected
	Deleted              int // statements, over all variants that were built
	// These count the differences that were dismissed: because they did not repeat or the original showed them too, and because
	// a deleted statement turned out to run now and then.
	Unrepeated, RunsAtTimes int
}

// Total returns the sums over all packages.
func (r *Report) Total() Figures {
	t := Figures{Package: "total"}
	for _, f := range r.Packages {
		t.Tests, t.SteadyOutputs = t.Tests+f.Tests, t.SteadyOutputs+f.SteadyOutputs
		t.Statements, t.NeverRun = t.Statements+f.Statements, t.NeverRun+f.NeverRun
		t.Variants, t.Built, t.Deleted = t.Variants+f.Variants, t.Built+f.Built, t.Deleted+f.Deleted
		t.Unrepeated, t.RunsAtTimes = t.Unrepeated+f.Unrepeated, t.RunsAtTimes+f.RunsAtTimes
	}
	return t
}

// Err returns an error if there is a defect, or if there were variants and none could be checked.
func (r *Report) Err() error {
	if len(r.Defects) > 0 {
		return fault.CheckFailed(result.CodeVariantDiffers, "%s; see %s", humanize.Count(len(r.Defects), "defect"), filepath.Dir(r.Defects[0].Dir))
	}
	if t := r.Total(); t.Variants > 0 && t.Built == 0 {
		return fmt.Errorf("none of the %d variants compiled; the report quotes the compiler", t.Variants)
	}
	return nil
}

// Write writes the report as text.
func (r *Report) Write(w io.Writer) error {
	var b strings.Builder
	for _, f := range r.Defects {
		fmt.Fprintf(&b, "%s  shown by:  %s\n  patch:     %s\n  reproduce: sh %s\n\n", f.account(clip), humanize.Count(f.Variants, "variant"),
			filepath.Join(f.Dir, patchFile), shellWords(filepath.Join(f.Dir, commandFile)))
	}
	r.writeTable(&b)
	for _, note := range r.Notes {
		fmt.Fprintf(&b, "note: %s\n", note)
	}
	r.writeSummary(&b)
	_, err := fmt.Fprintln(w, terminal.Block(b.String()))
	return err
}

func (r *Report) writeTable(w io.Writer) {
	rows := r.Packages
	if len(rows) == 0 {
		return
	}
	if len(rows) > 1 {
		rows = append(slices.Clip(rows), r.Total())
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "package\ttests\tsteady output\tstatements\tnever run\tvariants\tbuilt\tdeleted")
	for _, f := range rows {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", f.Package, f.Tests, f.SteadyOutputs, f.Statements, f.NeverRun, f.Variants, f.Built, f.Deleted)
	}
	fmt.Fprintln(table)
	_ = table.Flush() // Writing to memory cannot fail.
}

func (r *Report) writeSummary(w io.Writer) {
	t := r.Total()
	switch {
	case len(r.Packages) == 0:
		fmt.Fprintln(w, "Nothing to delete: no package is left to check.")
		return
	case t.NeverRun == 0:
		fmt.Fprintln(w, "Nothing to delete: the tests run every statement.")
		return
	case t.Variants == 0:
		fmt.Fprintln(w, "No variant was checked.")
		return
	}
	fmt.Fprintf(w, "Configurations: %s. Seed: %d.\n", strings.Join(r.Configurations, "; "), r.Seed)
	fmt.Fprintf(w, "%d of %s built, %s deleted, %.1f variants a minute (%s, and %s in all).\n",
		t.Built, humanize.Count(t.Variants, "variant"), humanize.Count(t.Deleted, "statement"), float64(t.Variants)/r.Checking.Minutes(),
		r.Checking.Round(time.Second), r.Elapsed.Round(time.Second))
	if t.Unrepeated > 0 {
		fmt.Fprintf(w, "Set aside: %s that did not repeat, or that the original showed too.\n", humanize.Count(t.Unrepeated, "difference"))
	}
	if t.RunsAtTimes > 0 {
		fmt.Fprintf(w, "Set aside: %s where a deleted statement runs now and then.\n", humanize.Count(t.RunsAtTimes, "difference"))
	}
	if len(r.Defects) == 0 {
		fmt.Fprintln(w, "No defect.")
	}
}

// account describes a defect, with what the two programs printed passed through shorten.
func (f Defect) account(shorten func(string) string) string {
	var b strings.Builder
	what := fmt.Sprintf("the %s of %s differs", f.Aspect, cmp.Or(f.Test, "the test binary"))
	if f.Aspect == Crash {
		what = "the build crashes"
	}
	fmt.Fprintf(&b, "%s (%s): %s after %s\n", f.Package, f.Configuration, what, humanize.Count(len(f.Deletions), "deletion"))
	for _, d := range f.Deletions {
		first, _, _ := strings.Cut(d.Text, "\n")
		fmt.Fprintf(&b, "  deleted:   %s:%d: %s\n", d.File, d.Line, strings.TrimSpace(first))
	}
	original, variant := fromFirstDifference(f.Original, f.Variant)
	indent := strings.NewReplacer("\n", "\n             ")
	fmt.Fprintf(&b, "  original:  %s\n", indent.Replace(shorten(strings.TrimSpace(original))))
	fmt.Fprintf(&b, "  variant:   %s\n", indent.Replace(shorten(strings.TrimSpace(variant))))
	return b.String()
}

// fromFirstDifference drops the leading lines that two texts have in common.
func fromFirstDifference(a, b string) (restA, restB string) {
	for line := range strings.Lines(a) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(b, line) {
			break
		}
		a, b = a[len(line):], b[len(line):]
	}
	return a, b
}

// clip shortens a tool's or a test's output to its first lines.
func clip(text string) string {
	const maxLines, maxWidth = 12, 200
	lines := strings.SplitN(strings.TrimSpace(text), "\n", maxLines+1)
	if len(lines) > maxLines {
		lines[maxLines] = "..."
	}
	for i, line := range lines {
		lines[i] = terminal.Clip(line, maxWidth)
	}
	return strings.Join(lines, "\n")
}
