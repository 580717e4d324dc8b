// Package exportdata lets the type checker read imports from the same files as the compiler.
package exportdata

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
)

type mapped struct {
	types.Importer
	importMap map[string]string
}

// NewImporter returns an importer that reads compiled packages. Archives holds their files by package path. ImportMap
// translates an import path as written in the source to the package path, where the two differ, as for a vendored package.
func NewImporter(archives, importMap map[string]string) types.Importer {
	open := func(path string) (io.ReadCloser, error) {
		if archives[path] == "" {
			return nil, fmt.Errorf("%s has not been compiled", path)
		}
		return os.Open(archives[path])
	}
	return mapped{importer.ForCompiler(token.NewFileSet(), "gc", open), importMap}
}

func (m mapped) Import(path string) (*types.Package, error) {
	return m.Importer.Import(cmp.Or(m.importMap[path], path))
}
