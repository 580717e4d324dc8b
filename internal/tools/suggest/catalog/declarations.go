package catalog

import (
	"go/ast"
	"go/constant"
	"go/token"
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

// onlyStates returns [Declaration.OnlyStates] for a function.
func onlyStates(f *ast.FuncDecl) bool {
	if f.Type.Params.NumFields() > 0 || len(f.Body.List) != 1 {
		return false
	}
	statement, returns := f.Body.List[0].(*ast.ReturnStmt)
	if !returns || len(statement.Results) == 0 {
		return false
	}
	switch statement.Results[0].(type) {
	case *ast.SelectorExpr, *ast.BasicLit:
		return true
	case *ast.CompositeLit:
		return f.Recv == nil // A method may work the literal's parts out from its receiver.
	}
	return false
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

// readBody records the facts that a declaration's own body shows, before any are inherited from its callees.
func (c *Catalog) readBody(d *Declaration) {
	var receiver types.Object
	if d.Syntax.Recv != nil && len(d.Syntax.Recv.List[0].Names) > 0 {
		receiver = c.info.Defs[d.Syntax.Recv.List[0].Names[0]]
	}
	noteChange := func(target ast.Expr) {
		root := c.rootOf(target)
		_, isWhole := target.(*ast.Ident)
		if root != nil && root.Pkg() != nil && root.Parent() == root.Pkg().Scope() {
			d.assigned = append(d.assigned, root)
		}
		d.ChangesReceiver = d.ChangesReceiver || root != nil && root == receiver && !isWhole && isShared(receiver.Type())
	}
	for node := range ast.Preorder(d.Syntax.Body) {
		if e, ok := node.(ast.Expr); ok && c.info.Types[e].Value != nil {
			d.Constants = append(d.Constants, c.info.Types[e].Value)
		}
		switch node := node.(type) {
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				noteChange(target)
			}
		case *ast.BinaryExpr:
			c.noteComparison(d, node)
		case *ast.IncDecStmt:
			noteChange(node.X)
		case *ast.ReturnStmt:
			for _, result := range node.Results {
				if v := c.rootOf(result); v != nil && v.Parent() == c.Package.Scope() && isShared(c.info.TypeOf(result)) {
					d.returnedGlobal = c.info.TypeOf(result)
				}
				if address, ok := result.(*ast.UnaryExpr); ok {
					result = address.X
				}
				if literal, ok := result.(*ast.CompositeLit); ok {
					d.builds = append(d.builds, c.info.TypeOf(literal))
				}
			}
		case *ast.SendStmt:
			d.ChangesReceiver = true
		case *ast.GoStmt:
			d.ChangesReceiver, d.StartsGoroutine = true, true
		case *ast.SelectorExpr:
			if method, ok := c.info.Uses[node.Sel].(*types.Func); ok && method.Signature().Recv() != nil {
				if receiver != nil && c.rootOf(node.X) == receiver {
					d.onReceiver = append(d.onReceiver, c.implementations(method)...)
				}
				if method.Pkg() != c.Package && isStore(method.Name()) {
					noteChange(node)
				}
			}
		case *ast.Ident:
			c.noteUse(d, c.info.Uses[node])
		}
	}
}

// noteComparison records a comparison of a variable or a field with nil, with the empty text, or with a limit.
func (c *Catalog) noteComparison(d *Declaration, comparison *ast.BinaryExpr) {
	operand, isLength := strings.CutPrefix(types.ExprString(comparison.X), "len(")
	name := strings.TrimSuffix(operand[strings.LastIndexByte(operand, '.')+1:], ")")
	switch other := types.ExprString(comparison.Y); {
	case c.info.Types[comparison.Y].IsNil():
		d.ComparesWithNil[name] = true
	case other == `""` || isLength && other == "0":
		d.AsksIfEmpty[name] = true
	case !isLength && slices.Contains(d.Names, name) && slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}, comparison.Op):
		if limit := c.info.Types[comparison.Y].Value; limit != nil && limit.Kind() == constant.Int {
			c.Limits[name] = append(c.Limits[name], limit)
		}
	}
}

// isStore reports whether a method of another package has one of the names by which the standard library changes a value.
func isStore(name string) bool {
	return slices.ContainsFunc(strings.Fields("Store Swap CompareAndSwap Set Add Write Read Push Remove Reset Close Scan"),
		func(verb string) bool { return name == verb || strings.HasPrefix(name, verb) && verb != "Add" })
}

