package schemata_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/runtime"
	"github.com/gomut/gomut/schemata"
)

const (
	module   = "github.com/gomut/gomut"
	livePath = module + "/runtime/internal/live"
	wirePath = module + "/internal/wire"
)

// stubs declares the little that test inputs use of other packages, which spares the tests the go command.
func stubs() map[string]string {
	return map[string]string{
		"context": "type Context interface{ Err() error }; func Background() Context; func TODO() Context",
		"errors":  "func New(string) error",
		"fmt":     "func Errorf(string, ...any) error; func Sprintf(string, ...any) string",
		"log": `func Printf(string, ...any); func Fatal(...any)
			type Logger struct{}; func (*Logger) Println(...any); func (*Logger) Panicf(string, ...any)`,
		"log/slog": `func Info(string, ...any); func Debug(string); func Error(string); func SetDefault(*Logger)
			type Logger struct{}; func (*Logger) WarnContext(any, string, ...any); func (*Logger) Log(string); func (*Logger) LogAttrs(string)`,
		"strings": "func HasPrefix(s, prefix string) bool; func Map(func(rune) rune, string) string",
		"sync": `type RWMutex struct{}
			func (*RWMutex) Lock(); func (*RWMutex) Unlock(); func (*RWMutex) RLock(); func (*RWMutex) RUnlock()`,
		"sync/atomic": "func AddUint32(*uint32, uint32) uint32; func LoadUint32(*uint32) uint32",
		"testing":     "type T struct{}",
		"example.com/other": `type level int; func Level() level; func Raise(level) int; var Count int; const Limit = 3; const Debug = false
			type Options struct{ Level level; Point point }; type point struct{ x int }; func Point() point
			type Tracer struct{}; func (Tracer) Trace(int); func (Tracer) Flush()`,
	}
}

// liveSources returns the run-time support, less the files that only the wrapper can build.
func liveSources() (sources []schemata.Source) {
	for _, name := range []string{"site.go", "values.go", "operators.go", "register.go", "report.go", "track.go", "entered.go"} {
		text, _ := fs.ReadFile(runtime.Sources(), "internal/live/"+name) // without it, nothing type-checks
		sources = append(sources, schemata.Source{Path: name, Text: text})
	}
	return sources
}

type stubImporter map[string]*types.Package

func (i stubImporter) Import(importPath string) (pkg *types.Package, err error) {
	if i[importPath] != nil {
		return i[importPath], nil
	}
	switch stub := stubs()[importPath]; {
	case importPath == "unsafe":
		pkg = types.Unsafe
	case importPath == livePath:
		pkg, err = i.check(importPath, liveSources()...)
	case importPath == wirePath:
		pkg, err = i.check(importPath, source("block.go", wire.Source))
	case stub != "":
		pkg, err = i.check(importPath, source("stub.go", "package "+path.Base(importPath)+"\n"+stub))
	default:
		err = errors.New("no stub")
	}
	i[importPath] = pkg
	return pkg, err
}

func (i stubImporter) check(importPath string, sources ...schemata.Source) (*types.Package, error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, src := range sources {
		file, err := parser.ParseFile(fset, src.Path, src.Text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return (&types.Config{Importer: i}).Check(importPath, fset, files, nil)
}

func source(path, text string) schemata.Source {
	return schemata.Source{Path: path, Text: []byte(text)}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func input(t *testing.T, operators string, sources ...schemata.Source) schemata.Input {
	t.Helper()
	chosen, err := schemata.ParseOperators(operators)
	if err != nil {
		t.Fatal(err)
	}
	return schemata.Input{ImportPath: "example.com/p", Sources: sources, Importer: stubImporter{}, Sizes: types.SizesFor("gc", "amd64"), Operators: chosen}
}

func analyze(t *testing.T, in schemata.Input) (*schemata.Package, []schemata.Mutant) {
	t.Helper()
	pkg, err := schemata.Analyze(in)
	if err != nil {
		t.Fatal(err)
	}
	mutants, err := pkg.Mutants(os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	return pkg, mutants
}

func mutantsOf(t *testing.T, operators, text string) []schemata.Mutant {
	t.Helper()
	_, mutants := analyze(t, input(t, operators, source("p.go", text)))
	return mutants
}

func apply(text string, p schemata.Patch) string {
	return text[:p.Start] + p.Replacement + text[p.End:]
}

// list puts each mutant on a line.
func list(mutants []schemata.Mutant, show func(schemata.Mutant) any) string {
	var out strings.Builder
	for _, m := range mutants {
		fmt.Fprintln(&out, show(m))
	}
	return out.String()
}
