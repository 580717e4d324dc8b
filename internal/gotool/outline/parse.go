package outline

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A Package is the outline of one package's Go files.
type Package struct {
	// Sum stays the same under any edit that changes only comments, spacing, or the order of declarations where that means nothing.
	Sum uint64
	// SeesLines says that the code may ask the runtime for its own line numbers.
	SeesLines bool

	path         string
	frame        uint64 // zero if nothing in the package bears on all code
	declarations map[Key]*declaration
	initialisers []*declaration
}

type declaration struct {
	hash       uint64
	isFunction bool
	isVariable bool
	inTestFile bool
	writes     []Key // see [reader.writesIn]
	// These are sorted identifiers: all that it holds, and those outside a function's body.
	mentions, signature []string
}

// A File is one of a package's, in the order in which the compiler gets them.
type File struct {
	Name string
	Text []byte
}

// A reader outlines the files of one package in turn.
type reader struct {
	*Package
	nameOf  func(importPath string) string
	methods map[string][]uint64 // the hashes of their signatures, by receiver
	tests   []string            // in written order

	inTestFile bool
	text       []byte
	position   *token.File
	imports    map[string]string // paths by name
	context    string            // what else in the file bears on each of its declarations
}

// Parse outlines a package. NameOf returns the name of an imported one.
func Parse(path string, files []File, nameOf func(importPath string) string) *Package {
	r := &reader{Package: &Package{path: path, declarations: map[Key]*declaration{}}, nameOf: nameOf, methods: map[string][]uint64{}}
	for _, file := range files {
		r.readFile(file)
	}
	// A method that comes or goes changes which interfaces its type satisfies, and so what code does that never names it.
	for receiver, signatures := range r.methods {
		slices.Sort(signatures)
		if d := r.declarations[KeyOf(path, receiver)]; d != nil {
			d.hash = hashOf(d.hash, signatures)
		}
	}
	sum := xxhash.New()
	fmt.Fprintln(sum, path, r.frame, r.tests)
	for _, key := range slices.Sorted(maps.Keys(r.declarations)) {
		fmt.Fprintln(sum, key, r.declarations[key].hash)
	}
	r.Sum = sum.Sum64()
	return r.Package
}

func hashOf(first uint64, rest any) uint64 { return xxhash.Sum64(fmt.Appendln(nil, first, rest)) }

func (r *reader) readFile(file File) {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, file.Name, file.Text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil { // The build reports it.
		r.frame = hashOf(r.frame, xxhash.Sum64(file.Text))
		return
	}
	r.inTestFile = strings.HasSuffix(file.Name, "_test.go")
	r.text, r.position, r.imports, r.context = file.Text, positions.File(tree.FileStart), map[string]string{}, tree.Name.Name+tree.GoVersion
	for _, spec := range tree.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
		switch {
		case path == "C": // Its comments are code.
			r.frame = hashOf(r.frame, xxhash.Sum64(file.Text))
		case spec.Name == nil:
			r.imports[r.nameOf(path)] = path
		case spec.Name.Name == ".":
			r.context += " " + path
		case spec.Name.Name != "_":
			r.imports[spec.Name.Name] = path
		}
	}
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:debug ") || strings.HasPrefix(comment.Text, "//go:linkname ") {
				r.frame = hashOf(r.frame, comment.Text)
			}
		}
	}
	from := tree.Name.End()
	for _, decl := range tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.readFunction(decl, from)
		case *ast.GenDecl:
			r.readGroup(decl, from)
		}
		from = decl.End()
	}
}