// isShared reports whether a change to part of a value of the type shows in the caller's copy.
func isShared(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Slice:
		return true
	}
	return false
}

// noteUse records what follows from a declaration's mention of an object: a callee, a package-level variable, or an impurity.
func (c *Catalog) noteUse(d *Declaration, object types.Object) {
	if object == nil || object.Pkg() == nil {
		return
	}
	_, isVar := object.(*types.Var)
	f, isFunc := object.(*types.Func)
	if name := object.Pkg().Path() + "." + object.Name(); object.Parent() == object.Pkg().Scope() {
		d.readsEnv = d.readsEnv || name == "os.Getenv" || name == "os.LookupEnv"
		d.setsProcess = d.setsProcess || slices.Contains(strings.Fields("os.Setenv os.Unsetenv os.Clearenv os.Chdir log.SetOutput log.SetFlags log.SetPrefix"), name)
		d.ReadsMachine = d.ReadsMachine || slices.Contains(strings.Fields(
			"runtime.NumCPU runtime.GOMAXPROCS runtime.NumGoroutine os.Getuid os.Geteuid os.Getgid os.Getpagesize os/user.Current"), name)
	}
	if isFunc {
		for _, callee := range c.implementations(f) {
			if !slices.Contains(d.Callees, callee) {
				d.Callees, callee.callers = append(d.Callees, callee), append(callee.callers, d)
			}
		}
	}
	if isVar && object.Parent() == c.Package.Scope() {
		d.variables, d.ReadsMachine = append(d.variables, object), d.ReadsMachine || c.isFlag(object)
	}
	// A package-level variable may hold any function, or a connection.
	holdsAnything := isVar && object.Parent() == c.Package.Scope() && !isError(object.Type()) && !isSimpleData(object.Type(), 0)
	if holdsAnything || (isFunc || isVar) && object.Pkg() != c.Package && !isHarmless(object.Pkg().Path()) {
		d.IsPure = false
	}
}

// isFlag reports whether a package-level variable is set up by package flag.
func (c *Catalog) isFlag(variable types.Object) bool {
	for node := range ast.Preorder(c.specs[variable]) {
		if name, ok := node.(*ast.Ident); ok && c.info.Uses[name] != nil && c.info.Uses[name].Pkg() != nil && c.info.Uses[name].Pkg().Path() == "flag" {
			return true
		}
	}
	return false
}

// isSimpleData reports whether a type holds only data, and so no function or interface that could lead outside the process.
func isSimpleData(t types.Type, depth int) bool {
	const deepest = 4
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return true
	case interface{ Elem() types.Type }:
		return depth < deepest && isSimpleData(under.Elem(), depth+1)
	case *types.Struct:
		named, ok := t.(*types.Named)
		return ok && isHarmless(named.Obj().Pkg().Path()) ||
			!slices.ContainsFunc(slices.Collect(under.Fields()), func(field *types.Var) bool { return !isSimpleData(field.Type(), depth+1) })
	}
	return false
}

// isHarmless reports whether a package only computes.
func isHarmless(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	return slices.Contains(strings.Fields("bufio bytes cmp container context encoding errors fmt hash iter maps math regexp slices sort strconv strings sync time unicode"), top) ||
		path == "io" || path == "path" || path == "net/url"
}

// rootOf returns the variable that an expression is a part of, such as v for v.items[0].name, or nil.
func (c *Catalog) rootOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := c.info.Uses[e].(*types.Var); ok {
			return v
		}
	case *ast.SelectorExpr:
		if v, ok := c.info.Uses[e.Sel].(*types.Var); ok && !v.IsField() {
			return v
		}
		return c.rootOf(e.X)
	case *ast.IndexExpr:
		return c.rootOf(e.X)
	case *ast.StarExpr:
		return c.rootOf(e.X)
	}
	return nil
}

// implementations returns the declarations that a call of f may run. For a method of an interface, these are all the package's
// methods of that name.
func (c *Catalog) implementations(f *types.Func) (found []*Declaration) {
	if d := c.byObject[f.Origin()]; d != nil {
		return []*Declaration{d}
	}
	if receiver := f.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
		for _, d := range c.Declarations {
			if d.Syntax.Recv != nil && d.Syntax.Name.Name == f.Name() {
				found = append(found, d)
			}
		}
	}
	return found
}
