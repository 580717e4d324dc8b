package github

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/mdtext"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Each part of the summary has a budget in bytes. Together they stay below GitHub's limit of 65,536 for a comment, and so also
// below its limit of 1 MiB for a job summary.
const (
	notesBudget    = 8_000
	findingsBudget = 40_000
	tableBudget    = 12_000
	maxProse       = 400   // characters in one piece of text
	maxTest        = 2_000 // bytes in a suggested test that is shown
	maxSentence    = 1_000 // characters in a finding's message, or in one of its cases
)

// WriteSummary writes rep as Markdown.
func (pr PullRequest) WriteSummary(w io.Writer, rep *result.Report, tree *source.Tree) error {
	var b strings.Builder
	b.WriteString("## Mutation testing\n\n")
	if len(rep.Mutants) == 0 {
		b.WriteString(finding.NoMutants + "\n\n")
	} else {
		fmt.Fprintf(&b, "**%s**\n\n%s: %s.\n\n", finding.Score(rep.Summary), humanize.Count(rep.Summary.Total, "mutant"), finding.Tally(rep.Summary))
	}
	for _, gate := range rep.Gates {
		verb := "failed"
		if gate.Passed {
			verb = "passed"
		}
		fmt.Fprintf(&b, "%s **%s**: %s\n\n", mdtext.Code(gate.Name), verb, prose(gate.Reason))
	}
	for _, warning := range finding.Warnings(rep) {
		fmt.Fprintf(&b, "> [!WARNING]\n> %s\n\n", prose(warning))
	}
	if notes := finding.Caveats(rep); len(notes) > 0 {
		writeLimited(&b, notes, notesBudget, len(notes), "note", func(note string) string { return "- " + prose(note) + "\n" })
	}
	if len(rep.Findings) > 0 {
		fmt.Fprintf(&b, "### Tests to write\n\n%s.\n\n", finding.Count(rep.Findings))
		mutants := rep.MutantsByID()
		writeLimited(&b, rep.Findings, findingsBudget, pr.MaxFindings, "finding", func(f result.Finding) string { return entry(&f, mutants[f.Mutants[0]], tree) })
	}
	if packages := finding.Packages(rep.Mutants); len(packages) > 0 {
		slices.SortStableFunc(packages, func(a, b finding.Package) int { return cmp.Compare(b.Survived+b.NotCovered, a.Survived+a.NotCovered) })
		b.WriteString("### Packages\n\n| Package | Mutants | Detected | Survived | Not covered | Other | Score |\n|---|--:|--:|--:|--:|--:|--:|\n")
		writeLimited(&b, packages, tableBudget, len(packages), "package", func(p finding.Package) string {
			return "| " + prose(p.Path) + " | " + strings.Join(p.Figures(), " | ") + " |\n"
		})
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// writeLimited writes the first items, up to a budget of bytes and a limit on their number, and then a line that counts the rest.
func writeLimited[T any](b *strings.Builder, items []T, budget, limit int, noun string, format func(T) string) {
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

// entry returns the list item for one finding. Lead is the finding's first mutant, whose position and diff are shown.
func entry(f *result.Finding, lead *result.Mutant, tree *source.Tree) string {
	var b strings.Builder
	file := tree.File(lead)
	place := fmt.Sprintf("%s:%d:%d", file.RepoPath, lead.Line, lead.Column)
	fmt.Fprintf(&b, "- %s **%s**: %s\n", mdtext.Code(place), prose(finding.Heading(f)), sentence(f.Message))
	for _, line := range finding.Cases(f, finding.CasesShown) {
		fmt.Fprintf(&b, "  - %s\n", sentence(line))
	}
	if lead.Status == result.Survived {
		fmt.Fprintf(&b, "\n  %s\n", strings.Join(mdtext.Block("diff", file.Diff(lead, 0).Short().String()), "\n  "))
	}
	if len(f.Suggested) > 0 {
		fmt.Fprintf(&b, "\n  %s\n", prose(finding.Suggested(f)))
	}
	for _, test := range f.Suggested {
		if len(test.Code) <= maxTest {
			fmt.Fprintf(&b, "\n  %s\n", strings.Join(mdtext.Block("go", strings.TrimRight(test.Code, "\n")), "\n  "))
		}
	}
	footer := prose(strings.TrimSpace(finding.WhyLow(f)+" "+finding.Home(f, tree, repoPath))) + " " + mdtext.Code("gomut show "+f.ID)
	fmt.Fprintf(&b, "\n  %s\n\n", strings.TrimSpace(footer))
	return b.String()
}

// sentence renders a finding's text, in which code stands between backquotes.
func sentence(text string) string {
	var b strings.Builder
	for i, part := range strings.Split(terminal.Clip(text, maxSentence), "`") {
		if i%2 == 0 {
			b.WriteString(mdtext.Text(part))
		} else {
			b.WriteString(mdtext.Code(part))
		}
	}
	return b.String()
}

// prose shortens and escapes a text that has no markup of its own.
func prose(text string) string { return mdtext.Text(terminal.Clip(text, maxProse)) }
