package text

import (
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Limits bounds what a report lists; the rest is counted.
type Limits struct{ Findings, UndecidedGroups, UndecidedMutants int }

// Report writes the findings, the most useful first, and ends with the figures.
func (p *Printer) Report(rep *result.Report, limits Limits) error {
	if len(rep.Mutants) == 0 {
		p.line(finding.NoMutants)
		p.notes(rep)
		return p.out.Flush()
	}
	p.findings(finding.Collect(rep.Mutants), limits.Findings)
	p.undecided(finding.GroupUndecided(rep.Mutants), limits)
	if p.notes(rep) {
		p.line()
	}
	p.table(finding.Packages(rep.Mutants), rep.Summary.Counts)
	p.line()
	p.line(humanize.Count(rep.Summary.Total, "mutant"), ": ", finding.Tally(rep.Summary))
	p.line(p.paint(terminal.Bold, finding.Score(rep.Summary)))
	for _, warning := range finding.Warnings(rep) {
		p.line(p.paint(terminal.Alarm, "WARNING: "+warning))
	}
	return p.out.Flush()
}

func (p *Printer) findings(findings []finding.Finding, limit int) {
	shown := min(len(findings), limit)
	for _, f := range findings[:shown] {
		p.finding(f)
	}
	if rest := findings[shown:]; len(rest) > 0 {
		mutants := 0
		for _, f := range rest {
			mutants += len(f.Mutants)
		}
		p.line(p.paint(terminal.Bold, humanize.Count(len(rest), "more finding")), " (", humanize.Count(mutants, "mutant"), "). See all with:")
		p.line("  gomut report --report html")
		p.line("  gomut report --report text=findings.txt")
		p.line()
	}
}

func (p *Printer) finding(f finding.Finding) {
	m := f.Lead()
	p.heading(m, f.Title())
	if f.Status() == result.Survived {
		p.diff(p.tree.File(m).Diff(m, 0).Short())
	}
	p.line("  ", p.paint(terminal.Cyan, f.Advice()))
	if f.Status() == result.Survived {
		var footer []string
		if len(m.Tests) > 0 {
			footer = append(footer, "closest: "+finding.Tests(m))
		}
		if err := p.tree.File(m).Check(m); err != nil {
			footer = append(footer, err.Error())
		}
		p.line("  ", p.paint(terminal.Dim, strings.Join(append(footer, "gomut show "+m.ID), " · ")))
	}
	p.line()
}

func (p *Printer) undecided(groups []finding.Undecided, limits Limits) {
	for i, group := range groups {
		if i == limits.UndecidedGroups {
			p.line("Undecided for ", humanize.Count(len(groups)-i, "other cause"), ": see gomut report --report text=findings.txt")
			p.line()
			return
		}
		p.paragraph("", group.String())
		// Which mutants an interrupted run did not get to is chance, so only the likely survivors among them are worth listing.
		if group.Reason != result.Interrupted || group.SurvivedSoFar {
			shown := min(len(group.Mutants), limits.UndecidedMutants)
			for _, m := range group.Mutants[:shown] {
				p.line("  ", terminal.Line(p.tree.Position(m)), "  ", p.paint(terminal.Dim, m.ID), "  ", terminal.Line(m.Description))
			}
			if rest := len(group.Mutants) - shown; rest > 0 {
				p.line("  and ", humanize.Number(rest), " more")
			}
		}
		p.line()
	}
}

// notes writes the notes on the run, and reports whether there were any.
func (p *Printer) notes(rep *result.Report) bool {
	notes := finding.Notes(rep)
	for _, note := range notes {
		p.paragraph(p.paint(terminal.Yellow, "note:")+" ", note)
	}
	return len(notes) > 0
}
