package toolexec

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
)

// extendImportcfg writes a copy of an import configuration with more lines, and returns its path.
func extendImportcfg(path, lines string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return path + ".gomut", os.WriteFile(path+".gomut", append(text, "\n"+lines...), 0o666)
}

// A cfgImporter reads the export data that the compiler would read.
type cfgImporter struct {
	types.Importer
	importMap map[string]string
}

func (i cfgImporter) Import(path string) (*types.Package, error) {
	return i.Importer.Import(cmp.Or(i.importMap[path], path))
}

func newImporter(importcfg string) (types.Importer, error) {
	text, err := os.ReadFile(importcfg)
	if err != nil {
		return nil, err
	}
	importMap, archives := map[string]string{}, map[string]string{}
	for line := range strings.Lines(string(text)) {
		verb, args, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch from, to, _ := strings.Cut(args, "="); verb {
		case "importmap":
			importMap[from] = to
		case "packagefile":
			archives[from] = to
		}
	}
	open := func(path string) (io.ReadCloser, error) {
		if archives[path] == "" {
			return nil, fmt.Errorf("%s does not list %s", importcfg, path)
		}
		return os.Open(archives[path])
	}
	return cfgImporter{importer.ForCompiler(token.NewFileSet(), "gc", open), importMap}, nil
}
