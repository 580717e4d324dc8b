package progress

import (
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/gomut/gomut/internal/sys/terminal"
)

const frameTime = 100 * time.Millisecond

// A bar is the display for terminals: one line, redrawn in place.
type bar struct {
	*mpb.Progress
	line *mpb.Bar
}

func startBar(out io.Writer, p *phase, style terminal.Style) bar {
	container := mpb.New(mpb.WithOutput(out), mpb.WithAutoRefresh(), mpb.WithRefreshRate(frameTime))
	draw := mpb.BarFillerFunc(func(w io.Writer, stats decor.Statistics) error {
		_, err := io.WriteString(w, frame(p.tally(), stats.AvailableWidth, style))
		return err
	})
	line, _ := container.Add(0, draw, mpb.BarFillerTrim()) // fails only on a container that has ended
	return bar{container, line}
}

func (b bar) stop() {
	b.line.Abort(true)
	b.Wait()
}

// frame draws the progress line in fewer than width columns, because a line that wrapped could not be redrawn in place. On a
// narrow terminal the bar is left out first, and then the least important figures.
func frame(s tally, width int, style terminal.Style) string {
	const shortestBar, longestBar = 8, 30
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	turn := style.Paint(terminal.Cyan, string(spinner[int(s.elapsed/frameTime)%len(spinner)])) + " "
	columns := width - len("* ") - 1

	figures := s.figures()
	text := func() string { return s.name + " " + strings.Join(figures, " · ") }
	for len(figures) > 1 && utf8.RuneCountInString(text()) > columns {
		figures = figures[:len(figures)-1]
	}
	// A fixed 66 columns are set aside for the figures, so that the bar keeps its length while they grow. The bar shrinks
	// further only if they need more, and takes some of those columns if it would otherwise be too short.
	length := min(longestBar, columns-len(s.name)-66, columns-utf8.RuneCountInString(text())-1)
	length = max(length, min(shortestBar, columns-utf8.RuneCountInString(text())-1))
	if s.total == 0 || length < shortestBar {
		return turn + terminal.Clip(text(), max(columns, 1))
	}
	full := length * min(s.counts.Total, s.total) / s.total
	return turn + s.name + " " + style.Paint(terminal.Cyan, strings.Repeat("█", full)) +
		style.Paint(terminal.Dim, strings.Repeat("░", length-full)) + " " + strings.Join(figures, " · ")
}
