// Package projecttest writes small modules for tests, and loads them.
package projecttest

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// Module writes the files of a txtar archive into a new directory, as the module example.com/m, and returns the directory.
func Module(t testing.TB, archive string) string {
	t.Helper()
	dir := fspath.Real(t.TempDir())
	Write(t, dir, "-- go.mod --\nmodule example.com/m\n\ngo 1.26\n"+archive)
	return dir
}

// Write writes the files of a txtar archive into dir.
func Write(t testing.TB, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Load loads the packages in dir that a pattern names, with the given flags of 'go test'.
func Load(t testing.TB, dir, pattern string, flags ...string) *project.Project {
	t.Helper()
	g, err := gocmd.Find(t.Context(), dir, flags)
	if err != nil {
		t.Fatal(err)
	}
	p, err := project.Load(t.Context(), g, project.Options{Patterns: []string{pattern}, TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return p
}
