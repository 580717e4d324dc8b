package sandbox

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A monitor receives the system calls of all processes that one starter starts. They run one command at a time, so each call
// belongs to the current watch.
type monitor struct {
	mu      sync.Mutex // held while a call is looked at
	current *watch
}

// A watch is the monitor's view of one command.
type watch struct {
	monitor      *monitor
	allows       func(Event) bool // Command.Observe
	temp         string
	own          []string // the runner's directories
	seesAttempts bool
	granted      []string // the other writable paths

	growths chan growth   // from the monitor to the sampler
	over    chan struct{} // closed when the command has ended

	started atomic.Bool // the command's own program has announced itself, which shows that the filter applies to it
	missed  atomic.Bool // some call could not be read
	asked   atomic.Bool // the monitor has handled a call since wasAsked last looked

	// Only the monitor uses these.
	program   string // the command's own
	root      int    // its process
	heaps     int    // reservations so far
	madeLinks bool   // the command has made a symbolic link
}

// A growth is a request to start a process or to reserve more heap. The thread that made it stays stopped until
// the tree has been measured, so a Go program cannot outrun its limits however late the next sample comes.
type growth struct {
	process int           // the ID of the new process, or zero
	heap    uint64        // in bytes
	allowed chan struct{} // closed by the sampler to let the thread go on
}

// watch begins to report the events of a command that is about to start. A nil monitor reports none.
func (m *monitor) watch(r *Runner, c Command) *watch {
	w := &watch{
		monitor: m, allows: c.Observe, temp: r.Temp, own: []string{r.Dir, r.Temp}, granted: slices.Clip(c.Writable),
		seesAttempts: c.SeesAttempts, growths: make(chan growth), over: make(chan struct{}),
	}
	if w.allows == nil {
		w.allows = func(Event) bool { return true }
	}
	m.setCurrent(w)
	return w
}

func (m *monitor) setCurrent(w *watch) {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.current = w
	}
}

// stop ends the reports, and says whether they were complete.
func (w *watch) stop() (complete bool) {
	close(w.over)
	w.monitor.setCurrent(nil)
	return w.isComplete()
}

func (w *watch) isComplete() bool { return w.started.Load() && !w.missed.Load() }

// wasAsked reports whether a process has had to wait for the monitor since the last call.
func (w *watch) wasAsked() bool { return w.asked.Swap(false) }
