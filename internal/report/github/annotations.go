// Package github writes for GitHub Actions: annotations, and Markdown for a job summary or a comment.
package github

import (
	"fmt"
	"io"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// GitHub shows ten warnings for a step and drops the others, and the runner cuts a message at 4,096 characters.
const (
	maxWarnings = 10
	maxMessage  = 4000
	maxTitle    = 200
)

// WriteAnnotations writes workflow commands: a warning for each of the most useful findings, and a notice with the figures.
func WriteAnnotations(w io.Writer, rep *result.Report, tree *source.Tree) error {
	var b strings.Builder
	warnings := finding.Warnings(rep)
	for _, warning := range warnings {
		b.WriteString(command("warning", "", "gomut", warning))
	}
	findings := finding.Collect(rep.Mutants)
	shown := min(len(findings), max(maxWarnings-len(warnings), 0))
	for _, f := range findings[:shown] {
		b.WriteString(annotation(f, tree.File(f.Lead())))
	}

	summary := []string{finding.NoMutants}
	if len(rep.Mutants) > 0 {
		summary = []string{finding.Score(rep.Summary), finding.Tally(rep.Summary)}
	}
	if rest := len(findings) - shown; rest > 0 {
		summary = append(summary, humanize.Count(rest, "more finding")+" did not fit GitHub's limit on annotations; --report html has all")
	}
	b.WriteString(command("notice", "", "gomut", strings.Join(append(summary, finding.Caveats(rep)...), "\n")))
	_, err := io.WriteString(w, b.String())
	return err
}

func annotation(f finding.Finding, file *source.File) string {
	m := f.Lead()
	place := fmt.Sprintf("file=%s,line=%d,", escapeProperty(file.RepoPath), m.Line)
	if file.Holds(m) {
		// GitHub takes columns only for an annotation on one line.
		if start, end := file.Span(m); start.Line == m.Line && end.Line == m.Line {
			place += fmt.Sprintf("col=%d,endColumn=%d,", start.Column, max(end.Column-1, start.Column))
		}
	}
	message := f.Advice() + "\n"
	if f.Status() == result.Survived {
		message += file.Diff(m, 0).Short().String()
	}
	return command("warning", place, finding.StatusName(f.Status())+": "+f.Title(), message+finding.Reproduce(m))
}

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
