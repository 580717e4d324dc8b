// Package catalog lists what a test of one package can call, and the types that those calls take and return.
//
// A test can "spell" a type if it can write the type's name in source. A type is the module's "own" if the module declares it,
// and "foreign" otherwise. A "getter" is a method that returns something about its receiver without changing it.
package catalog

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gomut/gomut/schemata"
)

// A Catalog describes a package. It does not change once it is made.
type Catalog struct {
	Package      *types.Package
	Types        []*Type
	Funcs        []*Func
	Declarations []*Declaration
	// Switches names the exported boolean variables, by which a package lets its users choose a behaviour.
	Switches []string
	// Limits has, by name, the integers that parameters are compared with by < and its kin.
	Limits map[string][]constant.Value

	fset       *token.FileSet
	files      []*ast.File
	sources    []schemata.Source
	info       *types.Info
	module     string
	usualTypes int          // Types[:usualTypes] are those that an empty interface is likely to hold.
	indexOf    typeutil.Map // of each type in Types
	byObject   map[*types.Func]*Declaration
	constants  []ast.Expr                // every constant expression in the package
	specs      map[types.Object]ast.Node // the ValueSpec of each package-level variable and constant
	lookup     func(path string) *types.Package
}

// Options say what a catalog may hold.
type Options struct {
	Module string // the path of the package's module
	// OnlyPure leaves out the functions that may have effects outside the process.
	OnlyPure bool
}

// New type-checks a package, and lists what can be called. The input's importer should know the [Helpers].
func New(in schemata.Input, o Options) (*Catalog, error) {
	c := &Catalog{
		fset: token.NewFileSet(), sources: in.Sources, module: o.Module, byObject: map[*types.Func]*Declaration{}, specs: map[types.Object]ast.Node{},
		Limits: map[string][]constant.Value{},
	}
	c.info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	for _, source := range in.Sources {
		file, err := parser.ParseFile(c.fset, source.Path, source.Text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		c.files = append(c.files, file)
	}
	var err error
	if c.Package, err = (&types.Config{Importer: in.Importer, Sizes: in.Sizes}).Check(in.ImportPath, c.fset, c.files, c.info); err != nil {
		return nil, err
	}
	c.lookup = func(path string) *types.Package {
		pkg, _ := in.Importer.Import(path) // A helper that is missing is left out.
		return pkg
	}
	c.readDeclarations()
	c.addUsualTypes()
	c.addMembers(c.Package, o)
	for _, imported := range c.Package.Imports() {
		if c.IsInModule(imported) && !o.OnlyPure {
			c.addMembers(imported, o)
		}
	}
	c.addHelpers()
	for i := 0; i < len(c.Types); i++ { // The list grows meanwhile.
		c.addUses(c.Types[i], o)
	}
	c.link()
	return c, nil
}

// IsInModule reports whether a package belongs to the module.
func (c *Catalog) IsInModule(pkg *types.Package) bool {
	return pkg != nil && strings.HasPrefix(pkg.Path()+"/", c.module+"/")
}

// IsOwn reports whether the module declares a type.
func (c *Catalog) IsOwn(t *Type) bool { return c.declares(t.Go) }

func (c *Catalog) declares(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && c.IsInModule(named.Obj().Pkg())
}

// IsOption reports whether the values of a type configure something of the module. Its name says so, or it is a function that only
// takes a pointer to one of the module's types.
func (c *Catalog) IsOption(t *Type) bool {
	if c.IsOwn(t) && strings.HasSuffix(t.name, "Option") {
		return true
	}
	signature, isFunc := t.Go.Underlying().(*types.Signature)
	if !isFunc || signature.Params().Len() != 1 {
		return false
	}
	pointer, isPointer := signature.Params().At(0).Type().(*types.Pointer)
	return isPointer && c.declares(pointer.Elem())
}

// addMembers adds the functions, variables, constants and types of pkg, which is the catalog's package or another in its module.
func (c *Catalog) addMembers(pkg *types.Package, o Options) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() && pkg != c.Package || name == "main" {
			continue
		}
		switch object := object.(type) {
		case *types.Func:
			// A function of another package serves only to make arguments.
			if pkg == c.Package && c.mayCall(object, o) || pkg != c.Package && c.makesOwnType(object.Signature()) {
				c.addFunction(object)
			}
		case *types.TypeName:
			for _, instance := range instances(object.Type()) {
				c.addType(instance.result, 0)
				c.addType(types.NewPointer(instance.result), 0)
			}
		case *types.Const:
			if _, isNamed := object.Type().(*types.Named); isNamed && object.Exported() {
				c.addNamed(object)
			}
		case *types.Var:
			if object.Exported() && pkg == c.Package && object.Type() == types.Typ[types.Bool] {
				c.Switches = append(c.Switches, name)
			} else if object.Exported() && c.isSafeToShare(object.Type()) && (!o.OnlyPure || isError(object.Type()) || isSimpleData(object.Type(), 0)) {
				c.addNamed(object)
			}
		}
	}
}

