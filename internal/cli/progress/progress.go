// Package progress shows how far a run has come.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/humanize"
	"github.com/gomut/gomut/internal/sys/terminal"
)

// liveSurvivors is the most survivors that are shown as they are found. The report ranks them all afterwards.
const liveSurvivors = 15

// A Reporter writes progress to one stream. It is safe for concurrent use.
type Reporter struct {
	mu        sync.Mutex
	out       io.Writer
	mode      Mode
	style     terminal.Style
	roots     result.Roots
	dir       string
	phase     *phase  // nil between phases
	display   display // of the phase
	survivors int
	expenses  map[string]expense // of the phase, by activity
}

// A display shows the current phase while it lasts.
type display interface {
	// Write puts whole lines above the display.
	io.Writer
	stop()
}

// New returns a Reporter that writes to w, usually standard error. The caller must Close it.
func New(w io.Writer, mode Mode) *Reporter {
	if mode == Auto || mode == "" {
		mode = Plain
		if terminal.Interactive(w) {
			mode = Fancy
		}
	}
	return &Reporter{out: w, mode: mode, style: terminal.StyleFor(w)}
}

// Locate makes positions relative to dir, the working directory. Until then they are relative to their module.
func (r *Reporter) Locate(roots result.Roots, dir string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.roots, r.dir = roots, dir
}

// Phase ends the current phase, showing its time, and begins the named one.
func (r *Reporter) Phase(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endPhase()
	r.beginPhase(name)
}

// Start says that the current phase will judge total mutants.
func (r *Reporter) Start(total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phase == nil {
		r.beginPhase("judge")
	}
	r.phase.start(total)
	if r.mode != Fancy && total > 0 {
		r.say(humanize.Count(total, "mutant") + " to judge")
	}
}

// Expect says how long the current phase is likely to take.
func (r *Reporter) Expect(estimate time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phase == nil {
		return
	}
	r.phase.expect(estimate)
	if r.mode != Fancy && estimate >= time.Second {
		r.say("that will take about " + roughly(estimate))
	}
}

// Judged counts a mutant that has its verdict. It keeps no reference to m.
func (r *Reporter) Judged(m *result.Mutant) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phase != nil {
		r.phase.count(m.Verdict)
	}
	switch {
	case r.mode == Verbose:
		r.say(terminal.Line(fmt.Sprintf("%s: %s: %s [%s]", r.roots.Position(m, r.dir), m.Label(), m.Description, m.ID)))
	case r.mode == Fancy && m.Status == result.Survived && !m.Reused:
		r.survivors++
		if r.survivors <= liveSurvivors {
			r.say(fmt.Sprintf("  %s: %s %s", terminal.Line(r.roots.Position(m, r.dir)), r.style.Paint(terminal.Red, "survived:"), terminal.Line(m.Description)))
		} else if r.survivors == liveSurvivors+1 {
			r.say(r.style.Paint(terminal.Dim, "  more survivors are left to the report"))
		}
	}
}

// Notice shows something that the user should know now.
func (r *Reporter) Notice(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.paragraph(r.style.Paint(terminal.Yellow, "note:")+" ", text)
}

// Close ends the current phase and removes its display, so that the caller can write to the terminal. It may be called more
// than once, and a later phase starts a new display.
func (r *Reporter) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phase != nil {
		r.endPhase()
		if r.mode == Fancy {
			r.say("") // sets the report apart
		}
	}
}

func (r *Reporter) beginPhase(name string) {
	r.phase = newPhase(terminal.Line(name))
	switch r.mode {
	case Fancy:
		r.display = startBar(r.out, r.phase, r.style)
	case Plain, Verbose:
		r.display = startHeartbeat(r.out, r.phase)
	}
}

func (r *Reporter) endPhase() {
	if r.phase == nil {
		return
	}
	r.sayExpenses()
	end := r.phase.tally()
	if r.display != nil {
		r.display.stop()
	}
	r.phase, r.display = nil, nil
	if r.mode == Fancy {
		r.say(fmt.Sprintf("%s %s %s", r.style.Paint(terminal.Cyan, "•"), end.name, r.style.Paint(terminal.Dim, end.outcome())))
	} else {
		r.say(end.name + ": " + end.outcome())
	}
}

func (r *Reporter) paragraph(prefix, text string) {
	for _, line := range terminal.Lines(text) {
		r.say(prefix + line)
		prefix = "  | "
	}
}

func (r *Reporter) say(line string) {
	if r.mode == Quiet {
		return
	}
	if r.mode != Fancy {
		line = logPrefix + line
	}
	if r.display != nil {
		fmt.Fprintln(r.display, line)
	} else {
		fmt.Fprintln(r.out, line)
	}
}
