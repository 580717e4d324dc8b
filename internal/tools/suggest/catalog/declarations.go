package catalog

import (
	"go/ast"
	"go/build/constraint"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Declaration is a function or a method of the package, with what its source says of it.
type Declaration struct {
	Index  int
	Syntax *ast.FuncDecl
	File   string
	// Callees are the declarations that it refers to, or may call through an interface.
	Callees   []*Declaration
	Constants []constant.Value

	// IsSetter says that its purpose is to change a package-level variable, which a test would leave changed for all others.
	IsSetter bool
	// ChangesReceiver says that it, or a method that it calls on the receiver, assigns to part of that.
	ChangesReceiver bool
	// IsPure says that neither it nor its callees use a package that can have effects outside the process.
	IsPure bool

	onReceiver []*Declaration // the callees that it calls on its own receiver
	setsGlobal bool
}

func (c *Catalog) readDeclarations() {
	for i, file := range c.files {
		for _, decl := range file.Decls {
			if syntax, ok := decl.(*ast.FuncDecl); ok && syntax.Body != nil {
				d := &Declaration{Index: len(c.Declarations), Syntax: syntax, File: c.sources[i].Path, IsPure: true}
				c.Declarations, c.byObject[c.info.Defs[syntax.Name].(*types.Func)] = append(c.Declarations, d), d
			}
		}
	}
	for _, d := range c.Declarations {
		c.readBody(d)
	}
	for changed := true; changed; {
		changed = false
		for _, d := range c.Declarations {
			before := [...]bool{d.IsPure, d.ChangesReceiver, d.IsSetter}
			d.IsPure = d.IsPure && !slices.ContainsFunc(d.Callees, func(callee *Declaration) bool { return !callee.IsPure })
			d.ChangesReceiver = d.ChangesReceiver || slices.ContainsFunc(d.onReceiver, func(callee *Declaration) bool { return callee.ChangesReceiver })
			// A function that returns a value may fill a cache on the way, which harms no test.
			d.IsSetter = d.IsSetter || !c.returnsValue(d) && d.Syntax.Recv == nil &&
				(d.setsGlobal || slices.ContainsFunc(d.Callees, func(callee *Declaration) bool { return callee.IsSetter }))
			changed = changed || before != [...]bool{d.IsPure, d.ChangesReceiver, d.IsSetter}
		}
	}
}

// returnsValue reports whether a declaration returns more than whether it has succeeded, or a function that undoes it.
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

func (c *Catalog) readBody(d *Declaration) {
	var receiver types.Object
	if d.Syntax.Recv != nil && len(d.Syntax.Recv.List[0].Names) > 0 {
		receiver = c.info.Defs[d.Syntax.Recv.List[0].Names[0]]
	}
	noteChange := func(target ast.Expr) {
		root := c.rootOf(target)
		_, isWhole := target.(*ast.Ident)
		d.setsGlobal = d.setsGlobal || root != nil && root.Pkg() != nil && root.Parent() == root.Pkg().Scope()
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
		case *ast.IncDecStmt:
			noteChange(node.X)
		case *ast.SendStmt, *ast.GoStmt:
			d.ChangesReceiver = true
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

func (c *Catalog) noteUse(d *Declaration, object types.Object) {
	if object == nil || object.Pkg() == nil {
		return
	}
	_, isVar := object.(*types.Var)
	f, isFunc := object.(*types.Func)
	if isFunc {
		for _, callee := range c.implementations(f) {
			if !slices.Contains(d.Callees, callee) {
				d.Callees = append(d.Callees, callee)
			}
		}
	}
	// A package-level variable may hold any function, or a connection.
	holdsAnything := isVar && object.Parent() == c.Package.Scope() && !isError(object.Type()) && !isPlainData(object.Type(), 0)
	if holdsAnything || (isFunc || isVar) && object.Pkg() != c.Package && !isHarmless(object.Pkg().Path()) {
		d.IsPure = false
	}
}

func isPlainData(t types.Type, depth int) bool {
	const deepest = 4
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return true
	case interface{ Elem() types.Type }:
		return depth < deepest && isPlainData(under.Elem(), depth+1)
	case *types.Struct:
		named, ok := t.(*types.Named)
		return ok && isHarmless(named.Obj().Pkg().Path()) ||
			!slices.ContainsFunc(slices.Collect(under.Fields()), func(field *types.Var) bool { return !isPlainData(field.Type(), depth+1) })
	}
	return false
}

// isHarmless reports whether a package only computes.
func isHarmless(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	return slices.Contains(strings.Fields("bufio bytes cmp container context encoding errors fmt hash iter maps math regexp slices sort strconv strings sync time unicode"), top) ||
		path == "io" || path == "path" || path == "net/url"
}

// rootOf returns the variable that an expression is a part of, or nil.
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

// implementations returns the declarations that a call of f may run.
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

// position returns the place of a byte in one of the package's files, or [token.NoPos].
func (c *Catalog) position(file string, offset int) token.Pos {
	for i, syntax := range c.files {
		if c.sources[i].Path == file {
			return syntax.FileStart + token.Pos(offset)
		}
	}
	return token.NoPos
}

// DeclarationAt returns the one that holds a byte of a file, or nil.
func (c *Catalog) DeclarationAt(file string, offset int) *Declaration {
	at := c.position(file, offset)
	for _, d := range c.Declarations {
		if d.Syntax.Pos() <= at && at < d.Syntax.End() {
			return d
		}
	}
	return nil
}

// Constants returns those of all the package's code, in and outside functions.
func (c *Catalog) Constants() (all []constant.Value) {
	for _, file := range c.files {
		for node := range ast.Preorder(file) {
			if e, ok := node.(ast.Expr); ok && c.info.Types[e].Value != nil {
				all = append(all, c.info.Types[e].Value)
			}
		}
	}
	return all
}

// Entries returns the functions from which a declaration can be reached, the nearest first.
func (c *Catalog) Entries(target *Declaration) (entries []*Func) {
	seen := map[*Declaration]bool{target: true}
	for queue := []*Declaration{target}; len(queue) > 0; queue = queue[1:] {
		for _, f := range c.Funcs {
			if f.Declaration == queue[0] {
				entries = append(entries, f)
			}
		}
		for _, caller := range c.Declarations {
			if !seen[caller] && slices.Contains(caller.Callees, queue[0]) {
				seen[caller], queue = true, append(queue, caller)
			}
		}
	}
	return entries
}

// Guard returns the source of the condition of the innermost if statement that holds a line of a declaration, or "".
func (c *Catalog) Guard(d *Declaration, line int) (condition string) {
	lineOf := func(at token.Pos) int { return c.fset.PositionFor(at, false).Line }
	for node := range ast.Preorder(d.Syntax.Body) {
		if guard, ok := node.(*ast.IfStmt); ok && lineOf(guard.Body.Lbrace) < line && line <= lineOf(guard.Body.Rbrace) {
			condition = types.ExprString(guard.Cond)
		}
	}
	return condition
}

// Constraint returns the build constraint of one of the package's files, with the blank line after it, or "".
func (c *Catalog) Constraint(file string) string {
	for _, syntax := range c.files {
		for _, group := range syntax.Comments {
			for _, comment := range group.List {
				if c.fset.File(syntax.Pos()).Name() == file && comment.Pos() < syntax.Package && constraint.IsGoBuild(comment.Text) {
					return comment.Text + "\n\n"
				}
			}
		}
	}
	return ""
}