// makesOwnType reports whether a function's first result is a type of the module, or a pointer to one.
func (c *Catalog) makesOwnType(signature *types.Signature) bool {
	return signature.Results().Len() > 0 && c.declares(deref(signature.Results().At(0).Type()))
}

// mayCall reports whether a function belongs in the catalog. It does not if it changes package-level state, which later calls and
// tests would see, or if its result depends on the machine. With OnlyPure, it must also be pure.
func (c *Catalog) mayCall(f *types.Func, o Options) bool {
	d := c.byObject[f.Origin()]
	if d == nil {
		return !o.OnlyPure || f.Name() == "String" || f.Name() == "Error"
	}
	return !d.IsSetter && !d.ReadsMachine && (!o.OnlyPure || d.IsPure)
}

// SharesResult reports whether a call may return a package-level variable that a later call could change, for all other tests too.
func (c *Catalog) SharesResult(f *Func) bool {
	return f.Declaration != nil && f.Declaration.returnedGlobal != nil && !c.isSafeToShare(f.Declaration.returnedGlobal)
}

// isSafeToShare reports whether a variable's value stays as it is, whatever it is passed to.
func (c *Catalog) isSafeToShare(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Map, *types.Slice, *types.Chan:
		return false
	case *types.Pointer:
		for method := range types.NewMethodSet(t).Methods() {
			if d := c.byObject[method.Obj().(*types.Func).Origin()]; d == nil || d.ChangesReceiver {
				return false
			}
		}
	}
	return true
}

func (c *Catalog) addNamed(object types.Object) {
	c.add(&Func{Form: Named, Object: object}, types.NewSignatureType(nil, nil, nil, nil, types.NewTuple(types.NewParam(0, nil, "", object.Type())), false))
}

func (c *Catalog) addFunction(f *types.Func) {
	for _, instance := range instances(f.Type()) {
		c.add(&Func{Form: Function, Object: f, TypeArguments: instance.arguments, Declaration: c.byObject[f]}, instance.result.(*types.Signature))
	}
}

// add completes a Func from its signature, and adds it to the catalog. It leaves the Func out if a test could not spell one of
// its types. The optional receiver becomes the first parameter.
func (c *Catalog) add(f *Func, signature *types.Signature, receiver ...*types.Var) {
	f.Index, f.Variadic, f.Exported = len(c.Funcs), signature.Variadic(), f.Object == nil || f.Object.Exported()
	for _, param := range slices.AppendSeq(receiver, signature.Params().Variables()) {
		f.Params, f.Names = append(f.Params, c.addType(param.Type(), 0)), append(f.Names, param.Name())
		f.declared = append(f.declared, param.Type())
	}
	for result := range signature.Results().Variables() {
		f.Results, f.ResultNames = append(f.Results, c.addType(result.Type(), 0)), append(f.ResultNames, result.Name())
	}
	if !slices.Contains(f.Params, -1) && !slices.Contains(f.Results, -1) {
		c.Funcs = append(c.Funcs, f)
		if d := f.Declaration; d != nil {
			d.funcs = append(d.funcs, f)
		}
	}
}

// addUses adds what can be done with a value of a type: its methods, the setting of its fields, or the call of it.
func (c *Catalog) addUses(t *Type, o Options) {
	named, _ := deref(t.Go).(*types.Named)
	isOwn := named != nil && c.IsInModule(named.Obj().Pkg())
	isReturned := slices.ContainsFunc(c.Funcs, func(f *Func) bool {
		return (f.Declaration != nil || f.Form == Invoke) && slices.Contains(f.Results, t.Index)
	})
	// The methods of *T are left out if no function returns a *T and T has the same methods, since the pointer would only be a
	// longer way to make the same calls.
	_, isPointer := t.Go.(*types.Pointer)
	isDetour := isPointer && !isReturned && types.NewMethodSet(t.Go).Len() == types.NewMethodSet(deref(t.Go)).Len()
	// The other way round, those of T are left out if it has hidden fields, and its constructors return only pointers.
	isDetour = isDetour || t.IsOpaque && c.isMadeByFunction(types.NewPointer(t.Go)) && !c.isMadeByFunction(t.Go)
	for selection := range types.NewMethodSet(t.Go).Methods() {
		method := selection.Obj().(*types.Func)
		signature, d := selection.Type().(*types.Signature), c.byObject[method.Origin()]
		if !method.Exported() && d == nil || !c.mayCall(method, o) {
			continue
		}
		if c.isGetter(method, signature, isOwn) && c.addType(signature.Results().At(0).Type(), t.depth+1) >= 0 {
			t.Getters = append(t.Getters, method.Name())
		}
		// The module's own methods are callable. So are those of a small interface that the package returns, such as an
		// http.Handler, since the package probably implements it.
		if !isDetour && (d != nil || isOwn && c.IsInModule(method.Pkg())) || isReturned && t.IsInterface() && t.Index != errorType && t.Go.Underlying().(*types.Interface).NumMethods() <= 2 {
			c.add(&Func{Form: Method, Object: method, Declaration: d}, signature, types.NewParam(0, nil, receiverName(method), t.Go))
		}
	}
	switch under := t.Go.Underlying().(type) {
	case *types.Signature:
		if isReturned && !o.OnlyPure {
			c.add(&Func{Form: Invoke}, under, types.NewParam(0, nil, "f", t.Go))
		}
	case *types.Pointer:
		if t.Elem >= 0 && (isOwn || isRequest(named)) {
			c.addAssignments(t, isOwn)
		}
	}
}

