// Package internal has no code. Its test holds the layout that docs/architecture.md describes.
package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the folders from top to bottom. A package may import from its own folder and from those after it.
func layers() []string {
	return strings.Fields("dev cli tools report engine store judge probe trial selection gotool result sys wire")
}

func TestFewFolders(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	if len(entries) > 15 {
		t.Errorf("internal/ has %d entries, and more than 15 no longer show the architecture", len(entries))
	}
	for _, entry := range entries {
		if entry.IsDir() && !slices.Contains(layers(), entry.Name()) {
			t.Errorf("%s has no place in the order of imports", entry.Name())
		}
	}
}

// TestImportsPointDown reads the files itself, so that it also covers those for other systems.
// Tests are exempt, since one that starts real processes needs the whole program.
func TestImportsPointDown(t *testing.T) {
	layerOf := func(path string) int {
		folder, _, _ := strings.Cut(path, "/")
		return slices.Index(layers(), folder)
	}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := filepath.ToSlash(filepath.Dir(name))
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
			to, isInternal := strings.CutPrefix(path, "github.com/gomut/gomut/internal/")
			if isInternal && layerOf(to) < layerOf(from) {
				t.Errorf("%s imports %s, which lies above it", name, to)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
