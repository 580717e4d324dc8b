package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gomut/gomut/internal/gotool/pattern"
)

// To learn what one test leaves behind for the next, the test binary takes snapshots of package-level variables. It can see
// only the variables of the packages that the wrapper has compiled, which are called tracked. This file decides whether the
// other packages may hold state that those snapshots miss.

// MustTrack returns the import path of an untracked package whose changes of state would go wholly unnoticed, or "" if there is
// none. Most untracked packages are covered by [Project.HidesState], because the binary reports calls into them. That fails for
// the suite's own packages, which the tests run directly, and for a package whose path has no dot in its first element, which
// the wrapper mistakes for a standard one.
func (p *Project) MustTrack(s *Suite, tracked map[string]bool) string {
	for _, path := range slices.Sorted(maps.Keys(s.Links)) {
		isOwn := path == s.Path || path == s.Path+"_test"
		if !tracked[path] && (isOwn || !s.Links[path].Standard && pattern.LooksStandard(path)) {
			return path
		}
	}
	return ""
}

// HidesState reports whether a call into a package may change state that no tracked variable shows. A tracked package does not:
// its variables are in the snapshots, and the calls that it makes are reported in their turn. An untracked package does, unless
// it and all the untracked packages that it imports are stateless.
func (p *Project) HidesState(pkg *Package, tracked map[string]bool) bool {
	// A call into the standard library is reported only if it may change state, so there is nothing more to check.
	if pkg == nil || pkg.Standard {
		return true
	}
	seen := map[*Package]bool{}
	for queue := []*Package{pkg}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if seen[next] || next.Standard || tracked[next.Path] || isAssertionLibrary(next.Module.Path) {
			continue
		}
		if !p.isStateless(next) {
			return true
		}
		seen[next] = true
		queue = slices.AppendSeq(queue, maps.Values(next.Imports))
	}
	return false
}

// isAssertionLibrary names modules whose variables are settings and caches, and carry nothing from one test to the next.
func isAssertionLibrary(module string) bool {
	return slices.Contains([]string{
		"github.com/stretchr/testify", "github.com/google/go-cmp", "github.com/go-quicktest/qt", "github.com/frankban/quicktest",
		"github.com/matryer/is", "github.com/alecthomas/assert/v2", "go.uber.org/goleak",
	}, module)
}

// isStateless reports whether a package has no variables but errors and regular expressions, and imports nothing
// through which it could change the state of the standard library.
func (p *Project) isStateless(pkg *Package) bool {
	if known, ok := p.stateless.Load(pkg); ok {
		return known.(bool)
	}
	stateless := !slices.ContainsFunc(pkg.GoFiles, func(file string) bool {
		text, readErr := p.Source(file)
		tree, err := parser.ParseFile(token.NewFileSet(), file, text, parser.SkipObjectResolution)
		return readErr != nil || err != nil || mayKeepState(pkg, tree)
	})
	p.stateless.Store(pkg, stateless)
	return stateless
}

// mayKeepState reports whether a file declares a variable that may change, uses a timer, or imports a standard package other
// than those that are known to have no state which matters.
func mayKeepState(pkg *Package, file *ast.File) bool {
	pure := strings.Fields(`bufio bytes cmp container/heap container/list encoding encoding/base32 encoding/base64 encoding/binary
		encoding/hex encoding/json errors fmt io iter maps math math/big math/bits net/url path reflect regexp slices sort strconv
		strings sync sync/atomic time unicode unicode/utf16 unicode/utf8 unsafe`)
	standardNames := map[string]bool{}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		imported := pkg.Imports[importPath]
		if imported == nil || imported.Standard && !slices.Contains(pure, importPath) {
			return true
		}
		if imported.Standard && spec.Name == nil {
			standardNames[path.Base(importPath)] = true
		}
	}
	for n := range ast.Preorder(file) {
		if name, ok := n.(*ast.Ident); ok && name.Name == "AfterFunc" { // A timer is state too.
			return true
		}
	}
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			for _, spec := range decl.Specs {
				if !isFixed(spec.(*ast.ValueSpec), standardNames) {
					return true
				}
			}
		}
	}
	return false
}

// isFixed reports whether a var declaration is of a kind that by convention is never assigned to again: a blank variable, a
// sentinel error or a compiled regular expression. StandardNames holds the names of the standard packages that the file
// imports.
func isFixed(spec *ast.ValueSpec, standardNames map[string]bool) bool {
	if len(spec.Names) != 1 || len(spec.Values) != 1 || spec.Names[0].Name == "_" {
		return len(spec.Names) == 1 && spec.Names[0].Name == "_"
	}
	call, ok := spec.Values[0].(*ast.CallExpr)
	if !ok {
		return false
	}
	fun, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	from, ok := fun.X.(*ast.Ident)
	return ok && standardNames[from.Name] && slices.Contains([]string{"errors.New", "fmt.Errorf", "regexp.MustCompile"}, from.Name+"."+fun.Sel.Name)
}
