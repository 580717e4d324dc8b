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
	// Sum is a hash of the whole package. It stays the same under an edit that changes only comments, spacing, or the order of
	// declarations other than tests and initialisers.
	Sum uint64
	// SeesLines says that the code may ask the runtime for its own line numbers.
	SeesLines bool

	path         string
	frame        uint64 // the hash for [Outline.Frame]; zero if nothing in the package may affect all functions
	declarations map[Key]*declaration
	initialisers []*declaration
}

type declaration struct {
	hash       uint64
	isFunction bool
	isVariable bool
	inTestFile bool
	writes     []Key // see [reader.writesIn]
	// mentions holds every identifier in the declaration, and the path of each import that it names. signature holds those in a
	// function's signature. Both are sorted.
	mentions, signature []string
}

// A File is one Go file of a package.
type File struct {
	Name string
	Text []byte
}

// A reader outlines the files of one package in turn.
type reader struct {
	*Package
	nameOf  func(importPath string) string
	methods map[string][]uint64 // the hashes of the methods' signatures, by receiver type
	tests   []string            // in written order
	// variables wait until all files are read, since what an initial value calls may be declared in a later one.
	variables []variable

	// The remaining fields describe the file that is being read.
	inTestFile bool
	text       []byte
	position   *token.File
	imports    map[string]string // import paths, by the name under which the file imports them
	context    string            // the package name, Go version and dot imports, which go into each declaration's hash
}

// A variable is one specification in a var declaration, with the imports of its file.
type variable struct {
	*declaration
	spec    *ast.ValueSpec
	imports map[string]string
}

// Parse outlines a package. The files must be in the order in which the compiler gets them, since that decides the order of
// initialisation. NameOf returns the package name for an import path.
func Parse(path string, files []File, nameOf func(importPath string) string) *Package {
	r := &reader{Package: &Package{path: path, declarations: map[Key]*declaration{}}, nameOf: nameOf, methods: map[string][]uint64{}}
	for _, file := range files {
		r.readFile(file)
	}
	for _, v := range r.variables {
		if r.imports = v.imports; r.mayHaveEffects(v.spec) {
			r.addInitialiser(v.declaration)
		}
	}
	// Adding or removing a method changes which interfaces its type satisfies, and so can affect code that never names the
	// method. The signatures of a type's methods therefore count as part of the type.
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
		case path == "C": // With cgo, comments hold C code, so any edit to the file counts.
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

// readFunction records a function. From is the end of the declaration before, so that directives such as //go:noinline count as
// part of the function.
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
	if isTest && strings.HasPrefix(name, "Example") { // Its comments count, since the last one is its expected output.
		d.hash = hashOf(d.hash, xxhash.Sum64(r.text[r.position.Offset(fn.Pos()):r.position.Offset(fn.End())]))
	}
	r.declarations[KeyOf(r.path, name)] = d
}

// readGroup records the names in a const, type or var declaration. From is as for readFunction.
func (r *reader) readGroup(group *ast.GenDecl, from token.Pos) {
	// A constant's value may depend on its position in the group, as with iota, so each constant gets the hash of the whole
	// group.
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
		if d.isVariable {
			r.variables = append(r.variables, variable{d, spec.(*ast.ValueSpec), r.imports})
		}
		for _, name := range names {
			if name.Name != "_" {
				r.declarations[KeyOf(r.path, name.Name)] = new(*d)
			}
		}
	}
}

// addInitialiser records code that runs before every test, and so may affect any function: an init function, TestMain, or a
// variable whose initial value makes a call with possible side effects.
func (r *reader) addInitialiser(d *declaration) {
	r.frame, r.initialisers = hashOf(r.frame, d.hash), append(r.initialisers, d)
}

// mayHaveEffects reports whether a variable's initialiser makes a call that could do more than return a value.
func (r *reader) mayHaveEffects(spec *ast.ValueSpec) (found bool) {
	ast.Inspect(spec, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && !r.onlyComputes(call, spec) {
			found = true
		}
		_, runsLater := node.(*ast.FuncLit)
		return !found && !runsLater
	})
	return found
}

