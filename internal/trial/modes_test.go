//go:build unix

package trial

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestModesAreRestoredAndDisturbedTrialsRepeated(t *testing.T) {
	file := filepath.Join(t.TempDir(), "data")
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	must(os.WriteFile(file, nil, 0o600))
	g := &modeGuard{known: map[string]os.FileInfo{}}
	expect := func(what string, unmutated bool, during func(), wantRuns int, wantMode os.FileMode) {
		t.Helper()
		runs := 0
		_, err := g.guard(unmutated, func() (*Outcome, error) {
			runs++
			during()
			return &Outcome{realFiles: map[string]bool{file: true, file + "-absent": true, os.DevNull: true}}, nil
		})
		must(err)
		info, err := os.Stat(file)
		if must(err); runs != wantRuns || info.Mode() != wantMode {
			t.Errorf("%s: %d runs, mode %v; want %d, %v", what, runs, info.Mode(), wantRuns, wantMode)
		}
	}
	chmod := func(mode os.FileMode) func() { return func() { must(os.Chmod(file, mode)) } }
	nothing := func() {}

	expect("a mutant is no measure", false, chmod(0o400), 1, 0o400)
	expect("the unmutated tests are", true, chmod(0o640), 1, 0o640)
	expect("a harmless mutant", false, nothing, 1, 0o640)
	expect("a hostile one", false, chmod(0o400), 2, 0o640)
	chmod(0o400)()
	expect("a victim", true, nothing, 2, 0o640)
	expect("a repair by another worker", false, func() { g.repairs.Add(1) }, 2, 0o640)

	must(os.Chtimes(file, time.Time{}, time.Unix(1e9, 0)))
	expect("the user's edit", false, chmod(0o700), 1, 0o700)
	must(os.WriteFile(file+"-new", nil, 0o600))
	must(os.Chtimes(file+"-new", time.Time{}, time.Unix(1e9, 0)))
	must(os.Rename(file+"-new", file))
	expect("the user's new file", false, nothing, 1, 0o600)
}
