package text

import (
	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Limits bounds what a report lists; the rest is counted. Cases is for each finding, and UndecidedMutants for each group of
// mutants that are undecided for the same cause.
type Limits struct{ Findings, Cases, UndecidedGroups, UndecidedMutants int }

// Report writes the findings, the most useful first, and ends with the figures.
func (p *Printer) Report(rep *result.Report, limits Limits) error {
	if len(rep.Mutants) == 0 {
		p.line(finding.NoMutants)
		p.notes(rep)
		return p.out.Flush()
	}
	p.findings(rep, limits)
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
	if rep.Changes != nil {
		p.line(rep.Changes.String())
	}
	return p.out.Flush()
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
