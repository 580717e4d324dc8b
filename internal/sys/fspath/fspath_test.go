//go:build unix

package fspath

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestRelations(t *testing.T) {
	for _, c := range []struct{ dir, path, from, below string }{
		{"/a", "/a", "/a", "."},
		{"/a/", "/a/b/../c", "/a/c", "c"},
		{"/a", "/ab", "/ab", ""},
		{"/a", "/a/..b", "/a/..b", "..b"},
		{"/a", "../b", "/b", ""},
		{"/", "/a", "/a", "a"},
		{"", "a", "a", ""},
	} {
		if from, below := From(c.dir, c.path), Below(c.dir, c.path); from != c.from || below != c.below || Within(c.path, "/z", c.dir) != (below != "") {
			t.Errorf("%+v: got %q and %q", c, from, below)
		}
	}
	if got := slices.Collect(Upward("/a/b")); !slices.Equal(got, []string{"/a/b", "/a", "/"}) {
		t.Errorf("upward: %q", got)
	}
}

func TestSearches(t *testing.T) {
	root := Real(t.TempDir())
	at := func(name string) string { return filepath.Join(root, name) }
	if err := errors.Join(os.MkdirAll(at("a/b/go.mod"), 0o777), os.WriteFile(at("a/go.mod"), nil, 0o666),
		os.WriteFile(at(".git"), nil, 0o666), os.Symlink("a/b", at("link"))); err != nil {
		t.Fatal(err)
	}
	got := []string{Nearest(at("a/b"), "go.mod"), Nearest(at("a/b"), "no such file"), GitRoot(at("a/b")), Real(at("link/not/yet"))}
	if want := []string{at("a"), "", root, at("a/b/not/yet")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
