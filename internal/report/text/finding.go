package text

import (
	"fmt"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// Findings writes rep.Findings, as far as the limits allow.
func (p *Printer) Findings(rep *result.Report, limits Limits) error {
	p.findings(rep, limits)
	return p.out.Flush()
}

func (p *Printer) findings(rep *result.Report, limits Limits) {
	mutants := rep.MutantsByID()
	shown := min(len(rep.Findings), limits.Findings)
	for i := range shown {
		f := &rep.Findings[i]
		lead := mutants[f.Mutants[0]]
		p.advice(f, lead, limits.Cases)
		// A survivor's diff shows a change that passes the tests. In code that never runs any change would pass, so a diff adds
		// nothing.
		if lead.Status == result.Survived && f.Priority != result.Low {
			p.diff(p.tree.File(lead).Diff(lead, 0).Short())
		}
		footer := []string{humanize.Count(len(f.Mutants), "mutant"), "gomut show " + f.ID}
		if err := p.tree.File(lead).Check(lead); err != nil {
			footer = append(footer, err.Error())
		}
		p.line("  ", p.paint(terminal.Dim, strings.Join(footer, " · ")))
		p.line()
	}
	if rest := rep.Findings[shown:]; len(rest) > 0 {
		p.line(p.paint(terminal.Bold, "Not shown: "+finding.Count(rest)+"."), " See all with:")
		p.line("  gomut report --report html")
		p.line("  gomut report --max-findings 0")
		p.line()
	}
}

// advice writes all that a reader needs to write the test.
func (p *Printer) advice(f *result.Finding, lead *result.Mutant, cases int) {
	p.line(p.paint(terminal.Bold, p.tree.Position(lead)+":"), " ", p.paint(priorityInk(f.Priority), finding.Heading(f)))
	p.line("  ", terminal.Line(f.Message))
	for _, line := range finding.Cases(f, cases) {
		p.line("  - ", terminal.Line(line))
	}
	if whyLow := finding.WhyLow(f); whyLow != "" {
		p.line("  ", p.paint(terminal.Dim, whyLow))
	}
	if home := finding.Home(f, p.tree, func(file *source.File) string { return file.Path }); home != "" {
		p.line("  ", p.paint(terminal.Cyan, home))
	}
	if suggested := finding.Suggested(f); suggested != "" {
		p.line("  ", p.paint(terminal.Cyan, terminal.Line(suggested)))
	}
}

func priorityInk(priority result.Priority) terminal.Ink {
	switch priority {
	case result.High:
		return terminal.Red
	case result.Low:
		return terminal.Dim
	}
	return terminal.Yellow
}

// ShowFinding writes one finding of rep in full, with each of its mutants.
func (p *Printer) ShowFinding(rep *result.Report, f *result.Finding) error {
	mutants := rep.MutantsByID()
	p.advice(f, mutants[f.Mutants[0]], len(f.Cases))
	for _, id := range f.Mutants {
		m := mutants[id]
		p.line()
		p.line(p.paint(terminal.Bold, p.tree.Position(m)+":"), " ", terminal.Line(m.Description), " ", p.paint(terminal.Dim, fmt.Sprintf("(%s) %s", m.Label(), m.ID)))
		p.diff(p.tree.File(m).Diff(m, 0).Short())
	}
	for _, test := range f.Suggested {
		p.line()
		p.line(p.paint(terminal.Bold, "Suggested for "+terminal.Line(test.File)+":"))
		for _, line := range terminal.Lines(strings.TrimRight(test.Code, "\n")) {
			p.line("  ", line)
		}
	}
	p.line()
	if f.Priority == result.High {
		p.field("Priority", "high, since "+f.Reason)
	}
	p.field("Reproduce", "gomut run --mutant "+strings.Join(f.Mutants, " --mutant "))
	return p.out.Flush()
}
