package catalog

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

const errorType = executor.ErrorType

// A Type is a Go type that a test in the package can spell. Types refer to each other by their index in [Catalog.Types].
type Type struct {
	Index int
	Go    types.Type
	// Elem is the element type of a pointer, slice, array or map, and Key is the key type of a map. Each is -1 if there is no
	// such type, or if a test cannot spell it.
	Elem, Key int
	Fields    []Field // the exported fields that a test can spell
	IsOpaque  bool    // It is a struct with fields that are not among Fields.
	Results   []int   // of a function type
	Getters   []string
	Exported  bool // a test in another package can spell it too

	// Makers return a value of the type. Users take such a value as their receiver, and Takers as any argument.
	Makers        []Maker
	Users, Takers []*Func
	// Implementers lists, for an interface, the types whose values are worth putting into it.
	Implementers []int

	Pointer *Type // the pointer to this type, if the catalog has it

	constants []*types.Const
	name      string // as package types spells it, which is too slow to work out for every value
	depth     int    // how many fields and getters lay between a signature and the type, when it was first added
}

// A Field is a field of a struct, with the index of its type.
type Field struct {
	Var  *types.Var
	Type int
}

// A Maker is a way to get a value: a function, and the index of the result to take.
type Maker struct {
	*Func
	Result int
}

// Field returns the one of a struct's Fields that has some name. If there is none, its Var is nil and its Type is -1.
func (t *Type) Field(name string) Field {
	for _, field := range t.Fields {
		if field.Var.Name() == name {
			return field
		}
	}
	return Field{Type: -1}
}

// IsInterface reports whether the type is an interface.
func (t *Type) IsInterface() bool { return types.IsInterface(t.Go) }

// Is reports whether the type is a basic one with a property, such as [types.IsInteger].
func (t *Type) Is(property types.BasicInfo) bool {
	basic, ok := t.Go.Underlying().(*types.Basic)
	return ok && basic.Info()&property != 0
}

// IsText reports whether the type is a string or a slice of bytes.
func (t *Type) IsText() bool {
	slice, ok := t.Go.Underlying().(*types.Slice)
	return t.Is(types.IsString) || ok && types.Identical(slice.Elem(), types.Typ[types.Byte])
}

// IsEmptyInterface reports whether the type can hold any value.
func (t *Type) IsEmptyInterface() bool {
	under, ok := t.Go.Underlying().(*types.Interface)
	return ok && under.Empty()
}

// IsStruct reports whether the type is a struct.
func (t *Type) IsStruct() bool {
	_, ok := t.Go.Underlying().(*types.Struct)
	return ok
}

// CollectsArguments reports whether a callback of this function type keeps all that it gets for a parameter, and not only the
// latest; see [executor.ArgumentOf].
func (t *Type) CollectsArguments(parameter int) bool {
	_, isStruct := t.Go.Underlying().(*types.Signature).Params().At(parameter).Type().Underlying().(*types.Struct)
	return isStruct
}

// IsNamed reports whether the type has a declaration.
func (t *Type) IsNamed() bool {
	_, ok := t.Go.(*types.Named)
	return ok
}

// IsReference reports whether the type is a pointer, a function, a map, a channel or an interface.
func (t *Type) IsReference() bool {
	switch t.Go.Underlying().(type) {
	case *types.Pointer, *types.Signature, *types.Map, *types.Chan, *types.Interface:
		return true
	}
	return false
}

// HidesSetUp reports whether the type has hidden fields, which a constructor may have to initialise before a value works. A
// bytes.Buffer is exempt, since its zero value is ready for use.
func (t *Type) HidesSetUp() bool { return t.IsOpaque && t.name != "bytes.Buffer" }

// MayHoldNil reports whether a value of the type is or contains a nil that code may trip over, if only the fields named in set
// are given and all else is zero.
func (t *Type) MayHoldNil(c *Catalog, set []string) bool {
	return t.IsReference() && t.Index != errorType || t.HidesSetUp() && !t.IsTime() || slices.ContainsFunc(t.Fields, func(field Field) bool {
		return !slices.Contains(set, field.Var.Name()) && c.Types[field.Type].MayHoldNil(c, nil)
	})
}

// TypeOfItem returns the type that one of a value's items must fit, or -1 if it is none of the catalog's.
func (c *Catalog) TypeOfItem(v *executor.Value, i int) int {
	if v.Kind == executor.Call {
		return c.Funcs[v.Func].Params[i]
	}
	switch t := c.Types[v.Type]; {
	case v.Kind == executor.Struct:
		return t.Field(v.Fields[i]).Type
	case v.Kind == executor.Prepared:
		if i == 0 {
			return v.Type
		}
	case v.Kind == executor.Callback:
		return t.Results[i]
	case v.Kind == executor.Map && i%2 == 0:
		return t.Key
	default:
		return t.Elem
	}
	return -1
}

