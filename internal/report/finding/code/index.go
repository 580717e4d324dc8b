// Package code reads the source around a mutant and puts it into words, for package finding: the conditions under which a
// statement runs, what the statement does, and which functions and tests lead to it.
//
// [Index.Find] returns the [Node] at a mutant's site, and the rest starts from there. In
//
//	if n < 0 {
//		return errNegative
//	}
//	total += n
//
// the condition has two values of [Branch], one for true and one for false. The false one is a [Guard] of the last statement,
// since control must take it to get there. To take it puts a [Constraint] on a test's input: n >= 0.
//
// A report must be quick to write, and may be written on a machine where the code does not build. So each package is type-checked
// by itself, without its imports. That resolves the names that it declares, and imported ones are known only by their spelling.
package code

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/report/source"
	"github.com/gomut/gomut/internal/result"
)

// An Index holds the packages and tests that have been read so far. It is not safe for concurrent use.
type Index struct {
	tree  *source.Tree
	files map[string]Node             // by absolute path; the zero Node for a file that does not parse
	tests map[string]map[string]*Test // by absolute path of the folder, and then by name
}

// NewIndex returns an index that reads from tree when it is first asked.
func NewIndex(tree *source.Tree) *Index {
	return &Index{tree, map[string]Node{}, map[string]map[string]*Test{}}
}

// A pkg is the files of one package that were checked together.
type pkg struct {
	fset    *token.FileSet
	info    *types.Info
	types   *types.Package
	sources map[*token.File][]byte
	// writes holds, for each variable, the statements that assign to it or to a part of it, in the order of the source.
	writes map[types.Object][]Node
	// functions holds the declaration of each function that has a body.
	functions map[types.Object]Node
	// guards holds what [Node.Guards] has found, since grouping and ranking ask for it many times.
	guards map[Node][]Guard
	// users holds, for each function and package-level variable, those whose code names it.
	users map[types.Object][]types.Object
	// uses holds the identifiers that name each function and each field.
	uses map[types.Object][]Node
}

// Find returns the innermost node around the bytes [start, end) of m's file.
// The node is not valid if the file is missing, has changed or does not parse.
func (x *Index) Find(m *result.Mutant, start, end int) Node {
	if !x.tree.File(m).Holds(m) {
		return Node{}
	}
	path := x.tree.Abs(m.Module, m.File)
	if _, known := x.files[path]; !known {
		x.files[path] = Node{}
		x.load(path)
	}
	root := x.files[path]
	if !root.Valid() {
		return Node{}
	}
	base := root.Syntax().(*ast.File).FileStart
	cursor, ok := root.cursor.FindByPos(base+token.Pos(start), base+token.Pos(end))
	if !ok {
		return Node{}
	}
	return Node{root.pkg, cursor}
}

// load parses and type-checks the file at path, with the other non-test files of its folder that the default build constraints
// admit.
func (x *Index) load(path string) {
	p := &pkg{
		fset:    token.NewFileSet(),
		info:    &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}},
		sources: map[*token.File][]byte{}, writes: map[types.Object][]Node{}, users: map[types.Object][]types.Object{}, uses: map[types.Object][]Node{},
		functions: map[types.Object]Node{}, guards: map[Node][]Guard{},
	}
	paths := []string{path}
	for _, other := range filesIn(filepath.Dir(path), ".go") {
		isBuilt, _ := build.Default.MatchFile(filepath.Split(other)) // A file that cannot be read is left out.
		if isBuilt && other != path && !strings.HasSuffix(other, "_test.go") {
			paths = append(paths, other)
		}
	}
	var trees []*ast.File
	for _, name := range paths {
		src, err := os.ReadFile(name)
		if err != nil {
			continue
		}
		if tree, err := parser.ParseFile(p.fset, name, src, parser.ParseComments|parser.SkipObjectResolution); err == nil {
			trees = append(trees, tree)
			p.sources[p.fset.File(tree.Pos())] = src
		}
	}
	config := types.Config{Error: func(error) {}, FakeImportC: true}
	p.types, _ = config.Check("p", p.fset, trees, p.info) // Every import is an error, and the check goes on.
	for cursor := range inspector.New(trees).Root().Children() {
		root, name := Node{p, cursor}, p.fset.File(cursor.Node().Pos()).Name()
		root.recordWrites()
		root.recordFunctions()
		root.recordUsers()
		if !x.files[name].Valid() {
			x.files[name] = root
		}
	}
}

// filesIn returns the paths of the files in dir whose names end in suffix.
func filesIn(dir, suffix string) (paths []string) {
	entries, _ := os.ReadDir(dir) // A report is still of use without the source.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) && !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
