// Package outline hashes source code declaration by declaration, so that gomut can tell which declarations an edit has changed,
// and keep the stored verdicts that depend on none of them. Comments and line numbers do not count.
//
// It reads syntax only, without types. An identifier is taken to refer to every declaration of that name that it could refer
// to. So the package may report a declaration as changed although it is not, which only costs a verdict's reuse.
package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Key names a declaration: its package's import path, a space, and its name, which for a method is "Type.Method".
type Key string

// KeyOf returns the key of a name in a package.
func KeyOf(pkg, name string) Key { return Key(pkg + " " + name) }

// Package returns the import path.
func (k Key) Package() string {
	pkg, _, _ := strings.Cut(string(k), " ")
	return pkg
}

// Name returns the declaration's name, which for a method is "Type.Method".
func (k Key) Name() string {
	_, name, _ := strings.Cut(string(k), " ")
	return name
}

// identifier returns the identifier by which code refers to the declaration: "Method" for "Type.Method".
func (k Key) identifier() string { return string(k[strings.LastIndexAny(string(k), " .")+1:]) }

// An Outline covers the code in one test binary. Only its exported fields survive a trip through JSON, and they are enough for
// it to be the earlier outline in [Outline.ChangedSince].
type Outline struct {
	// Frame has a hash of each thing whose change may affect any function, such as the toolchain or a package's init functions.
	// Each key is the phrase by which messages name that thing.
	Frame  map[string]string
	Hashes map[Key]uint64

	declarations map[Key]*declaration
	initialisers map[string][]*declaration // by import path; see [reader.addInitialiser]
}

// Join combines the outlines of packages. The frame that it is given becomes [Outline.Frame], and gains an entry for each
// package that has code which may affect any function.
func Join(frame map[string]string, packages []*Package) *Outline {
	o := &Outline{Frame: frame, Hashes: map[Key]uint64{}, declarations: map[Key]*declaration{}, initialisers: map[string][]*declaration{}}
	for _, pkg := range packages {
		for key, d := range pkg.declarations {
			o.Hashes[key], o.declarations[key] = d.hash, d
		}
		if pkg.frame != 0 {
			o.Frame[initialisersOf(pkg.path)], o.initialisers[pkg.path] = strconv.FormatUint(pkg.frame, 36), pkg.initialisers
		}
	}
	return o
}

// initialisersOf returns a package's key in [Outline.Frame].
func initialisersOf(pkg string) string { return "an initialiser, directive or TestMain of " + pkg }

// IsFunction reports whether a key is that of a function or a method.
func (o *Outline) IsFunction(key Key) bool {
	return o.declarations[key] != nil && o.declarations[key].isFunction
}

// Mentions reports whether a function's text holds an identifier, or names the package with an import path.
func (o *Outline) Mentions(function Key, identifier string) bool {
	d := o.declarations[function]
	if d == nil { // Initialisers, such as init functions, are not among the declarations.
		return false
	}
	_, found := slices.BinarySearch(d.mentions, identifier)
	return found
}

// ChangedSince returns the declarations that may not do what they did in an earlier outline: those that were edited or removed,
// and those that mention a changed type, constant or variable. The callers of a changed function are not among them, because
// each verdict records all the functions that its tests ran.
//
// If a change may affect any function, the result everything is the phrase that names that change. Otherwise it is empty.
func (o *Outline) ChangedSince(before *Outline) (changed map[Key]bool, everything string) {
	for _, part := range slices.Sorted(maps.Keys(union(o.Frame, before.Frame))) {
		if o.Frame[part] != before.Frame[part] {
			return nil, part
		}
	}
	changed = map[Key]bool{}
	var spreading []Key
	for key := range union(o.Hashes, before.Hashes) {
		hash, wasThere := before.Hashes[key]
		// Unchanged code cannot refer to a name that was added or removed, unless that name shadows a built-in one such as len.
		hidesBuiltin := wasThere != (o.declarations[key] != nil) && types.Universe.Lookup(key.Name()) != nil
		changed[key] = wasThere && hash != o.Hashes[key]
		if hidesBuiltin || changed[key] && o.declarations[key] != nil && !o.IsFunction(key) {
			spreading = append(spreading, key)
		}
	}
	everything = o.spread(spreading, changed)
	maps.DeleteFunc(changed, func(key Key, hasChanged bool) bool {
		_, wasThere := before.Hashes[key]
		return !hasChanged || !wasThere
	})
	return changed, everything
}

// ChangedInTests returns the functions in test files that are new, or may behave differently, compared with another outline of
// the suite. The other outline is nil if the package had no tests. A change outside the test files counts only if it is to a
// type, constant or variable that those functions depend on, and not if it is to a function that they merely call.
func (o *Outline) ChangedInTests(other *Outline) map[Key]bool {
	if other == nil {
		other = &Outline{}
	}
	// Giving both sides the same frame makes the comparison ignore changes to dependencies and settings.
	framed := &Outline{Frame: o.Frame, Hashes: other.Hashes}
	changed, _ := o.ChangedSince(framed)
	changesAll := !slices.Equal(o.testInitialisers(), other.testInitialisers())
	functions := map[Key]bool{}
	for key, d := range o.declarations {
		if _, isInBoth := other.Hashes[key]; d.isFunction && d.inTestFile && (changesAll || changed[key] || !isInBoth) {
			functions[key] = true
		}
	}
	return functions
}

func (o *Outline) testInitialisers() (hashes []uint64) {
	for _, pkg := range slices.Sorted(maps.Keys(o.initialisers)) {
		for _, d := range o.initialisers[pkg] {
			if d.inTestFile {
				hashes = append(hashes, d.hash)
			}
		}
	}
	return hashes
}

// spread adds to changed each declaration that mentions one of the queued types, constants or variables, directly or through
// other such declarations. If an initialiser mentions one, any function may be affected, and everything names that
// initialiser's entry in the frame.
func (o *Outline) spread(queue []Key, changed map[Key]bool) (everything string) {
	hasSpread := map[Key]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		source := queue[0]
		if hasSpread[source] {
			continue
		}
		hasSpread[source] = true
		name := source.identifier()
		has := func(pkg string, identifiers []string) bool {
			_, found := slices.BinarySearch(identifiers, name)
			return found && (pkg == source.Package() || token.IsExported(name))
		}
		for pkg, initialisers := range o.initialisers {
			if slices.ContainsFunc(initialisers, func(d *declaration) bool { return has(pkg, d.mentions) }) {
				everything = max(everything, initialisersOf(pkg))
			}
		}
		for key, d := range o.declarations {
			if !has(key.Package(), d.mentions) {
				continue
			}
			changed[key] = true
			// A change inside a function's body matters only where the function runs, so it spreads no further. A change to its
			// signature does spread, since code can use the parameter and result types without calling the function.
			if !d.isFunction || has(key.Package(), d.signature) {
				queue = append(queue, key)
			}
		}
	}
	return everything
}

func union[K comparable, V any](a, b map[K]V) map[K]V {
	all := map[K]V{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return all
}

// FunctionName returns a function's name, which for a method is "Type.Method".
func FunctionName(fn *ast.FuncDecl) string {
	if receiver := receiverName(fn); receiver != "" {
		return receiver + "." + fn.Name.Name
	}
	return fn.Name.Name
}

func receiverName(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return ""
	}
	for node := range ast.Preorder(fn.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
