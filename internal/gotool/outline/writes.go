package outline

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// Writes returns the package-level variables that a function may change, by the look of its code.
// A run shows only the changes that last, and misses one that the function undoes or that puts back the value which was there.
func (o *Outline) Writes(function Key) []Key {
	d := o.declarations[function]
	if d == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.writes), func(key Key) bool { return o.declarations[key] == nil || !o.declarations[key].isVariable })
}

// ChangesProcess reports whether a function names one of those that change the environment, the files or a setting of the standard library.
func (o *Outline) ChangesProcess(function Key) bool {
	return o.mentionsAny(function, "Setenv Unsetenv Clearenv Chdir WriteFile Create OpenFile Mkdir MkdirAll Rename Seed SetOutput SetDefault SetFlags")
}

// Unlocks reports whether a function releases a lock, which one of its mutants may then leave held.
func (o *Outline) Unlocks(function Key) bool { return o.mentionsAny(function, "Unlock RUnlock") }

func (o *Outline) mentionsAny(function Key, identifiers string) bool {
	return slices.ContainsFunc(strings.Fields(identifiers), func(identifier string) bool { return o.Mentions(function, identifier) })
}

// storingMethod matches the usual names of methods that change their receiver.
var storingMethod = regexp.MustCompile(`^(?i:add|append|clear|compareAndSwap|dec|delete|inc|insert|pop|push|put|register|remove|reset|set|store|swap|unregister|write)($|[A-Z])`)

// writesIn returns the keys that the targets of a function's assignments would have if they were package-level variables.
func (r *reader) writesIn(fn *ast.FuncDecl) (keys []Key) {
	for node := range ast.Preorder(fn) {
		for _, target := range targetsOf(node) {
			if key := r.rootOf(target); key != "" && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func targetsOf(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE {
			return node.Lhs
		}
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	case *ast.SendStmt:
		return []ast.Expr{node.Chan}
	case *ast.UnaryExpr:
		if node.Op == token.AND || node.Op == token.ARROW {
			return []ast.Expr{node.X}
		}
	case *ast.CallExpr:
		if method, ok := node.Fun.(*ast.SelectorExpr); ok && storingMethod.MatchString(method.Sel.Name) {
			return []ast.Expr{method.X}
		}
		if name, ok := node.Fun.(*ast.Ident); ok && slices.Contains([]string{"clear", "copy", "delete"}, name.Name) {
			return node.Args[:min(len(node.Args), 1)]
		}
	}
	return nil
}

// rootOf returns the key of the name that an expression is a part of, or "".
func (r *reader) rootOf(e ast.Expr) Key {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return KeyOf(r.path, e.Name)
	case *ast.SelectorExpr:
		if pkg, ok := e.X.(*ast.Ident); ok && r.imports[pkg.Name] != "" {
			return KeyOf(r.imports[pkg.Name], e.Sel.Name)
		}
		return r.rootOf(e.X)
	case *ast.IndexExpr:
		return r.rootOf(e.X)
	case *ast.SliceExpr:
		return r.rootOf(e.X)
	case *ast.StarExpr:
		return r.rootOf(e.X)
	}
	return ""
}
