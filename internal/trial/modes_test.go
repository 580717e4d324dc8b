//go:build unix

package trial

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// A guarded is a file of mode 0o640, which every trial reads.
type guarded struct {
	*testing.T
	*modeGuard
	file string
}

func newGuarded(t *testing.T) guarded {
	g := guarded{T: t, file: filepath.Join(t.TempDir(), "data")}
	g.check(errors.Join(os.WriteFile(g.file, nil, 0o600), os.Chmod(g.file, 0o640)))
	time.Sleep(20 * time.Millisecond)
	g.modeGuard = newModeGuard()
	return g
}

func (g guarded) check(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g guarded) chmod(mode os.FileMode) func() { return func() { g.check(os.Chmod(g.file, mode)) } }

func (g guarded) expect(during func(), wantRuns int, wantMode os.FileMode) {
	g.Helper()
	runs := 0
	_, err := g.guard(func() (*Outcome, error) {
		runs++
		during()
		return &Outcome{realFiles: map[string]bool{g.file: true, g.file + "-absent": true, os.DevNull: true}}, nil
	})
	info, statErr := os.Stat(g.file)
	g.check(errors.Join(err, statErr))
	if runs != wantRuns || info.Mode() != wantMode {
		g.Errorf("%d runs, mode %v; want %d, %v", runs, info.Mode(), wantRuns, wantMode)
	}
}

func nothing() {}

func TestModesAreRestoredAndDisturbedTrialsRepeated(t *testing.T) {
	g := newGuarded(t)
	g.expect(nothing, 1, 0o640)
	g.expect(g.chmod(0o400), 2, 0o640)
	g.chmod(0o400)() // by another worker's mutant
	g.expect(nothing, 2, 0o640)
	g.expect(func() { g.repairs.Add(1) }, 2, 0o640) // and that worker has put it back

	_, err := g.guard(func() (*Outcome, error) { g.chmod(0o400)(); return nil, os.ErrClosed })
	if got := (&Pool{modes: g.modeGuard}).Restored(); !errors.Is(err, os.ErrClosed) || !slices.Equal(got, []string{g.file}) {
		t.Errorf("restored %q, %v", got, err)
	}
	g.expect(nothing, 1, 0o640)
}

func TestAModeThatATestHasSetIsNoMeasure(t *testing.T) {
	g := newGuarded(t)
	g.expect(g.chmod(0o400), 1, 0o400)
	g.expect(g.chmod(0o640), 1, 0o640)
}

func TestTheUsersEditsStay(t *testing.T) {
	g := newGuarded(t)
	g.expect(nothing, 1, 0o640)
	g.check(os.Chtimes(g.file, time.Time{}, time.Unix(1e9, 0)))
	g.expect(g.chmod(0o700), 1, 0o700)

	g = newGuarded(t)
	g.expect(nothing, 1, 0o640)
	g.check(errors.Join(os.WriteFile(g.file+"2", nil, 0o600), os.Chtimes(g.file+"2", time.Time{}, g.known[g.file].ModTime()), os.Rename(g.file+"2", g.file)))
	g.expect(nothing, 1, 0o600)
}
