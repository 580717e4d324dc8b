//go:build !linux

package sandbox

import (
	"os"
	"path/filepath"
)

func createMemoryFile(dir, name string) (*os.File, string, error) {
	path := filepath.Join(dir, name)
	file, err := os.Create(path)
	return file, path, err
}