// onlyComputes reports whether a call in spec looks free of side effects: it is a conversion, or it calls a built-in function or
// one of a few well-known functions of the standard library.
func (r *reader) onlyComputes(call *ast.CallExpr, spec *ast.ValueSpec) bool {
	switch callee := ast.Unparen(call.Fun).(type) {
	case *ast.ArrayType, *ast.MapType:
		return true
	case *ast.StarExpr:
		// (*x)(y) converts y if x is a type, and calls through a pointer if x is a variable. Where this package does not declare
		// x, only the idiom "var _ I = (*x)(nil)" is taken for a conversion.
		if d := r.declarations[r.rootOf(callee)]; d != nil {
			return !d.isVariable
		}
		return spec.Names[0].Name == "_" && spec.Type != nil && len(call.Args) == 1 && types.ExprString(call.Args[0]) == "nil"
	case *ast.Ident:
		return types.Universe.Lookup(callee.Name) != nil && callee.Name != "copy" && r.declarations[r.rootOf(callee)] == nil
	case *ast.SelectorExpr:
		pkg, ok := callee.X.(*ast.Ident)
		return ok && libraryOnlyComputes(r.imports[pkg.Name], callee.Sel.Name, call.Args)
	}
	return false
}

// libraryOnlyComputes reports whether an imported function is known to have no side effects. One that calls a function which it is
// given, or a method of an argument, could run any code.
func libraryOnlyComputes(pkg, name string, args []ast.Expr) bool {
	switch pkg {
	case "bytes", "math", "regexp", "strings":
		return name != "Map" && name != "MatchReader" && !strings.Contains(name, "Func")
	case "errors":
		return name == "New" || name == "Join"
	case "time":
		return name == "Date" || name == "Duration"
	case "fmt":
		return (name == "Errorf" || name == "Sprintf") && !slices.ContainsFunc(args, func(arg ast.Expr) bool {
			_, isLiteral := arg.(*ast.BasicLit)
			return !isLiteral // It may have a String or Error method.
		})
	}
	return false
}

// scan hashes the tokens and //go: directives in part of the file, and collects its identifiers. The name of an import is
// hashed with its path, so that swapping math/rand for crypto/rand changes each declaration that uses rand.
func (r *reader) scan(from, to token.Pos) *declaration {
	text := r.text[r.position.Offset(from):r.position.Offset(to)]
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	d, summed, hasBegun := &declaration{inTestFile: r.inTestFile}, []byte(r.context), false
	for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
		switch {
		case kind == token.COMMENT && (!strings.HasPrefix(literal, "//go:") || strings.HasPrefix(literal, "//go:generate")):
			continue
		case kind == token.SEMICOLON && !hasBegun: // This one belongs to the previous declaration.
			continue
		case kind == token.SEMICOLON: // The literal is "\n" if the scanner inserted it and ";" if it is written; both mean the same.
			literal = ""
		case kind == token.IDENT:
			d.mentions = append(d.mentions, literal)
			r.SeesLines = r.SeesLines || asksForLines(literal)
			if path := r.imports[literal]; path != "" {
				d.mentions, literal = append(d.mentions, path), literal+path
			}
		}
		summed, hasBegun = append(append(append(summed, byte(kind)), literal...), 0), true
	}
	slices.Sort(d.mentions)
	d.hash, d.mentions = xxhash.Sum64(summed), slices.Clone(slices.Compact(d.mentions))
	return d
}

// asksForLines reports whether an identifier suggests that the code asks for its own line numbers. It knows the names in
// packages runtime, runtime/debug, log and log/slog, and the usual ones in logging libraries.
func asksForLines(identifier string) bool {
	switch identifier {
	case "Caller", "Callers", "FileLine", "Stack", "PrintStack", "Lshortfile", "Llongfile", "AddSource", "AddCaller", "SetReportCaller":
		return true
	}
	return false
}
