package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// table writes the figures of each package. It aligns them itself, because text/tabwriter cannot set one column left and the others right.
func (p *Printer) table(packages []finding.Package, total result.Counts) {
	if len(packages) > 1 {
		packages = append(packages, finding.Package{Path: "total", Counts: total})
	}
	rows := [][]string{{"package", "mutants", "detected", "survived", "not covered", "other", "score"}}
	for _, pkg := range packages {
		rows = append(rows, append([]string{terminal.Line(pkg.Path)}, pkg.Figures()...))
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for r, row := range rows {
		var line strings.Builder
		fmt.Fprintf(&line, "%-*s", widths[0], row[0])
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(&line, "  %*s", widths[i], row[i])
		}
		if r == 0 {
			p.line(p.paint(terminal.Dim, line.String()))
		} else {
			p.line(line.String())
		}
	}
}
