// Package outline sums up source code declaration by declaration, so that two versions of it can be told apart by what
// they do: comments and the places of lines count for nothing.
//
// It reads syntax only. A name stands for every declaration that it could refer to, so where the package errs,
// it calls something changed that is not.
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

// A Key names a declaration: its package's import path, a space, and "F" or "T.M".
type Key string

// KeyOf returns the key of a name in a package.
func KeyOf(pkg, name string) Key { return Key(pkg + " " + name) }

// Package returns the import path.
func (k Key) Package() string {
	pkg, _, _ := strings.Cut(string(k), " ")
	return pkg
}

// Name returns "F" or "T.M".
func (k Key) Name() string {
	_, name, _ := strings.Cut(string(k), " ")
	return name
}

// identifier returns the name by which code refers to the declaration.
func (k Key) identifier() string { return string(k[strings.LastIndexAny(string(k), " .")+1:]) }

// An Outline is that of all the code in one binary. Its JSON form is enough to be the earlier of two.
type Outline struct {
	// Frame has a hash of each thing that may bear on any function, by the words that name it to the user.
	Frame  map[string]string
	Hashes map[Key]uint64

	declarations map[Key]*declaration
	initialisers map[string][]*declaration // by import path
}

// Join returns the outline of some packages, within a frame to which it adds.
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

func initialisersOf(pkg string) string { return "an initialiser, directive or TestMain of " + pkg }

// IsFunction reports whether a key is that of a function or a method.
func (o *Outline) IsFunction(key Key) bool {
	return o.declarations[key] != nil && o.declarations[key].isFunction
}

// Mentions reports whether a function's text holds an identifier.
func (o *Outline) Mentions(function Key, identifier string) bool {
	d := o.declarations[function]
	if d == nil { // It is an initialiser.
		return false
	}
	_, found := slices.BinarySearch(d.mentions, identifier)
	return found
}

// ChangedSince returns the declarations that may not do what they did in an earlier outline: those that were edited or removed,
// and those that mention a changed type, constant or variable. A function's callers are not among them, since a run shows who calls it.
// If the change can bear on any function, everything names it.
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
		// Code that has not changed cannot refer to a name that has come or gone, unless that hides one such as len.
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

// ChangedInTests returns the functions of test files that may not do what they do in another outline, which is nil if it has no tests.
// A change to other code counts only where that bears on them without being called.
func (o *Outline) ChangedInTests(other *Outline) map[Key]bool {
	if other == nil {
		other = &Outline{}
	}
	// Dependencies and settings are no part of the tests.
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

// spread adds to changed what depends on some types, constants or variables.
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
			// Code can get hold of a function's parameter and result types without running it.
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

// FunctionName returns "F" or "T.M".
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
