package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gomut/gomut/internal/result"
)

// A Sign says what became of a line.
type Sign string

// These are the signs.
const (
	Kept    Sign = " "
	Removed Sign = "-"
	Added   Sign = "+"
	// Skipped stands for lines that are left out.
	Skipped Sign = "…"
)

// A Line is one line of a Diff, without its line end.
type Line struct {
	Sign   Sign
	Number int // in the original; 0 for added and skipped lines
	Text   string
}

// A Diff shows a mutant to people. It is made from Mutant.Plain, and so leaves out what only keeps the patch compiling.
type Diff []Line

// Diff returns the lines that m changes, with context lines around them and their common indentation removed.
// Where the file no longer holds m, it falls back on the fragments that m itself carries.
func (f *File) Diff(m *result.Mutant, context int) Diff {
	if !f.Holds(m) {
		before := m.Original
		if m.Plain.End > m.End {
			before += " …"
		}
		return compare(before, ForOriginal(m), m.Line, 0)
	}
	first := max(f.lineAt(m.Plain.Start)-context, 1)
	last := f.lineAt(m.Plain.End)
	from, to := f.lineStart(first), f.lineStart(last+context+1)
	head := string(f.content[f.lineStart(f.lineAt(m.Plain.Start)):m.Plain.Start])
	tail := string(f.content[m.Plain.End:f.lineStart(last+1)])
	changed := head + m.Plain.Text + tail
	if strings.TrimSpace(changed) == "" {
		changed = ""
	}
	after := string(f.content[from:m.Plain.Start-len(head)]) + changed + string(f.content[m.Plain.End+len(tail):to])
	return compare(string(f.content[from:to]), after, first, context).dedent()
}

// ForOriginal returns the text to show in place of m.Original when the source is not at hand. That is m.Original with the edit
// m.Plain applied, or only the edit's text if the edit reaches beyond m.Original.
func ForOriginal(m *result.Mutant) string {
	from, to := m.Plain.Start-m.Start, m.Plain.End-m.Start
	if from < 0 || from > to || to > len(m.Original) {
		return m.Plain.Text // An example is the operator body, whose edit replaces the whole body.
	}
	return m.Original[:from] + m.Plain.Text + m.Original[to:]
}

// compare returns the diff of two texts that start at the line firstLine of their file.
func compare(before, after string, firstLine, context int) Diff {
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), context) // This cannot fail, because the library's own edits always apply.
	var diff Diff
	for i, hunk := range unified.Hunks {
		if i > 0 {
			diff = append(diff, Line{Sign: Skipped})
		}
		number := firstLine + hunk.FromLine - 1
		for _, l := range hunk.Lines {
			line := Line{Kept, number, strings.TrimPrefix(strings.TrimRight(l.Content, "\r\n"), BOM)}
			switch l.Kind {
			case udiff.Insert:
				line.Sign, line.Number = Added, 0
			case udiff.Delete:
				line.Sign = Removed
				number++
			case udiff.Equal:
				number++
			}
			diff = append(diff, line)
		}
	}
	return diff
}

// dedent removes the leading tabs that all lines but the blank ones share.
func (d Diff) dedent() Diff {
	indent := -1
	for _, l := range d {
		if tabs := len(l.Text) - len(strings.TrimLeft(l.Text, "\t")); tabs < len(l.Text) && (indent < 0 || tabs < indent) {
			indent = tabs
		}
	}
	for i := range d {
		d[i].Text = d[i].Text[min(max(indent, 0), len(d[i].Text)):]
	}
	return d
}

// Short returns d with each long run of removed or added lines cut to its first few,
// and each long line cut to the part around the change.
func (d Diff) Short() Diff {
	const shown = 3
	var short Diff
	for len(d) > 0 {
		run := slices.IndexFunc(d, func(l Line) bool { return l.Sign != d[0].Sign })
		if run < 0 {
			run = len(d)
		}
		if run > shown+1 {
			short = append(short, d[:shown]...)
			short = append(short, Line{Sign: Skipped, Text: fmt.Sprintf("%d more lines", run-shown)})
		} else {
			short = append(short, d[:run]...)
		}
		d = d[run:]
	}
	short.clipLines()
	return short
}

// clipLines cuts each line to width characters. If the diff has two lines that first differ far to the right, it also cuts their
// common start, and keeps lead characters before the difference.
func (d Diff) clipLines() {
	const width, lead = 140, 40
	skip := 0
	if len(d) == 2 {
		if same, _ := CommonEnds([]rune(d[0].Text), []rune(d[1].Text)); same > width-lead {
			skip = same - lead
		}
	}
	for i := range d {
		text := []rune(d[i].Text)
		if skip > 0 {
			text = append([]rune("…"), text[skip:]...)
		}
		if len(text) > width {
			text = append(text[:width-1], '…')
		}
		d[i].Text = string(text)
	}
}

// CommonEnds returns how many characters a and b share at their start, and how many more at their end.
func CommonEnds(a, b []rune) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}

// String returns the diff as lines that start with their sign.
func (d Diff) String() string {
	var b strings.Builder
	for _, l := range d {
		b.WriteString(strings.TrimRight(string(l.Sign)+" "+l.Text, " ") + "\n")
	}
	return b.String()
}
