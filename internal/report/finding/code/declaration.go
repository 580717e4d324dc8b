package code

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A Declaration is a function or a package-level variable or constant. The zero Declaration stands for none.
type Declaration struct {
	pkg    *pkg
	object types.Object
}

// Declaration returns the declaration that n is a part of.
// What an init function assigns to a variable counts as a part of that variable, since it serves as its initializer.
func (n Node) Declaration() Declaration {
	var object types.Object
	for outer := range n.Outward() {
		switch syntax := outer.Syntax().(type) {
		case *ast.AssignStmt:
			_, function := Enclosing[*ast.FuncDecl](outer)
			if target := outer.At(syntax.Lhs[0]).root(); target.isGlobal() && function != nil && function.Recv == nil && function.Name.Name == "init" {
				return Declaration{n.pkg, target.object()}
			}
		case *ast.ValueSpec:
			object = n.pkg.info.Defs[syntax.Names[0]]
			for i, value := range syntax.Values {
				if i < len(syntax.Names) && outer.At(value).Contains(n) {
					object = n.pkg.info.Defs[syntax.Names[i]]
				}
			}
		case *ast.FuncDecl:
			object = n.pkg.info.Defs[syntax.Name]
		}
	}
	if object == nil {
		return Declaration{}
	}
	return Declaration{n.pkg, object}
}

// recordFunctions notes the functions of a file.
func (n Node) recordFunctions() {
	for cursor := range n.cursor.Children() {
		if function, ok := cursor.Node().(*ast.FuncDecl); ok && function.Body != nil && n.pkg.info.Defs[function.Name] != nil {
			n.pkg.functions[n.pkg.info.Defs[function.Name]] = Node{n.pkg, cursor}
		}
	}
}

// recordUsers notes which declarations of a file name which others, and where functions and fields are named.
func (n Node) recordUsers() {
	for use := range n.Within() {
		id, ok := use.Syntax().(*ast.Ident)
		if !ok {
			continue
		}
		used := n.pkg.info.Uses[id]
		if field, ok := used.(*types.Var); ok && field.IsField() {
			n.pkg.uses[field.Origin()] = append(n.pkg.uses[field.Origin()], use)
		}
		if function, ok := used.(*types.Func); ok {
			used = function.Origin()
			n.pkg.uses[used] = append(n.pkg.uses[used], use)
		} else if used == nil || used.Parent() != n.pkg.types.Scope() {
			continue
		}
		if user := use.Declaration().object; user != nil && user != used && !slices.Contains(n.pkg.users[used], user) {
			n.pkg.users[used] = append(n.pkg.users[used], user)
		}
	}
}

// Valid reports whether d stands for any declaration.
func (d Declaration) Valid() bool { return d.object != nil }

// Name returns "F" or "T.M", as a mutant names its function.
func (d Declaration) Name() string {
	function, ok := d.object.(*types.Func)
	if !ok || function.Signature().Recv() == nil {
		return d.object.Name()
	}
	receiver := types.Unalias(function.Signature().Recv().Type())
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver = types.Unalias(pointer.Elem())
	}
	if named, ok := receiver.(*types.Named); ok {
		return named.Obj().Name() + "." + function.Name()
	}
	return function.Name()
}

// IsFunction reports whether d is a function or a method.
func (d Declaration) IsFunction() bool {
	_, ok := d.object.(*types.Func)
	return ok
}

// IsVariable reports whether d is a variable or a constant.
func (d Declaration) IsVariable() bool { return d.Valid() && !d.IsFunction() }

// InCommand reports whether d belongs to a main package.
func (d Declaration) InCommand() bool { return d.Valid() && d.pkg.types.Name() == "main" }

// Users returns the declarations of the package whose code names d.
func (d Declaration) Users() (users []Declaration) {
	if !d.Valid() {
		return nil
	}
	for _, object := range d.pkg.users[d.object] {
		users = append(users, Declaration{d.pkg, object})
	}
	return users
}

// Owner returns the function through which tests can see d, if d is an unexported variable or constant and just one function uses
// it, or just one entry point leads to it. Otherwise it returns d.
func (d Declaration) Owner() Declaration {
	if !d.Valid() || d.IsFunction() || d.object.Exported() {
		return d
	}
	for _, users := range [][]Declaration{d.Users(), d.EntryPoints()} {
		if len(users) == 1 && users[0].IsFunction() && users[0].Name() != "init" {
			return users[0]
		}
	}
	return d
}

// EntryPoints returns the exported functions, or main, that use d directly or through unexported declarations, the nearest first.
// It returns none if d is itself such a function.
func (d Declaration) EntryPoints() (entryPoints []Declaration) {
	if d.isEntryPoint() {
		return nil
	}
	seen := map[Declaration]bool{d: true}
	for queue := []Declaration{d}; len(queue) > 0; queue = queue[1:] {
		for _, user := range queue[0].Users() {
			switch {
			case seen[user]:
			case user.isEntryPoint():
				entryPoints = append(entryPoints, user)
			default:
				queue = append(queue, user)
			}
			seen[user] = true
		}
	}
	return entryPoints
}

func (d Declaration) isEntryPoint() bool {
	return d.IsFunction() && (d.object.Exported() || d.InCommand() && d.Name() == "main")
}

// IsDeprecated reports whether n lies in a function whose documentation says so.
func (n Node) IsDeprecated() bool {
	_, function := Enclosing[*ast.FuncDecl](n)
	return function != nil && strings.Contains("\n"+function.Doc.Text(), "\nDeprecated: ")
}
