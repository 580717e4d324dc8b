package schemata

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// Any name, even true or int, may have been declared to mean something else where a mutant lies. The functions in this file
// produce source text for names, values and types that has the intended meaning at a given position.

// addedNames are the identifiers that schemata add to the user's package. All start with a prefix that none of the user's
// identifiers has, so they neither shadow the user's names nor are shadowed by them.
type addedNames struct {
	prefix string
	live   string // the import of the run-time support
	sites  string // the array with a live.Site for each mutant
	hot    string // the array that says which functions must run their schemata, and not their original bodies
}

func (p *Package) chooseNames() addedNames {
	prefix := "_gomut_"
	for n := 2; p.declaresPrefix(prefix); n++ {
		prefix = "_gomut" + strconv.Itoa(n) + "_"
	}
	return addedNames{prefix, prefix + "live", prefix + "sites", prefix + "hot"}
}

func (p *Package) declaresPrefix(prefix string) bool {
	for id := range p.info.Defs {
		if strings.HasPrefix(id.Name, prefix) {
			return true
		}
	}
	for _, imported := range p.types.Imports() {
		if strings.HasPrefix(imported.Name(), prefix) {
			return true
		}
	}
	return false
}

// unusedName returns name, with a number after it if need be, for a local variable that a patch declares. A name that occurs
// nowhere in the file's text cannot clash with, or shadow, a name that the file uses.
func (f *file) unusedName(name string) string {
	unused := name
	for n := 2; bytes.Contains(f.text, []byte(unused)); n++ {
		unused = name + strconv.Itoa(n)
	}
	return unused
}

func (f *file) lookup(name string, pos token.Pos) types.Object {
	scope := f.info.Scopes[f.syntax]
	if inner := scope.Innermost(pos); inner != nil {
		scope = inner
	}
	_, obj := scope.LookupParent(name, pos)
	return obj
}

func (f *file) isPredeclared(name string, pos token.Pos) bool {
	return f.lookup(name, pos) == types.Universe.Lookup(name)
}

// boolText returns true or false, or an equivalent comparison where that name has been redeclared.
func (f *file) boolText(value bool, pos token.Pos) string {
	name, comparison := "false", "(0 != 0)"
	if value {
		name, comparison = "true", "(0 == 0)"
	}
	if f.isPredeclared(name, pos) {
		return name
	}
	return comparison
}

// qualified returns how a name of an imported package is written at pos, if it can be.
func (f *file) qualified(path, name string, pos token.Pos) (string, bool) {
	for _, spec := range f.syntax.Imports {
		if imported := f.info.PkgNameOf(spec); imported != nil && imported.Imported().Path() == path && f.lookup(imported.Name(), pos) == imported {
			return imported.Name() + "." + name, true
		}
	}
	return "", false
}

// qualifier is a types.Qualifier that gives each package the name by which this file imports it.
func (f *file) qualifier(pkg *types.Package) string {
	for _, spec := range f.syntax.Imports {
		if imported := f.info.PkgNameOf(spec); imported != nil && imported.Imported() == pkg && imported.Name() != "_" {
			return strings.TrimPrefix(imported.Name(), ".")
		}
	}
	if pkg == f.types {
		return ""
	}
	return pkg.Name()
}

// typeName returns how t is written at pos, if it can be.
func (f *file) typeName(t types.Type, pos token.Pos) (string, bool) {
	if basic, ok := t.(*types.Basic); ok && basic.Kind() != types.UnsafePointer {
		return basic.Name(), basic.Info()&types.IsUntyped == 0 && basic.Kind() != types.Invalid && f.isPredeclared(basic.Name(), pos)
	}
	// The name may be unexported, shadowed, or from a package that the file does not import. So it is evaluated at pos, to
	// see whether it means t there. If the name of an alias does not, that of the type behind it may.
	for _, t := range []types.Type{t, types.Unalias(t)} {
		name := types.TypeString(t, f.qualifier)
		if tv, err := types.Eval(f.fset, f.types, pos, name); err == nil && tv.IsType() && types.Identical(tv.Type, t) {
			return name, true
		}
	}
	return "", false
}

// zeroText returns an expression for the zero value of t at pos, if there is one.
func (f *file) zeroText(t types.Type, pos token.Pos) (string, bool) {
	if !isTypeParam(t) {
		switch t.Underlying().(type) {
		case *types.Struct, *types.Array:
			name, ok := f.typeName(t, pos)
			return name + "{}", ok
		}
		switch {
		case isBasic(t, types.IsBoolean):
			return f.boolText(false, pos), true
		case isBasic(t, types.IsNumeric):
			return "0", true
		case isBasic(t, types.IsString):
			return `""`, true
		case f.isPredeclared("nil", pos):
			return "nil", true
		}
	}
	name, ok := f.typeName(t, pos)
	return "*new(" + name + ")", ok && f.isPredeclared("new", pos)
}

// returnZeros returns a statement that returns the zero values of results at pos, if there is one.
func (f *file) returnZeros(results *types.Tuple, pos token.Pos) (string, bool) {
	var zeros []string
	for result := range results.Variables() {
		zero, ok := f.zeroText(result.Type(), pos)
		if !ok {
			return "", false
		}
		zeros = append(zeros, zero)
	}
	return strings.TrimSpace("return " + strings.Join(zeros, ", ")), true
}

// substitute returns the change that puts value in place of e, which is assigned to type t:
//
//	total  =>  0
//
// Where that would leave a variable or an import unused, or move lines, e stays as dead code:
//
//	total  =>  func() int { if false { return total }; return 0 }()
func (f *file) substitute(e ast.Expr, t types.Type, value string) (change, bool) {
	minimal := replace(e, value)
	if f.followsKeyword(e) {
		minimal.text = " " + value
	}
	c := change{description: f.brief(e) + " becomes " + value, edits: []edit{minimal}}
	if f.canRemove(e) {
		return c, true
	}
	name, ok := f.typeName(t, e.Pos())
	c.edits = surround(e, strings.TrimSuffix(minimal.text, value)+"func() "+name+" { if "+f.boolText(false, e.Pos())+" { return ", " }; return "+value+" }()")
	c.minimal, c.minimalCompiles = &minimal, true
	return c, ok
}

// canRemove reports whether the file still compiles without n, and keeps its line numbers.
func (f *file) canRemove(n ast.Node) bool {
	return f.line(n) == f.line(span{n.End(), n.End()}) && !f.holdsLastUse(n)
}
