package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/build"
	"go/types"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/exportdata"
	"github.com/gomut/gomut/internal/gotool/pattern"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/schemata"
)

// A listedPackage is what go list says of a package.
type listedPackage struct {
	ImportPath, Dir, Export            string
	DepOnly                            bool
	GoFiles, CgoFiles, CompiledGoFiles []string
	TestGoFiles, XTestGoFiles          []string
	Imports, TestImports, XTestImports []string
	ImportMap                          map[string]string
}

// usesNetwork reports whether a package or its tests import a networking package. The sweep does not run such tests, whether or
// not they really open a socket.
func (p *listedPackage) usesNetwork() bool {
	return slices.ContainsFunc(slices.Concat([]string{p.ImportPath}, p.Imports, p.TestImports, p.XTestImports), func(path string) bool {
		return path == "net" || path == "crypto/tls" || strings.HasPrefix(path, "net/http") || strings.HasPrefix(path, "net/rpc") ||
			strings.HasPrefix(path, "net/internal/") || strings.HasSuffix(path, "/nettest")
	})
}

// A library is the packages to sweep, and the export data that they need.
type library struct {
	subjects []*listedPackage
	exports  map[string]string
}

func loadLibrary(patterns []string) (library, error) {
	lib := library{exports: map[string]string{}}
	list := exec.Command("go", append([]string{"list", "-json", "-deps", "-export", "-compiled"}, patterns...)...)
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return lib, fmt.Errorf("go list: %w", err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(listedPackage)
		if err := decoder.Decode(p); err != nil {
			return lib, err
		}
		lib.exports[p.ImportPath] = p.Export
		if !p.DepOnly && !pattern.IsRuntime(p.ImportPath) && len(p.CompiledGoFiles) > 0 {
			lib.subjects = append(lib.subjects, p)
		}
	}
	return lib, nil
}

func (l library) analyze(p *listedPackage) (schemata.Input, []schemata.Mutant, error) {
	in := schemata.Input{
		ImportPath: p.ImportPath,
		Sizes:      types.SizesFor("gc", build.Default.GOARCH),
		Importer:   exportdata.NewImporter(l.exports, p.ImportMap),
	}
	for _, op := range schemata.Operators() {
		in.Operators = append(in.Operators, op.Name)
	}
	for _, path := range p.CompiledGoFiles {
		path = fspath.From(p.Dir, path)
		text, err := os.ReadFile(path)
		if err != nil {
			return in, nil, err
		}
		in.Sources = append(in.Sources, schemata.Source{Path: path, Text: text})
	}
	pkg, err := schemata.Analyze(in)
	if err != nil {
		return in, nil, err
	}
	mutants, err := pkg.Mutants(os.ReadFile)
	return in, mutants, err
}
