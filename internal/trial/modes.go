package trial

import (
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// A modeGuard undoes changes to the modes of real files that tests read. Landlock does not prevent
// those, and one would fail the tests of every later mutant.
type modeGuard struct {
	turn    sync.RWMutex // held by every trial, and exclusively by one that must be undisturbed
	repairs atomic.Int64

	mu    sync.Mutex
	known map[string]fs.FileInfo // as an unmutated trial left them
}

// guard carries out a trial. If a mode was wrong meanwhile, any worker may have done that, so it repeats the trial alone.
func (g *modeGuard) guard(unmutated bool, trial func() (*Outcome, error)) (*Outcome, error) {
	under := func(turn sync.Locker) (outcome *Outcome, disturbed bool, err error) {
		turn.Lock()
		defer turn.Unlock()
		before := g.repairs.Load()
		if outcome, err = trial(); err != nil {
			return nil, false, err
		}
		err = g.review(outcome.realFiles, unmutated)
		return outcome, g.repairs.Load() != before, err
	}
	outcome, disturbed, err := under(g.turn.RLocker())
	if disturbed && err == nil {
		outcome, _, err = under(&g.turn)
	}
	return outcome, err
}

func (g *modeGuard) review(paths map[string]bool, unmutated bool) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for path := range paths {
		now, err := os.Stat(path)
		if err != nil || !now.Mode().IsRegular() && !now.IsDir() {
			continue
		}
		switch before := g.known[path]; {
		case before == nil && !unmutated:
		case before == nil || !os.SameFile(before, now) || !before.ModTime().Equal(now.ModTime()): // the user's own edit
			g.known[path] = now
		case before.Mode() != now.Mode():
			g.repairs.Add(1)
			if err := os.Chmod(path, before.Mode()); err != nil {
				return fmt.Errorf("a mode has changed from %v during the run; restore it, and run gomut again: %w", before.Mode(), err)
			}
		}
	}
	return nil
}
