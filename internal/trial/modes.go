package trial

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// A modeGuard undoes changes to the permissions of real files, which are those outside the scratch copies. Landlock does not
// prevent chmod, and one such change could fail the tests of every later mutant. The monitor tells the guard of a file just
// before the change. Without a monitor, the guard watches all real files that tests read, if their binary is able to change a
// mode.
type modeGuard struct {
	began   time.Time    // before any trial
	turn    sync.RWMutex // held by every trial, and exclusively by one that must be undisturbed
	repairs atomic.Int64 // how many times a mode has been put back

	mu       sync.Mutex
	known    map[string]fs.FileInfo // as they were when the guard began
	restored map[string]bool
}

func newModeGuard() *modeGuard {
	return &modeGuard{began: time.Now(), known: map[string]fs.FileInfo{}, restored: map[string]bool{}}
}

// guard runs a trial, and then restores the modes. If any mode had to be restored while the trial ran, another worker's mutant
// may have changed it and spoilt the outcome. The trial is then repeated with no other running.
func (g *modeGuard) guard(trial func() (*Outcome, error)) (*Outcome, error) {
	under := func(turn sync.Locker) (outcome *Outcome, disturbed bool, err error) {
		turn.Lock()
		defer turn.Unlock()
		before := g.repairs.Load()
		outcome, err = trial()
		if err == nil {
			g.learn(outcome.realFiles)
		}
		err = cmp.Or(err, g.restore()) // also after an interrupt
		return outcome, g.repairs.Load() != before, err
	}
	outcome, disturbed, err := under(g.turn.RLocker())
	if disturbed && err == nil {
		outcome, _, err = under(&g.turn)
	}
	return outcome, err
}

// protect notes the mode of a file that a trial is about to change.
func (g *modeGuard) protect(path string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if info, err := os.Stat(path); err == nil && g.known[path] == nil {
		g.known[path] = info
	}
}

// learn notes the modes of files that a trial has read. It passes over any that has been touched since the guard began,
// because a test may have changed its mode for a moment.
func (g *modeGuard) learn(paths map[string]bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for path := range paths {
		if g.known[path] != nil {
			continue
		}
		if info, err := os.Stat(path); err == nil && (info.Mode().IsRegular() || info.IsDir()) && fspath.UntouchedSince(path, g.began) {
			g.known[path] = info
		}
	}
}

func (g *modeGuard) restore() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for path, before := range g.known {
		switch now, err := os.Stat(path); {
		case err != nil:
		case !os.SameFile(before, now) || !before.ModTime().Equal(now.ModTime()): // the user has edited it
			delete(g.known, path)
		case before.Mode() != now.Mode():
			g.repairs.Add(1)
			g.restored[path] = true
			if err := os.Chmod(path, before.Mode()); err != nil {
				return fmt.Errorf("a mode has changed from %v during the run; restore it, and run gomut again: %w", before.Mode(), err)
			}
		}
	}
	return nil
}

// Restored returns the real files whose modes changed during the trials, and were put back.
func (p *Pool) Restored() []string {
	p.modes.mu.Lock()
	defer p.modes.mu.Unlock()
	return slices.Sorted(maps.Keys(p.modes.restored))
}
