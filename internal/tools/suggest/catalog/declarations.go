package catalog

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// A Declaration is a function or a method of the package, with what its source says of it.
type Declaration struct {
	Index  int
	Syntax *ast.FuncDecl
	File   string
	Names  []string // of its parameters, as in [Func.Names]
	// Callees are the declarations that it refers to, or may call through an interface.
	Callees   []*Declaration
	Constants []constant.Value
	// Forwards say where its parameters are handed on to, however indirectly, the nearest first.
	Forwards []Forward

	// IsSetter says that its purpose is to change a package-level variable, which a test would leave changed for all others.
	IsSetter bool
	// OnlyStates says that it takes no arguments, and only returns a field or a literal.
	OnlyStates bool
	// ChangesReceiver says that it, or a method that it calls on the receiver, assigns to part of the receiver. A send or a go
	// statement counts too, since its effects cannot be followed.
	ChangesReceiver bool
	// ReadsMachine says that it or a callee asks for something such as the number of processors, a flag of the command line,
	// or a variable that the environment sets when the package starts.
	ReadsMachine bool
	// StartsGoroutine says that it or a callee has a go statement.
	StartsGoroutine bool
	// IsPure says that neither it nor its callees use a package that can have effects outside the process.
	IsPure bool
	// ServesExported says that an exported function calls it, however indirectly.
	ServesExported bool
	// ComparesWithNil has the names of the variables and fields that it compares with nil, and AsksIfEmpty those that it compares
	// with "", or whose length it compares with 0.
	ComparesWithNil, AsksIfEmpty map[string]bool

	callers        []*Declaration
	funcs          []*Func        // the Funcs that stand for it: one for each kind of receiver, or each generic instance
	variables      []types.Object // the package-level variables that it uses
	onReceiver     []*Declaration // the callees that it calls on its own receiver
	assigned       []types.Object // the package-level variables that it changes
	readsEnv       bool           // its own body asks for an environment variable
	setsProcess    bool           // it or a callee changes the environment or the working directory
	returnedGlobal types.Type     // the type of a package-level pointer, map or slice that it returns
	builds         []types.Type   // the types of the composite literals that it returns
}

// readDeclarations collects the package's constants, variables and functions, and works out the facts of each [Declaration].
func (c *Catalog) readDeclarations() {
	for i, file := range c.files {
		for node := range ast.Preorder(file) {
			if e, ok := node.(ast.Expr); ok && c.info.Types[e].Value != nil {
				c.constants = append(c.constants, e)
			} else if spec, ok := node.(*ast.ValueSpec); ok {
				for _, name := range spec.Names {
					if object := c.info.Defs[name]; object != nil && object.Parent() == c.Package.Scope() {
						c.specs[object] = spec
					}
				}
			}
		}
		for _, decl := range file.Decls {
			if syntax, ok := decl.(*ast.FuncDecl); ok && syntax.Body != nil {
				d := &Declaration{Index: len(c.Declarations), Syntax: syntax, File: c.sources[i].Path, IsPure: true, OnlyStates: onlyStates(syntax), ComparesWithNil: map[string]bool{}, AsksIfEmpty: map[string]bool{}}
				f := c.info.Defs[syntax.Name].(*types.Func)
				if f.Signature().Recv() != nil {
					d.Names = []string{receiverName(f)}
				}
				for param := range f.Signature().Params().Variables() {
					d.Names = append(d.Names, param.Name())
				}
				c.Declarations, c.byObject[f] = append(c.Declarations, d), d
			}
		}
	}
	for _, d := range c.Declarations {
		c.readBody(d)
	}
	c.markServesExported()
	c.markReadersOfSettings()
	c.findForwards()
	// Facts pass from callees to their callers until nothing changes, which also settles recursive calls.
	for changed := true; changed; {
		changed = false
		for _, d := range c.Declarations {
			before := d.inherited()
			d.StartsGoroutine = d.StartsGoroutine || slices.ContainsFunc(d.Callees, func(callee *Declaration) bool { return callee.StartsGoroutine })
			d.IsPure = d.IsPure && !slices.ContainsFunc(d.Callees, func(callee *Declaration) bool { return !callee.IsPure })
			d.ChangesReceiver = d.ChangesReceiver || slices.ContainsFunc(d.onReceiver, func(callee *Declaration) bool { return callee.ChangesReceiver })
			d.ReadsMachine = d.ReadsMachine || slices.ContainsFunc(d.Callees, func(callee *Declaration) bool { return callee.ReadsMachine })
			d.setsProcess = d.setsProcess || slices.ContainsFunc(d.Callees, func(callee *Declaration) bool { return callee.setsProcess })
			// A function is meant to set state if it is not a method and returns no value, or if its name says so. Any other may
			// only be filling a cache, which harms no test.
			isMeantTo := !c.returnsValue(d) && d.Syntax.Recv == nil || setterName.MatchString(d.Syntax.Name.Name)
			d.IsSetter = d.setsProcess || isMeantTo && (len(d.assigned) > 0 || slices.ContainsFunc(d.Callees, func(callee *Declaration) bool { return callee.IsSetter }))
			changed = changed || before != d.inherited()
		}
	}
}

