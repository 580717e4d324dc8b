package store

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// HomeOf returns the module around dir, or else dir itself.
func HomeOf(dir string) Home {
	root := fspath.Nearest(dir, "go.mod")
	if root == "" {
		return Home{Dir: dir}
	}
	text, _ := os.ReadFile(filepath.Join(root, "go.mod")) // the go command reports what is wrong with it
	return Home{Dir: root, Module: modfile.ModulePath(text)}
}
