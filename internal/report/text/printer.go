// Package text writes what people read in a terminal: the report, the list of mutants, and one mutant or finding in full.
package text

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// A Printer writes to one stream. Each of its exported methods flushes, and returns the first write error.
type Printer struct {
	out   *bufio.Writer
	tree  *source.Tree
	style terminal.Style
}

// NewPrinter returns a Printer that writes to w.
func NewPrinter(w io.Writer, tree *source.Tree, style terminal.Style) *Printer {
	return &Printer{bufio.NewWriter(w), tree, style}
}

func (p *Printer) line(parts ...string) {
	fmt.Fprintln(p.out, strings.TrimRight(strings.Join(parts, ""), " "))
}

// paint colours text and escapes its control characters. Text that gomut did not write itself must be escaped, either here or by
// package terminal, so that it cannot control the user's terminal.
func (p *Printer) paint(ink terminal.Ink, text string) string {
	return p.style.Paint(ink, terminal.Line(text))
}

// paragraph writes a text of several lines, the first after prefix and the others after a bar. The bar keeps a line of test
// output from passing for a line of the report, or for a command to a CI service.
func (p *Printer) paragraph(prefix, text string) {
	for _, line := range terminal.Lines(text) {
		p.line(prefix, line)
		prefix = p.style.Paint(terminal.Dim, "  | ")
	}
}

func (p *Printer) diff(diff source.Diff) {
	for i, l := range diff {
		number := ""
		if l.Number > 0 {
			number = strconv.Itoa(l.Number)
		}
		ink := terminal.Dim
		switch l.Sign {
		case source.Removed:
			ink = terminal.Red
		case source.Added:
			ink = terminal.Green
		}
		code := func(ink terminal.Ink, text []rune) string {
			return p.paint(ink, strings.ReplaceAll(string(text), "\t", "    "))
		}
		text := []rune(l.Text)
		from, to := changedPart(diff, i)
		p.line(p.paint(terminal.Dim, fmt.Sprintf("%6s ", number)), p.paint(ink, string(l.Sign)+" "),
			code(ink, text[:from]), code(ink+";"+terminal.Inverse, text[from:to]), code(ink, text[to:]))
	}
}

// changedPart returns the range of characters to highlight in line i of the diff. If the line belongs to a pair of one removed
// and one added line, that is the part in which the two differ. Otherwise the range is empty.
func changedPart(diff source.Diff, i int) (from, to int) {
	signAt := func(i int) source.Sign {
		if i < 0 || i >= len(diff) {
			return source.Kept
		}
		return diff[i].Sign
	}
	first := i
	if diff[i].Sign == source.Added {
		first--
	}
	if signAt(first-1) != source.Kept || signAt(first) != source.Removed || signAt(first+1) != source.Added || signAt(first+2) != source.Kept {
		return 0, 0
	}
	prefix, suffix := source.CommonEnds([]rune(diff[first].Text), []rune(diff[first+1].Text))
	return prefix, len([]rune(diff[i].Text)) - suffix
}