// isMadeByFunction reports whether a function or a variable of the catalog gives a type. Methods do not count.
func (c *Catalog) isMadeByFunction(t types.Type) bool {
	index, isKnown := c.indexOf.At(t).(int)
	return isKnown && slices.ContainsFunc(c.Funcs, func(f *Func) bool {
		return (f.Form == Function || f.Form == Named) && f.Object.Exported() && slices.Contains(f.Results, index)
	})
}

func receiverName(method *types.Func) string { return method.Signature().Recv().Name() }

func isRequest(named *types.Named) bool { return named != nil && named.String() == "net/http.Request" }

// addAssignments adds a Func that sets each field through a pointer to a struct. If the struct is not the module's own, it is an
// http.Request, of which only a few fields are worth setting.
func (c *Catalog) addAssignments(pointer *Type, isOwn bool) {
	for _, field := range c.Types[pointer.Elem].Fields {
		receiver := types.NewParam(0, nil, "", pointer.Go)
		switch name := field.Var.Name(); {
		case field.Var.Type().String() == "net/http.Header": // Header.Set makes a key canonical, which a map literal would not.
			set, _, _ := types.LookupFieldOrMethod(field.Var.Type(), true, nil, "Set")
			c.add(&Func{Form: FieldMethod, Object: set, Field: name}, set.Type().(*types.Signature), receiver)
		case isOwn || slices.Contains([]string{"RemoteAddr", "Host", "ContentLength"}, name):
			c.add(&Func{Form: Assign, Object: field.Var}, types.NewSignatureType(nil, nil, nil, types.NewTuple(field.Var), nil, false), receiver)
		}
	}
}

// isGetter reports whether a method tells something of its receiver, and leaves that as it is.
func (c *Catalog) isGetter(method *types.Func, signature *types.Signature, isOwn bool) bool {
	if !method.Exported() || signature.Params().Len() > 0 || signature.Results().Len() != 1 {
		return false
	}
	if !isOwn || method.Pkg() != c.Package {
		return method.Name() == "String" || isRecorder(method) && method.Name() == "Header"
	}
	// A method that returns an error is taken to perform an action, unless it is named Err. A method that returns its receiver's
	// type makes a new value, and does not describe this one.
	result := signature.Results().At(0).Type()
	if types.Identical(deref(result), deref(method.Signature().Recv().Type())) || isError(result) && method.Name() != "Err" {
		return false
	}
	return !slices.ContainsFunc(c.implementations(method), func(d *Declaration) bool { return d.ChangesReceiver || d.IsSetter })
}

func isRecorder(method *types.Func) bool {
	return method.Pkg() != nil && method.Pkg().Path() == "net/http/httptest"
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func deref(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// HoldsPlace reports whether a file and line, as a stack trace gives them, lie in the package.
func (c *Catalog) HoldsPlace(place string) bool {
	return slices.ContainsFunc(c.sources, func(source schemata.Source) bool {
		return strings.HasPrefix(place, filepath.ToSlash(source.Path)+":") || strings.HasPrefix(place, c.Package.Path()+"/"+filepath.Base(source.Path)+":")
	})
}

// Name returns the name by which a reader knows a function: "F" or "T.M".
func (c *Catalog) Name(f *Func) string {
	if f.Object == nil {
		return ""
	}
	if f.Form == Method {
		if named, ok := deref(c.Types[f.Params[0]].Go).(*types.Named); ok {
			return named.Obj().Name() + "." + f.Object.Name()
		}
	}
	return f.Object.Name()
}
