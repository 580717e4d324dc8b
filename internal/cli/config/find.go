package config

import (
	"path/filepath"

	"github.com/gomut/gomut/internal/sys/fspath"
)

const fileName = "gomut.toml"

// find returns the nearest file from dir up to the root of its workspace or module, or "".
func find(dir, gowork string) string {
	nearest := fspath.Nearest(dir, fileName)
	if nearest == "" {
		return ""
	}
	// Outside any module only dir itself is searched.
	roots := []string{dir, fspath.Nearest(dir, "go.mod")}
	if work := fspath.WorkFile(dir, gowork); work != "" {
		roots = append(roots, filepath.Dir(work))
	}
	if !fspath.Within(nearest, roots...) {
		return ""
	}
	return filepath.Join(nearest, fileName)
}
