package compare

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/report/mdtext"
	"github.com/gomut/gomut/internal/sys/bytesize"
)

const (
	tableHead = "| Tool | Version | Status | Effective target | Total | Killed | Survived | Not covered | Timed out " +
		"| Errors or not viable | Skipped | Efficacy | Mutation coverage | Workers | Wall | CPU | Peak memory |\n" +
		"|---|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n"
	absent = "n/a"
)

// WriteMarkdown writes a label, a table and remarks for each subject.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "# Mutation tools compared\n\nOn %s/%s with %d cores. Each tool makes its own mutants, so read scores and times beside the totals.\n",
		r.Machine.OS, r.Machine.Arch, r.Machine.Cores)
	for _, summary := range r.Summaries {
		writeSubject(&b, summary, r.rowsOf(summary.Subject))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func writeSubject(b *strings.Builder, summary Summary, rows []Row) {
	fmt.Fprintf(b, "\n## %s\n\nTarget \"%s\", mode %s: `%s`", mdtext.Text(summary.Subject), mdtext.Text(rows[0].Target), rows[0].TargetMode, summary.Label)
	if summary.Reason != "" {
		fmt.Fprintf(b, ", because %s", mdtext.Text(summary.Reason))
	}
	b.WriteString("\n\n")
	if summary.Warning != "" {
		fmt.Fprintf(b, "**Warning:** %s.\n\n", summary.Warning)
	}
	b.WriteString(tableHead)
	var remarks []string
	for _, claim := range summary.Claims {
		remarks = append(remarks, mdtext.Text(claim))
	}
	for _, row := range rows {
		fmt.Fprintf(b, "| %s |\n", strings.Join(cells(row), " | "))
		remarks = append(remarks, remarksOn(row)...)
	}
	if len(remarks) > 0 {
		fmt.Fprintf(b, "\n- %s\n", strings.Join(remarks, "\n- "))
	}
}

func cells(r Row) []string {
	cells := []string{mdtext.Text(r.Tool), mdtext.Text(r.Version), string(r.Status), mdtext.Text(r.EffectiveTarget)}
	for _, n := range []int{r.Total, r.Killed, r.Survived, r.NotCovered, r.TimedOut, r.Errors + r.NotViable, r.Skipped} {
		cells = append(cells, strconv.Itoa(n))
	}
	return append(cells, percentText(r.Efficacy), percentText(r.MutationCoverage), workersText(r.Workers),
		fmt.Sprintf("%.2f s", r.WallSeconds), fmt.Sprintf("%.2f s", r.CPUSeconds), bytesize.Size{Bytes: r.PeakMemoryBytes}.String())
}

func remarksOn(r Row) []string {
	var remarks []string
	for _, remark := range r.Remarks {
		remarks = append(remarks, mdtext.Text(r.Tool+" "+remark)+".")
	}
	if r.Output != "" {
		last := r.Output[strings.LastIndexByte(r.Output, '\n')+1:]
		remarks = append(remarks, mdtext.Text(r.Tool+" last printed: "+last))
	}
	if r.Status == StatusOK {
		for _, w := range r.Warnings {
			remarks = append(remarks, fmt.Sprintf("%s has the warning `%s`: %s.", mdtext.Text(r.Tool), w, w.Explain()))
		}
	}
	return remarks
}

func percentText(p *float64) string {
	if p == nil {
		return absent
	}
	return fmt.Sprintf("%.1f%%", *p)
}

func workersText(n int) string {
	if n == 0 {
		return "unknown"
	}
	return strconv.Itoa(n)
}