// ReadsFile reports whether a value is the content of a data file, which a program has as a call of os.ReadFile.
func (c *Catalog) ReadsFile(v *executor.Value) bool {
	return v.Kind == executor.Call && c.Funcs[v.Func].Is("os.ReadFile")
}

// IsTime reports whether the type is [time.Time].
func (t *Type) IsTime() bool { return t.name == "time.Time" }

// IsWriter reports whether the type is [io.Writer].
func (t *Type) IsWriter() bool { return t.name == "io.Writer" }

// IsBufferPointer reports whether the type is a pointer to a [bytes.Buffer].
func (t *Type) IsBufferPointer() bool { return t.name == "*bytes.Buffer" }

// IsRequestPointer reports whether the type is a pointer to an HTTP request.
func (t *Type) IsRequestPointer() bool { return t.name == "*net/http.Request" }

// IsDuration reports whether the type is [time.Duration].
func (t *Type) IsDuration() bool { return t.name == "time.Duration" }

// addUsualTypes adds the types that the executor expects at fixed indexes, from [executor.BoolType] on, and then the types that
// an empty interface usually holds.
func (c *Catalog) addUsualTypes() {
	text, anything := types.Typ[types.String], types.NewInterfaceType(nil, nil).Complete()
	for _, t := range []types.Type{
		types.Typ[types.Bool], types.Typ[types.Int], text, types.NewSlice(text), types.Universe.Lookup("error").Type(),
		types.Typ[types.Float64], types.NewSlice(types.Universe.Lookup("byte").Type()), types.NewSlice(anything), types.NewMap(text, anything),
	} {
		c.addType(t, 0)
	}
	for _, t := range c.assertedTypes() {
		c.addType(t, 0)
	}
	c.usualTypes = len(c.Types)
}

// assertedTypes returns the types that the package names in type assertions and type switches.
func (c *Catalog) assertedTypes() (asserted []types.Type) {
	add := func(expressions ...ast.Expr) {
		for _, e := range expressions {
			if known := c.info.Types[e]; known.IsType() {
				asserted = append(asserted, known.Type)
			}
		}
	}
	for _, file := range c.files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeAssertExpr:
				add(node.Type)
			case *ast.CaseClause:
				add(node.List...)
			}
		}
	}
	return asserted
}

// addType returns the index of a type, or -1 if a test cannot spell it.
func (c *Catalog) addType(t types.Type, depth int) int {
	// The fields of other modules' structs are followed only this deep, since those of an http.Request alone lead to half of the
	// standard library.
	const deepestForeign = 2
	t = types.Unalias(t)
	if index, ok := c.indexOf.At(t).(int); ok {
		return index
	}
	canSpell, isExported := c.visibility(t)
	if !canSpell {
		return -1
	}
	added := &Type{Index: len(c.Types), Go: t, Elem: -1, Key: -1, Exported: isExported, name: t.String(), depth: depth}
	added.constants = findConstants(added)
	c.indexOf.Set(t, added.Index)
	c.Types = append(c.Types, added)
	switch under := t.Underlying().(type) {
	case *types.Map:
		added.Key, added.Elem = c.addType(under.Key(), depth), c.addType(under.Elem(), depth)
	case *types.Chan:
	case interface{ Elem() types.Type }:
		added.Elem = c.addType(under.Elem(), depth)
	case *types.Signature:
		for result := range under.Results().Variables() {
			added.Results = append(added.Results, c.addType(result.Type(), depth))
		}
		for i := range under.Params().Len() {
			if added.CollectsArguments(i) {
				c.addType(types.NewSlice(under.Params().At(i).Type()), depth)
			}
		}
	case *types.Struct:
		for field := range under.Fields() {
			index, isOwn := -1, c.IsInModule(field.Pkg())
			if field.Exported() && !executor.IsDeprecated(field.Pkg().Path(), field.Name()) && (isOwn || depth < deepestForeign && !isForeignStruct(c, field.Type()) || isEssentialHTTPField(field)) {
				index = c.addType(field.Type(), depth+1)
			}
			if added.IsOpaque = added.IsOpaque || index < 0; index >= 0 {
				added.Fields = append(added.Fields, Field{field, index})
			}
		}
	}
	return added.Index
}

