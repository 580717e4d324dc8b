package freshcopy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func extract(t *testing.T, archive string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestCopiesWhatTheWorkspaceNeedsAndNoMore(t *testing.T) {
	from := extract(t, `
-- ws/go.work --
use ./app
use ../lib
-- ws/.git/HEAD --
-- ws/app/go.mod --
module app
replace fork => ../../forks/one
-- lib/go.mod --
module lib
-- forks/one/go.mod --
module fork
-- forks/two/go.mod --
module unrelated
`)
	to := filepath.Join(from, "ws", "scratch") // inside what is copied
	c, err := Make(to, filepath.Join(from, "ws", "go.work"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	err = fs.WalkDir(os.DirFS(to), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, path)
		}
		return err
	})
	want := []string{"forks/one/go.mod", "lib/go.mod", "ws/app/go.mod", "ws/go.work"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("copied %q, %v; want %q", got, err, want)
	}
	if got := c.Path(filepath.Join(from, "lib")); got != filepath.Join(to, "lib") {
		t.Errorf("Path = %s", got)
	}
}

func TestWritingThroughLinksSparesTheOriginals(t *testing.T) {
	from := extract(t, "-- m/go.mod --\nmodule m\n-- m/in.go --\noriginal\n-- out.go --\noriginal\n")
	links := map[string]string{"m/to-in.go": "m/in.go", "m/to-out.go": "out.go", "m/dangling": "gone"}
	for link, target := range links {
		if err := os.Symlink(filepath.Join(from, target), filepath.Join(from, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	c, err := Make(t.TempDir(), filepath.Join(from, "m", "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range []string{"m/to-in.go", "m/to-out.go"} {
		copied := c.Path(filepath.Join(from, link))
		if text, _ := os.ReadFile(copied); string(text) != "original\n" {
			t.Errorf("the copy of %s holds %q", link, text)
		}
		if err := os.WriteFile(copied, []byte("mutated"), 0o666); err != nil {
			t.Fatal(err)
		}
		if text, _ := os.ReadFile(filepath.Join(from, link)); string(text) != "original\n" {
			t.Errorf("the original %s now holds %q", link, text)
		}
	}
}

func TestWritingThroughLinkedFoldersSparesTheOriginals(t *testing.T) {
	from := extract(t, "-- ws/m/go.mod --\nmodule m\n-- ws/near/p/a.go --\noriginal\n-- far/a.go --\noriginal\n-- data/big --\n")
	links := map[string]string{"ws/m/a": "ws/near/p", "ws/m/b": "ws/near", "ws/m/far": "far", "far/loop": "far", "ws/m/data": "data", "ws/m/up": "."}
	for link, target := range links {
		if err := os.Symlink(filepath.Join(from, target), filepath.Join(from, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	to := t.TempDir()
	c, err := Make(to, filepath.Join(from, "ws", "m", "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"ws/m/a/a.go", "ws/m/b/p/a.go", "ws/m/far/loop/a.go"} {
		copied := c.Path(filepath.Join(from, file))
		if _, err := os.Stat(copied); err != nil {
			t.Error(err)
		}
		if err := os.WriteFile(copied, []byte("mutated"), 0o666); err != nil {
			t.Fatal(err)
		}
		if text, _ := os.ReadFile(filepath.Join(from, file)); string(text) != "original\n" {
			t.Errorf("the original %s now holds %q", file, text)
		}
	}
	if target, _ := os.Readlink(filepath.Join(to, "m", "far")); !strings.HasPrefix(target, to) {
		t.Errorf("a linked folder was copied to %q", target)
	}
	if target, _ := os.Readlink(filepath.Join(to, "m", "data")); target != filepath.Join(from, "data") {
		t.Errorf("the link to a folder without Go files leads to %q", target)
	}
	if _, err := os.Lstat(filepath.Join(to, "m", "up")); err == nil {
		t.Error("the link to a folder above the module was kept")
	}
}
