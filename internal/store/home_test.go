package store

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/gomut/gomut/internal/result"
)

func writeWorkspace(t *testing.T) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, fstest.MapFS{
		"go.work":     {Data: []byte("go 1.26\nuse ./a\nuse ./b\n")},
		"a/go.mod":    {Data: []byte("module a\n")},
		"b/go.mod":    {Data: []byte("module b\n")},
		"docs/README": {},
	}))
	return dir
}

func TestLastRunInAWorkspace(t *testing.T) {
	t.Setenv("GOWORK", "")
	s, root := open(t, tempPath(t)), writeWorkspace(t)
	save := func(name, dir string, modules ...string) {
		run := Run{Scope: Scope{Roots: result.Roots{}}, Report: &result.Report{Version: name}}
		for _, module := range modules {
			run.Scope.Roots[module] = filepath.Join(root, module)
		}
		_, err := s.db.Exec("UPDATE runs SET ended = ended - 60000")
		check(t, err)
		check(t, saveAsLast(s, HomeOf(filepath.Join(root, dir)), run))
	}
	expect := func(root string, want map[string]string) {
		t.Helper()
		for dir, name := range want {
			run, err := s.LastRun(HomeOf(filepath.Join(root, dir)))
			check(t, err)
			got := ""
			if run != nil {
				got = run.Report.Version
				for module, moduleRoot := range run.Scope.Roots {
					if moduleRoot != filepath.Join(root, module) {
						t.Errorf("in %s, the last run has the module %s at %s", dir, module, moduleRoot)
					}
				}
			}
			if got != name {
				t.Errorf("in %s, the last run is %q, want %q", dir, got, name)
			}
		}
	}

	save("first", "a", "a")
	expect(root, map[string]string{".": "first", "a": "first", "b": ""})
	save("whole", ".", "a", "b")
	expect(root, map[string]string{".": "whole", "docs": "whole", "a": "whole", "b": "whole"})
	expect(writeWorkspace(t), map[string]string{".": "whole", "b": "whole"})
	save("in b", "b", "b")
	expect(root, map[string]string{".": "in b", "a": "whole", "b": "in b"})
	save("only a", ".", "a")
	expect(root, map[string]string{".": "only a", "a": "only a", "b": "in b"})
}

func TestStoreThatWasReadOnlyCanBeWrittenAgain(t *testing.T) {
	path := tempPath(t)
	writeSample(t, path, t.TempDir())
	// SQLite leaves these behind, with the store's own mode, when it reads a store that it may not write.
	leftovers := []string{path + "-wal", path + "-shm"}
	check(t, os.WriteFile(leftovers[0], nil, 0o444))
	check(t, os.WriteFile(leftovers[1], make([]byte, 32<<10), 0o444))

	check(t, open(t, path).Save([]Entry{{Mutant: "new"}}, nil))
	for _, name := range leftovers {
		if info, err := os.Stat(name); err != nil || info.Mode()&0o200 == 0 {
			t.Errorf("%s is still read-only (%v)", name, err)
		}
	}
}
