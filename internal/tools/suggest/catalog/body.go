package catalog

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// This file reads the facts that the body of one function shows.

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

// onlyStates returns [Declaration.OnlyStates] for a function.
func onlyStates(f *ast.FuncDecl) bool {
	if f.Type.Params.NumFields() > 0 || len(f.Body.List) != 1 {
		return false
	}
	statement, returns := f.Body.List[0].(*ast.ReturnStmt)
	if !returns || len(statement.Results) == 0 {
		return false
	}
	_, isLiteral := statement.Results[0].(*ast.CompositeLit)
	for node := range ast.Preorder(statement) {
		switch node := node.(type) {
		case *ast.UnaryExpr:
			if node.Op != token.AND {
				return false
			}
		case *ast.FuncLit, *ast.BinaryExpr, *ast.IndexExpr, *ast.SliceExpr:
			return false
		case *ast.CallExpr:
			if !isLiteral || f.Recv != nil { // Without any input, a call in a literal only makes a constant part of it.
				return false
			}
		}
	}
	return true
}
