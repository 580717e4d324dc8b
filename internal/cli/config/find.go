package config

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gomut/gomut/internal/sys/fspath"
)

const fileName = "gomut.toml"

// find returns the nearest file from dir up to the workspace or module root, or "".
func find(dir, gowork string) string {
	dirs := slices.Collect(fspath.Upward(dir))
	root := max(0, slices.IndexFunc(dirs, holding("go.mod")), workspaceRoot(dirs, gowork))
	if i := slices.IndexFunc(dirs[:root+1], holding(fileName)); i >= 0 {
		return filepath.Join(dirs[i], fileName)
	}
	return ""
}

// workspaceRoot reads GOWORK as the go command does, and returns an index into dirs or -1.
func workspaceRoot(dirs []string, gowork string) int {
	switch gowork {
	case "off":
		return -1
	case "", "auto":
		return slices.IndexFunc(dirs, holding("go.work"))
	}
	return slices.Index(dirs, filepath.Dir(gowork))
}

func holding(name string) func(dir string) bool {
	return func(dir string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err == nil && !info.IsDir()
	}
}