// inherited returns the facts that a declaration can take over from its callees.
func (d *Declaration) inherited() [6]bool {
	return [...]bool{d.IsPure, d.ChangesReceiver, d.IsSetter, d.ReadsMachine, d.setsProcess, d.StartsGoroutine}
}

// markReadersOfSettings sets ReadsMachine for the users of each variable that an init function may set from the environment, by itself
// or through a function that it calls. The search cannot see that, since it happens before any program runs.
func (c *Catalog) markReadersOfSettings() {
	var settings []types.Object
	for _, d := range c.Declarations {
		if d.Syntax.Name.Name == "init" && d.readsEnv {
			for _, setter := range append([]*Declaration{d}, d.Callees...) {
				settings = append(settings, setter.assigned...)
			}
		}
	}
	for _, d := range c.Declarations {
		d.ReadsMachine = d.ReadsMachine || slices.ContainsFunc(d.variables, func(v types.Object) bool { return slices.Contains(settings, v) })
	}
}

// markServesExported sets ServesExported. The functions that an initialiser refers to count too, since it may put them into a
// table that exported functions use.
func (c *Catalog) markServesExported() {
	var queue []*Declaration
	for _, d := range c.Declarations {
		if d.Syntax.Name.IsExported() || d.Syntax.Name.Name == "init" {
			queue = append(queue, d.Callees...)
		}
	}
	for _, spec := range c.specs {
		for node := range ast.Preorder(spec) {
			name, _ := node.(*ast.Ident)
			if f, ok := c.info.Uses[name].(*types.Func); ok {
				queue = append(queue, c.implementations(f)...)
			}
		}
	}
	for ; len(queue) > 0 && c.Package.Name() != "main"; queue = queue[1:] {
		if d := queue[0]; !d.ServesExported {
			d.ServesExported, queue = true, append(queue, d.Callees...)
		}
	}
}

// IsMadeBehindInterface reports whether an exported function builds a value of a type from its arguments, and returns it as an
// interface other than error. The type then has a constructor, though no signature names it.
func (c *Catalog) IsMadeBehindInterface(t *Type) bool {
	return slices.ContainsFunc(c.Declarations, func(d *Declaration) bool {
		if !d.Syntax.Name.IsExported() || !slices.Contains(d.builds, t.Go) {
			return false
		}
		signature := c.info.Defs[d.Syntax.Name].(*types.Func).Signature()
		return signature.Params().Len() > 0 && slices.ContainsFunc(slices.Collect(signature.Results().Variables()), func(result *types.Var) bool {
			wanted, isInterface := result.Type().Underlying().(*types.Interface)
			return isInterface && !wanted.Empty() && !isError(result.Type()) && types.Implements(types.NewPointer(t.Go), wanted)
		})
	})
}

var setterName = regexp.MustCompile(`^(?i:set|register|replace|reset|enable|disable)($|[^a-z])`)

// returnsValue reports whether a declaration returns a real value. An error, a success flag and a function (taken to undo the
// call) do not count, since a setter may return those too.
func (c *Catalog) returnsValue(d *Declaration) bool {
	for result := range c.info.Defs[d.Syntax.Name].(*types.Func).Signature().Results().Variables() {
		_, isFunc := result.Type().(*types.Signature)
		isStatus := isError(result.Type()) || result.Type() == types.Typ[types.Bool] && !strings.HasPrefix(d.Syntax.Name.Name, "Is")
		if !isFunc && !isStatus {
			return true
		}
	}
	return false
}
