package sandbox

import (
	"time"

	"github.com/gomut/gomut/internal/sys/proctree"
)

// Idleness is judged over a window of samples, by the share of it in which the tree used a processor.
// The gap between idleShare and busyShare keeps a test that polls, or that wakes for a moment, from changing state each time.
const (
	idleWindow   = 20 * time.Millisecond
	idleShare    = 0.10 // below this, a busy tree with no runnable thread has become idle
	busyShare    = 0.30 // above this, an idle tree has become busy
	recheckShare = 0.02 // above this, an idle tree may be busy but short of a processor, so its threads are checked
)

// An idleness tells from a series of samples whether a process tree is waiting or computing.
type idleness struct {
	idle        bool
	start       proctree.Sample // of the current window
	wasRunnable bool            // at the end of the last window, while idle
}

// share returns how much of the current window the tree has computed for, once that is long enough to tell.
func (i *idleness) share(s proctree.Sample) (share float64, known bool) {
	window := s.Taken.Sub(i.start.Taken)
	if i.start.Taken.IsZero() || window < idleWindow {
		return 0, false
	}
	return float64(s.CPU-i.start.CPU) / float64(window), true
}

// needsThreads reports whether add will need the sample's Runnable, which is expensive to find out. CPU time alone is not
// enough on a loaded machine, where a tree that gets no processor looks just like one that wants none.
func (i *idleness) needsThreads(s proctree.Sample) bool {
	share, known := i.share(s)
	if i.idle {
		return known && share <= busyShare && (share > recheckShare || i.wasRunnable)
	}
	return known && share < idleShare
}

// add takes in a sample, and updates idle if a window is complete. An idle tree also becomes busy if it has a runnable thread
// at the end of two windows in a row.
func (i *idleness) add(s proctree.Sample) {
	share, known := i.share(s)
	switch {
	case !known && !i.start.Taken.IsZero():
		return
	case !known:
	case i.idle:
		i.idle = share <= busyShare && (!s.Runnable || !i.wasRunnable)
	default:
		i.idle = share < idleShare && !s.Runnable
	}
	i.start, i.wasRunnable = s, i.idle && s.Runnable
}
