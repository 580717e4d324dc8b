package github

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/markdown"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Each part has a budget in bytes. Together they stay below the 65,536 of a comment, and so below a job summary's 1 MiB.
const (
	notesBudget    = 8_000
	findingsBudget = 40_000
	tableBudget    = 12_000
	maxFindings    = 50
	maxProse       = 400 // characters in one piece of text
)

// WriteSummary writes rep as Markdown.
func WriteSummary(w io.Writer, rep *result.Report, tree *source.Tree) error {
	var b strings.Builder
	b.WriteString("## Mutation testing\n\n")
	if len(rep.Mutants) == 0 {
		b.WriteString(finding.NoMutants + "\n\n")
	} else {
		fmt.Fprintf(&b, "**%s**\n\n%s: %s.\n\n", finding.Score(rep.Summary), humanize.Count(rep.Summary.Total, "mutant"), finding.Tally(rep.Summary))
	}
	for _, warning := range finding.Warnings(rep) {
		fmt.Fprintf(&b, "> [!WARNING]\n> %s\n\n", prose(warning))
	}
	if notes := finding.Caveats(rep); len(notes) > 0 {
		fit(&b, notes, notesBudget, len(notes), "note", func(note string) string { return "- " + prose(note) + "\n" })
	}
	if findings := finding.Collect(rep.Mutants); len(findings) > 0 {
		b.WriteString("### Tests to write\n\n")
		fit(&b, findings, findingsBudget, maxFindings, "finding", func(f finding.Finding) string { return entry(f, tree.File(f.Lead())) })
	}
	if packages := finding.Packages(rep.Mutants); len(packages) > 0 {
		slices.SortStableFunc(packages, func(a, b finding.Package) int { return cmp.Compare(b.Survived+b.NotCovered, a.Survived+a.NotCovered) })
		b.WriteString("### Packages\n\n| Package | Mutants | Detected | Survived | Not covered | Other | Score |\n|---|--:|--:|--:|--:|--:|--:|\n")
		fit(&b, packages, tableBudget, len(packages), "package", func(p finding.Package) string {
			return "| " + prose(p.Path) + " | " + strings.Join(p.Figures(), " | ") + " |\n"
		})
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// fit writes the first items, up to a budget of bytes and a limit on their number, and counts the rest.
func fit[T any](b *strings.Builder, items []T, budget, limit int, noun string, format func(T) string) {
	for i, item := range items {
		text := format(item)
		budget -= len(text)
		if budget < 0 || i == limit {
			fmt.Fprintf(b, "\nAnd %s: `gomut report --report html` has all.\n", humanize.Count(len(items)-i, "more "+noun))
			break
		}
		b.WriteString(text)
	}
	b.WriteString("\n")
}

func entry(f finding.Finding, file *source.File) string {
	m := f.Lead()
	text := fmt.Sprintf("- %s **%s**: %s\n\n", markdown.Code(fmt.Sprintf("%s:%d:%d", file.RepoPath, m.Line, m.Column)), finding.StatusName(f.Status()), prose(f.Title()))
	if f.Status() != result.Survived {
		return text + "  " + prose(f.Advice()) + "\n\n"
	}
	block := markdown.Block("diff", file.Diff(m, 0).Short().String())
	return text + "  " + strings.Join(block, "\n  ") + "\n\n  " + prose(f.Advice()) + " (" + markdown.Code("gomut show "+m.ID) + ")\n\n"
}

func prose(text string) string { return markdown.Text(terminal.Clip(text, maxProse)) }