func isForeignStruct(c *Catalog, t types.Type) bool {
	named, ok := deref(t).(*types.Named)
	_, isStruct := deref(t).Underlying().(*types.Struct)
	return ok && isStruct && !c.IsInModule(named.Obj().Pkg())
}

// isEssentialHTTPField reports whether a field is a recorder's body or a request's URL, which most tests of a handler look at.
func isEssentialHTTPField(field *types.Var) bool {
	return slices.Contains([]string{"net/http/httptest.Body", "net/http.URL"}, field.Pkg().Path()+"."+field.Name())
}

// IsExported reports whether a test in another package can spell a type.
func (c *Catalog) IsExported(t types.Type) bool {
	_, isExported := c.visibility(t)
	return isExported
}

// visibility reports whether a test in the package can spell a type, and whether one in another package can.
func (c *Catalog) visibility(t types.Type) (canSpell, isExported bool) {
	canSpell, isExported = true, true
	name := func(object types.Object) {
		isExported = isExported && (object.Exported() || object.Pkg() == nil)
		canSpell = canSpell && (object.Pkg() == nil || object.Pkg() == c.Package || object.Exported() && c.mayImport(object.Pkg()))
	}
	var visit func(types.Type)
	visit = func(t types.Type) {
		switch t := t.(type) {
		case *types.Alias:
			name(t.Obj())
			visit(types.Unalias(t))
		case *types.Basic:
			canSpell = canSpell && t.Kind() != types.UnsafePointer && t.Kind() != types.Invalid && t.Info()&types.IsUntyped == 0
		case *types.Named:
			name(t.Obj())
			isLocal := t.Obj().Pkg() != nil && t.Obj().Pkg().Scope().Lookup(t.Obj().Name()) != t.Obj()
			constraint, _ := t.Underlying().(*types.Interface)
			canSpell = canSpell && !isLocal && t.TypeParams().Len() == t.TypeArgs().Len() && (constraint == nil || constraint.IsMethodSet())
			for argument := range t.TypeArgs().Types() {
				visit(argument)
			}
		case *types.Map:
			visit(t.Key())
			visit(t.Elem())
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		case *types.Signature:
			for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
				visit(v.Type())
			}
		case *types.Struct:
			for field := range t.Fields() {
				name(field)
				visit(field.Type())
			}
		case *types.Interface:
			for method := range t.Methods() {
				name(method)
				visit(method.Type())
			}
		default: // This is a type parameter.
			canSpell = false
		}
	}
	visit(t)
	return canSpell, isExported
}

// mayImport reports whether a test can import a package without a new requirement, and without breaking the rule for internal.
func (c *Catalog) mayImport(pkg *types.Package) bool {
	if parent, _, isInternal := strings.Cut("/"+pkg.Path()+"/", "/internal/"); isInternal && (parent == "" || !strings.HasPrefix("/"+c.Package.Path()+"/", parent+"/")) {
		return false
	}
	return isStandard(pkg.Path()) && !strings.HasPrefix(pkg.Path(), "vendor/") || c.IsInModule(pkg) || slices.Contains(c.Package.Imports(), pkg)
}

func isStandard(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	return !strings.Contains(host, ".")
}

// link fills in how the types and the functions refer to each other.
func (c *Catalog) link() {
	for _, f := range c.Funcs {
		for i, result := range f.Results {
			if c.SharesResult(f) {
				break
			}
			// An error argument comes only from a variable or from package errors. Taking it from some call that fails would make
			// a confusing test.
			if result != errorType || len(f.Params) == 0 && f.Form == Named || f.Object != nil && f.Object.Pkg() != nil && f.Object.Pkg().Path() == "errors" {
				c.Types[result].Makers = append(c.Types[result].Makers, Maker{f, i})
			}
		}
		for i, param := range f.Params {
			if t := c.Types[param]; i == 0 && f.Form != Function {
				t.Users = append(t.Users, f)
			}
			if f.Variadic && i == len(f.Params)-1 && c.Types[param].Elem >= 0 {
				param = c.Types[param].Elem
			}
			c.Types[param].Takers = append(c.Types[param].Takers, f)
		}
	}
	for _, t := range c.Types {
		if _, ok := t.Go.(*types.Pointer); ok && t.Elem >= 0 {
			c.Types[t.Elem].Pointer = t
		}
		wanted, ok := t.Go.Underlying().(*types.Interface)
		if !ok {
			continue
		}
		for _, other := range c.Types {
			if other != t && types.Implements(other.Go, wanted) && (other.Index < c.usualTypes || !wanted.Empty()) {
				t.Implementers = append(t.Implementers, other.Index)
				other.Takers = append(other.Takers, t.Takers...)
			}
		}
	}
}