// readFunction takes in a function, and the directives between from and its start.
func (r *reader) readFunction(fn *ast.FuncDecl, from token.Pos) {
	name, receiver := FunctionName(fn), receiverName(fn)
	isTest := r.inTestFile && slices.ContainsFunc([]string{"Test", "Fuzz", "Example"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	d, signature := r.scan(from, fn.End()), r.scan(fn.Pos(), fn.Type.End())
	d.isFunction, d.signature, d.writes = true, signature.mentions, r.writesIn(fn)
	switch {
	case name == "init" || isTest && name == "TestMain":
		r.addInitialiser(d)
		return
	case receiver != "":
		r.methods[receiver] = append(r.methods[receiver], signature.hash)
	case isTest:
		r.tests = append(r.tests, name)
	}
	if isTest && strings.HasPrefix(name, "Example") { // Its last comment is the output that it must give.
		d.hash = hashOf(d.hash, xxhash.Sum64(r.text[r.position.Offset(fn.Pos()):r.position.Offset(fn.End())]))
	}
	r.declarations[KeyOf(r.path, name)] = d
}

func (r *reader) readGroup(group *ast.GenDecl, from token.Pos) {
	// The value of a constant may come from its place in the group.
	var whole *declaration
	if group.Tok == token.CONST {
		whole = r.scan(from, group.End())
	}
	for _, spec := range group.Specs {
		var names []*ast.Ident
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = []*ast.Ident{spec.Name}
		case *ast.ValueSpec:
			names = spec.Names
		}
		d := whole
		if d == nil {
			d = r.scan(from, spec.End())
		}
		from, d.isVariable = spec.End(), group.Tok == token.VAR
		if d.isVariable && r.mayHaveEffects(spec) {
			r.addInitialiser(d)
		}
		for _, name := range names {
			if name.Name != "_" {
				r.declarations[KeyOf(r.path, name.Name)] = new(*d)
			}
		}
	}
}

func (r *reader) addInitialiser(d *declaration) {
	r.frame, r.initialisers = hashOf(r.frame, d.hash), append(r.initialisers, d)
}

// mayHaveEffects reports whether a variable's initialiser makes a call that could do more than return a value.
func (r *reader) mayHaveEffects(spec ast.Spec) (found bool) {
	ast.Inspect(spec, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && !r.onlyComputes(call.Fun) {
			found = true
		}
		_, runsLater := node.(*ast.FuncLit)
		return !found && !runsLater
	})
	return found
}

func (r *reader) onlyComputes(callee ast.Expr) bool {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.ArrayType, *ast.StarExpr, *ast.MapType:
		return true
	case *ast.Ident:
		return types.Universe.Lookup(callee.Name) != nil && callee.Name != "copy"
	case *ast.SelectorExpr:
		pkg, ok := callee.X.(*ast.Ident)
		return ok && (slices.Contains([]string{"bytes", "errors", "math", "regexp", "strings"}, r.imports[pkg.Name]) ||
			slices.Contains([]string{"fmt.Errorf", "fmt.Sprintf", "time.Date", "time.Duration"}, r.imports[pkg.Name]+"."+callee.Sel.Name))
	}
	return false
}

// scan sums up the tokens and the directives in part of the file.
func (r *reader) scan(from, to token.Pos) *declaration {
	text := r.text[r.position.Offset(from):r.position.Offset(to)]
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	d, summed, hasBegun := &declaration{inTestFile: r.inTestFile}, []byte(r.context), false
	for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
		switch {
		case kind == token.COMMENT && (!strings.HasPrefix(literal, "//go:") || strings.HasPrefix(literal, "//go:generate")):
			continue
		case kind == token.SEMICOLON && !hasBegun: // It ends the declaration before.
			continue
		case kind == token.SEMICOLON: // The scanner spells one that it has inserted as a line break.
			literal = ""
		case kind == token.IDENT:
			d.mentions = append(d.mentions, literal)
			r.SeesLines = r.SeesLines || asksForLines(literal)
			literal += r.imports[literal]
		}
		summed, hasBegun = append(append(append(summed, byte(kind)), literal...), 0), true
	}
	slices.Sort(d.mentions)
	d.hash, d.mentions = xxhash.Sum64(summed), slices.Clone(slices.Compact(d.mentions))
	return d
}

// asksForLines knows the names in packages runtime, runtime/debug, log and log/slog, and the usual ones in logging libraries.
func asksForLines(identifier string) bool {
	switch identifier {
	case "Caller", "Callers", "FileLine", "Stack", "PrintStack", "Lshortfile", "Llongfile", "AddSource", "AddCaller", "SetReportCaller":
		return true
	}
	return false
}
