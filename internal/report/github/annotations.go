// Package github writes the two formats for pull requests. The format "github" is the annotations of GitHub Actions
// (annotations.go). The format "markdown" is a job summary or a comment (summary.go); the package named markdown only escapes
// text for it.
package github

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// GitHub shows ten warnings for a step and drops the others, and the runner cuts a message at 4,096 characters.
const (
	maxWarnings = 10
	maxMessage  = 4000
	maxTitle    = 200
)

// A PullRequest writes the reports that reviewers see.
type PullRequest struct {
	// MaxFindings is the most findings to show. The rest are counted.
	MaxFindings int
}

// WriteAnnotations writes workflow commands: a warning for each of the first findings, and a notice with the figures and the gates.
func (pr PullRequest) WriteAnnotations(w io.Writer, rep *result.Report, tree *source.Tree) error {
	var b strings.Builder
	warnings := finding.Warnings(rep)
	for _, warning := range warnings {
		b.WriteString(command("warning", "", "gomut", warning))
	}
	mutants := rep.MutantsByID()
	shown := min(len(rep.Findings), pr.MaxFindings, max(maxWarnings-len(warnings), 0))
	for i := range shown {
		b.WriteString(annotation(&rep.Findings[i], mutants[rep.Findings[i].Mutants[0]], tree))
	}

	summary := []string{finding.NoMutants}
	if len(rep.Mutants) > 0 {
		summary = []string{finding.Score(rep.Summary), finding.Tally(rep.Summary)}
	}
	for _, gate := range rep.Gates {
		summary = append(summary, finding.Decision(gate))
	}
	if rest := rep.Findings[shown:]; len(rest) > 0 {
		summary = append(summary, "Not shown: "+finding.Count(rest)+"; --report html has all")
	}
	b.WriteString(command("notice", "", "gomut", strings.Join(append(summary, finding.Caveats(rep)...), "\n")))
	_, err := io.WriteString(w, b.String())
	return err
}

// annotation returns the warning for one finding. Lead is the finding's first mutant, at which the warning is placed.
func annotation(f *result.Finding, lead *result.Mutant, tree *source.Tree) string {
	file := tree.File(lead)
	place := fmt.Sprintf("file=%s,line=%d,", escapeProperty(file.RepoPath), lead.Line)
	if file.Holds(lead) {
		// GitHub takes columns only for an annotation on one line.
		if start, end := file.Span(lead); start.Line == lead.Line && end.Line == lead.Line {
			place += fmt.Sprintf("col=%d,endColumn=%d,", start.Column, max(end.Column-1, start.Column))
		}
	}
	lines := []string{f.Message}
	for _, line := range finding.Cases(f, finding.CasesShown) {
		lines = append(lines, "- "+line)
	}
	lines = append(lines, finding.WhyLow(f), finding.Home(f, tree, repoPath), finding.Suggested(f))
	if lead.Status == result.Survived {
		lines = append(lines, strings.TrimSuffix(file.Diff(lead, 0).Short().String(), "\n"))
	}
	lines = slices.DeleteFunc(append(lines, finding.Reproduce(lead)), func(line string) bool { return line == "" })
	return command("warning", place, f.Function+": "+finding.Heading(f), strings.Join(lines, "\n"))
}

func repoPath(file *source.File) string { return file.RepoPath }

// command returns one workflow command, such as "::warning file=a.go,line=3,title=T::message". Place is empty, or holds the
// properties of the position with a comma after each.
func command(level, place, title, message string) string {
	return fmt.Sprintf("::%s %stitle=%s::%s\n", level, place,
		escapeProperty(terminal.Clip(title, maxTitle)), escapeData(terminal.Clip(terminal.Block(message), maxMessage)))
}

func escapeData(text string) string {
	return strings.NewReplacer("%", "%25", "\n", "%0A").Replace(text)
}

func escapeProperty(text string) string {
	return strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(terminal.Line(text))
}
