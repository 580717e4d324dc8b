package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gomut/gomut/internal/report/finding"
	"github.com/gomut/gomut/internal/report/github"
	"github.com/gomut/gomut/internal/report/html"
	"github.com/gomut/gomut/internal/report/junit"
	"github.com/gomut/gomut/internal/report/sarif"
	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/report/stryker"
	"github.com/gomut/gomut/internal/report/text"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// A Format is the name of a kind of report, as --report takes it.
type Format string

// These formats have a constant because some command treats them specially.
const (
	Text Format = "text"
	JSON Format = "json"
	HTML Format = "html"
)

// A definition is all that gomut knows of a format.
type definition struct {
	name Format
	// write renders a report. The tree finds the source of each mutant.
	write func(io.Writer, *result.Report, *source.Tree) error
	// defaultPath is where the report goes when --report names no path, or "" for standard output.
	defaultPath string
}

// definitions lists the formats. The flag --report, its help and the shell completions all follow from this list.
// To add a format:
//
//  1. Write a package below this one, with a function like [junit.Write]. Package finding has the wording that formats share.
//     Escape the user's text (see terminal.Line and terminal.Block), and end the output with a newline. If readers see the
//     entries in order, put first what is new since the baseline (Finding.NewMutants).
//  2. Add its row here.
//  3. Add its name to the list of formats that TestTarget expects, in target_test.go.
//  4. Make it pass TestEveryFormatCopes in report_test.go, which gives every format in this list an empty run, missing sources
//     and hostile text. Package reporttest builds runs for the format's own tests.
//  5. Add its row to the first table of docs/formats.md, which TestManualHasEveryFormat in cmd/gomut checks. Describe it in a
//     section there, and name it in the README's row for that page.
func (w Writer) definitions() []definition {
	pullRequest := github.PullRequest{MaxFindings: w.maxFindings(findingsOnPullRequest)}
	return []definition{
		{name: Text, write: w.writeWholeText},
		{name: JSON, write: writeJSON},
		{name: HTML, write: html.Page{MaxFindings: w.maxFindings(findingsOnPage)}.Write, defaultPath: "gomut-report.html"},
		{name: "stryker", write: stryker.Write},
		{name: "sarif", write: sarif.Write},
		{name: "junit", write: junit.Write},
		{name: "markdown", write: pullRequest.WriteSummary},
		{name: "github", write: pullRequest.WriteAnnotations},
	}
}

// Formats returns the names of all formats.
func Formats() []string {
	var names []string
	for _, d := range (Writer{}).definitions() {
		names = append(names, string(d.name))
	}
	return names
}

func (w Writer) definition(f Format) (definition, error) {
	for _, d := range w.definitions() {
		if d.name == f {
			return d, nil
		}
	}
	return definition{}, fmt.Errorf("unknown report format %q: use FORMAT or FORMAT=PATH, where FORMAT is one of %s", f, strings.Join(Formats(), ", "))
}

// These are the numbers of findings that a reader is shown unless --max-findings says otherwise.
const (
	findingsOnPullRequest = 7
	findingsOnPage        = 10
	findingsOnTerminal    = 10
)

// maxFindings returns how many findings to show in a format whose default is usual. For "all" it returns math.MaxInt.
func (w Writer) maxFindings(usual int) int {
	if w.MaxFindings == nil {
		return usual
	}
	return cmp.Or(*w.MaxFindings, math.MaxInt)
}

// terminalLimits keeps the text report short. A reader who asks for all findings gets all their cases too.
func (w Writer) terminalLimits() text.Limits {
	limits := text.Limits{Findings: w.maxFindings(findingsOnTerminal), Cases: finding.CasesShown, UndecidedGroups: 10, UndecidedMutants: 3}
	if limits.Findings == math.MaxInt {
		limits.Cases = math.MaxInt
	}
	return limits
}

// writeWholeText writes the text report for a file: without colour, and with no limit but that of --max-findings. On standard
// output, [Writer.writeTarget] writes the short form instead.
func (w Writer) writeWholeText(out io.Writer, rep *result.Report, tree *source.Tree) error {
	all := text.Limits{Findings: w.maxFindings(math.MaxInt), Cases: math.MaxInt, UndecidedGroups: math.MaxInt, UndecidedMutants: math.MaxInt}
	return text.NewPrinter(out, tree, terminal.Style{}).Report(rep, all)
}

func writeJSON(w io.Writer, rep *result.Report, _ *source.Tree) error { return rep.WriteJSON(w) }
