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
		_, err := io.WriteString(w, frame(p.snapshot(), stats.AvailableWidth, style))
		return err
	})
	line, _ := container.Add(0, draw, mpb.BarFillerTrim()) // fails only on a container that has ended
	return bar{container, line}
}

func (b bar) stop() {
	b.line.Abort(true)
	b.Wait()
}

// frame draws a line of less than width columns: one that wrapped could not be redrawn.
// On a narrow terminal the bar gives way first, then the last figures.
func frame(s snapshot, width int, style terminal.Style) string {
	const shortestBar, longestBar = 8, 30
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	turn := style.Paint(terminal.Cyan, string(spinner[int(s.elapsed/frameTime)%len(spinner)])) + " "
	room := width - len("* ") - 1

	figures := s.figures()
	text := func() string { return s.name + " " + strings.Join(figures, " · ") }
	for len(figures) > 1 && utf8.RuneCountInString(text()) > room {
		figures = figures[:len(figures)-1]
	}
	// The bar's length goes by the terminal alone, where it can, so that it does not twitch as the figures grow.
	length := min(longestBar, room-len(s.name)-66, room-utf8.RuneCountInString(text())-1)
	length = max(length, min(shortestBar, room-utf8.RuneCountInString(text())-1))
	if s.total == 0 || length < shortestBar {
		return turn + terminal.Clip(text(), max(room, 1))
	}
	full := length * min(s.counts.Total, s.total) / s.total
	return turn + s.name + " " + style.Paint(terminal.Cyan, strings.Repeat("█", full)) +
		style.Paint(terminal.Dim, strings.Repeat("░", length-full)) + " " + strings.Join(figures, " · ")
}
