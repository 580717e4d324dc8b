package text

import (
	"fmt"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// List writes one line for each mutant: position, ID, operator and description.
func (p *Printer) List(mutants []result.Mutant) error {
	var positionWidth, operatorWidth int
	for i := range mutants {
		positionWidth = max(positionWidth, len(p.tree.Position(&mutants[i])))
		operatorWidth = max(operatorWidth, len(mutants[i].Operator))
	}
	for i := range mutants {
		m := &mutants[i]
		ignored := ""
		if m.Status == result.Ignored {
			ignored = p.paint(terminal.Dim, " ("+m.Label()+")")
		}
		p.line(terminal.Line(fmt.Sprintf("%-*s", positionWidth, p.tree.Position(m))), "  ", p.paint(terminal.Dim, m.ID), "  ",
			p.paint(terminal.Cyan, fmt.Sprintf("%-*s", operatorWidth, m.Operator)), "  ", terminal.Line(m.Description), ignored)
	}
	return p.out.Flush()
}

// Show writes all that is known of one mutant, which need not have a verdict.
func (p *Printer) Show(m *result.Mutant) error {
	const context = 3
	file := p.tree.File(m)
	p.line(p.paint(terminal.Bold, p.tree.Position(m)+":"), " ", terminal.Line(m.Description))
	p.line()
	p.diff(file.Diff(m, context))
	p.line()
	if err := file.Check(m); err != nil {
		p.field("Source", err.Error()+", so the diff has no context")
	}
	p.field("Mutant", m.ID+" ("+m.Operator+")")
	p.field("Package", m.Package)
	p.field("Function", m.Function)
	p.field("Verdict", finding.Verdict(m.Verdict))
	p.field("Killed by", finding.Killers(m.Verdict))
	p.field("Closest", finding.Tests(m))
	p.field("Advice", finding.Advice(finding.Find([]result.Mutant{*m}, p.tree, nil))[m.ID])
	p.field("Note", m.Note)
	p.field("Reproduce", finding.Reproduce(m))
	if m.Output != "" {
		p.line()
		p.paragraph(p.paint(terminal.Dim, "  | "), m.Output)
	}
	return p.out.Flush()
}

func (p *Printer) field(name, value string) {
	p.paragraph(p.paint(terminal.Dim, fmt.Sprintf("%-11s", name+":")), value)
}
