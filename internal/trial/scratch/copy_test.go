//go:build unix

package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

func must(t interface{ Fatal(...any) }, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func makeTree(t *testing.T, names ...string) string {
	root := t.TempDir()
	for _, name := range names {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(name), 0o644))
	}
	return root
}

// snapshot describes each entry below root, without following links.
func snapshot(root string) map[string]string {
	entries := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, _ := entry.Info()
		text, _ := os.ReadFile(path)
		entries[path[len(root):]] = info.Mode().Type().String()
		if info.Mode().IsRegular() {
			entries[path[len(root):]] = fmt.Sprint(info.Mode(), string(text))
		}
		return nil
	})
	return entries
}

func newCopy(t *testing.T, layout *Layout) *Copy {
	c := layout.NewCopy(filepath.Join(t.TempDir(), "copy"), true)
	t.Cleanup(c.Close)
	must(t, c.Restore())
	return c
}

func TestRestoreUndoesAnyDamage(t *testing.T) {
	names := []string{"m/a.go", "m/testdata/golden", "m/sub/deep/b.go", "m/sub", "m/testdata", "m/new", "m"}
	root, outside := makeTree(t, names[:3]...), makeTree(t, "precious")
	layout := NewLayout()
	layout.Add(filepath.Join(root, "m"), Usual())
	c := newCopy(t, layout)
	want, wantOutside := snapshot(root), snapshot(outside)
	rapid.Check(t, func(t *rapid.T) {
		damage := []func(path, other string) error{
			func(path, _ string) error { return os.RemoveAll(path) },
			func(path, _ string) error { return os.WriteFile(path, []byte("m/a.gO"), 0o644) },
			func(path, _ string) error { return os.Chmod(path, 0o500) },
			func(path, _ string) error { return errors.Join(os.RemoveAll(path), os.Mkdir(path, 0o755)) },
			os.Rename,
		}
		pick := func() string { return c.Path(filepath.Join(root, rapid.SampledFrom(names).Draw(t, "path"))) }
		for range rapid.IntRange(1, 3).Draw(t, "blows") {
			_ = damage[rapid.IntRange(0, len(damage)-1).Draw(t, "damage")](pick(), pick()) // not every blow lands
		}
		if path := pick(); rapid.Bool().Draw(t, "link") && os.RemoveAll(path) == nil {
			_ = os.Symlink(outside, path)
		}
		must(t, c.Restore())
		if got := snapshot(c.Path(root)); !maps.Equal(got, want) || !maps.Equal(snapshot(outside), wantOutside) {
			t.Fatalf("got %v, want %v; outside is %v", got, want, snapshot(outside))
		}
	})
}

func TestWhatIsNotNeededIsLinked(t *testing.T) {
	root := makeTree(t, "m/p/a.go", "m/p/large.bin", "m/p/.git/HEAD", "m/data/x", "above")
	dir := filepath.Join(root, "m", "p")
	must(t, os.Symlink(filepath.Join(dir, "a.go"), filepath.Join(dir, "absolute")))
	layout := NewLayout()
	layout.Add(dir, Budget{Files: 10, Bytes: 100, FileSize: int64(len("m/p/a.go"))})
	c := newCopy(t, layout)
	for name, want := range map[string]string{
		"m/p/a.go": "", "m/p/large.bin": filepath.Join(dir, "large.bin"), "m/p/.git": filepath.Join(dir, ".git"),
		"above": filepath.Join(root, "above"), "m/p/absolute": c.Path(filepath.Join(dir, "a.go")),
	} {
		path := c.Path(filepath.Join(root, name))
		_, err := os.Stat(path)
		if got, _ := os.Readlink(path); got != want || err != nil {
			t.Errorf("%s links to %q (%v), want %q", name, got, err, want)
		}
	}

	data := filepath.Join(root, "m", "data", "x")
	must(t, c.Replace(data, []byte("patched")))
	view := layout.View(data, Latest)
	linked, ok := view.At, view.Kind == BehindStandIn
	if text, _ := os.ReadFile(data); !ok || linked != filepath.Dir(data) || string(text) != "m/data/x" {
		t.Fatalf("the link is %q, %t; the user's file holds %q", linked, ok, text)
	}
	layout.Add(linked, Usual())
	must(t, c.Restore())
	if got := snapshot(c.Path(linked)); !maps.Equal(got, snapshot(linked)) {
		t.Errorf("after growing: %v", got)
	}
	if got, ok := c.Original(c.Path(data)); got != data || !ok {
		t.Errorf("Original gives %s, %t", got, ok)
	}
}

func TestAFileMayVanish(t *testing.T) {
	root := makeTree(t, "gone", "stays")
	layout := NewLayout()
	layout.Add(root, Usual())
	must(t, os.Remove(filepath.Join(root, "gone")))
	if got := snapshot(newCopy(t, layout).Path(root)); !maps.Equal(got, snapshot(root)) {
		t.Errorf("got %v", got)
	}
}

func TestAnEntryOfAVeryLargeDirectoryCanBeAdded(t *testing.T) {
	names := []string{"p/a.go"}
	for i := range maxStandIns + 10 {
		names = append(names, fmt.Sprint(i))
	}
	root, layout := makeTree(t, names...), NewLayout()
	layout.Add(filepath.Join(root, "p"), Usual())
	before, missing := newCopy(t, layout).Version(), 0
	for _, name := range names {
		if path := filepath.Join(root, name); layout.View(path, Latest).Kind == Missing {
			missing++
			layout.AddPath(path)
			if now, then := layout.View(path, Latest), layout.View(path, before); now.Kind != Faithful || then != (View{Missing, path}) {
				t.Errorf("%s is now %v, and was %v", name, now, then)
			}
		}
	}
	if missing < 10 {
		t.Errorf("only %d entries were missing", missing)
	}
	layout.AddEntries(root)
	c := newCopy(t, layout)
	if got := snapshot(c.Path(root)); !maps.Equal(got, snapshot(root)) {
		t.Errorf("the copy has %d entries", len(got))
	}
	if complete := layout.Add(root, Usual()); complete != c.Version() || newCopy(t, layout).Version() != c.Version() {
		t.Errorf("a call that adds nothing has made a new version, or names version %d", complete)
	}
}

func TestOriginalRestoresAUNCVolume(t *testing.T) {
	c := &Copy{dir: "/copy"}
	if got, ok := c.Original("/copy/++host+my_share/a"); got != `\\host\my_share/a` || !ok {
		t.Errorf("got %s, %t", got, ok)
	}
}
