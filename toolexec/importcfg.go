package toolexec

import (
	"go/types"
	"os"
	"strings"

	"github.com/gomut/gomut/internal/gotool/exportdata"
)

// extendImportcfg writes a copy of an import configuration with more lines, and returns its path.
func extendImportcfg(path, lines string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return path + ".gomut", os.WriteFile(path+".gomut", append(text, "\n"+lines...), 0o666)
}

// newImporter returns an importer for the type checker. It reads the same export data as the compiler would with this import
// configuration.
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
	return exportdata.NewImporter(archives, importMap), nil
}
