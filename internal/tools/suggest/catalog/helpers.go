package catalog

import (
	"go/types"
	"slices"
	"strings"
)

// A helper names members of the standard library with which tests make arguments. If the user's package imports ifImported, or
// that is empty, the catalog gets the space-separated names from the package at path. For example, a package that imports io
// probably takes readers, so its catalog gets strings.NewReader.
type helper struct{ ifImported, path, names string }

func helpers() []helper {
	return []helper{
		{"", "errors", "New"},
		{"strconv", "strconv", "ErrSyntax ErrRange"},
		{"io", "strings", "NewReader"},
		{"io", "testing/iotest", "ErrReader"},
		{"io", "bytes", "Buffer"},
		{"bytes", "bytes", "NewBufferString"},
		{"bufio", "bufio", "NewReader"},
		{"log", "log", "New"},
		{"log", "bytes", "Buffer"},
		{"context", "context", "Background"},
		{"os", "os", "ReadFile"},
		{"crypto", "os", "ReadFile"},
		{"time", "time", "UTC FixedZone"},
		{"math/big", "math/big", "NewInt NewFloat NewRat"},
		{"regexp", "regexp", "Compile"},
		{"net/url", "net/url", "Parse"},
		{"net/http", "net/http", "HandlerFunc"},
		{"net/http", "net/http/httptest", "NewRequest NewRecorder"},
		{"net/http", "strings", "NewReader"},
	}
}

// Helpers returns the import paths of the packages, beyond a package's own imports, that its catalog may draw on.
func Helpers(imports []string) (paths []string) {
	for _, h := range helpers() {
		if h.isWanted(imports) && !slices.Contains(paths, h.path) {
			paths = append(paths, h.path)
		}
	}
	return paths
}

func (h helper) isWanted(imports []string) bool {
	return h.ifImported == "" || slices.Contains(imports, h.ifImported)
}

func (c *Catalog) addHelpers() {
	var imports []string
	for _, imported := range c.Package.Imports() {
		imports = append(imports, imported.Path())
	}
	for _, h := range helpers() {
		if !h.isWanted(imports) {
			continue
		}
		pkg := c.lookup(h.path)
		for name := range strings.FieldsSeq(h.names) {
			if pkg == nil || slices.ContainsFunc(c.Funcs, func(f *Func) bool { return f.Object == pkg.Scope().Lookup(name) }) {
				continue
			}
			switch object := pkg.Scope().Lookup(name).(type) {
			case *types.Func:
				before := len(c.Funcs)
				c.addFunction(object)
				for _, f := range c.Funcs[before:] {
					f.IsHelper = true
				}
			case *types.Var:
				c.addNamed(object)
			case *types.TypeName:
				c.addType(types.NewPointer(object.Type()), 0)
			}
		}
	}
}

// MakesRequest reports whether the Func is httptest.NewRequest, whose parameters are a method, a target and a body.
func (f *Func) MakesRequest() bool { return f.Is("net/http/httptest.NewRequest") }

// Is reports whether the Func is the function with the given import path and name, such as "os.ReadFile".
func (f *Func) Is(name string) bool {
	return f.Form == Function && f.Object.Pkg().Path()+"."+f.Object.Name() == name
}
