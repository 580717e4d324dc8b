package outline

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// Writes returns the package-level variables that a function may change, judging by its syntax. Observing a run is not enough:
// that shows only lasting changes, and misses a write that the function undoes, or that stores the value which was already
// there.
func (o *Outline) Writes(function Key) []Key {
	d := o.declarations[function]
	if d == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.writes), func(key Key) bool { return o.declarations[key] == nil || !o.declarations[key].isVariable })
}

// ChangesProcess reports whether a function mentions a name, such as Setenv or WriteFile, that suggests a change to the
// environment, to files or to a global setting of the standard library.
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

// writesIn returns a key for each name that a function may write to. Without types it cannot tell local variables from
// package-level ones, so [Outline.Writes] later drops the keys that name no package-level variable.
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

// targetsOf returns the expressions that a node may change. Taking an address, and using a channel, count as changes.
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

// rootOf returns the key of the variable at the root of an expression, such as v for v.items[i].count, or "" if there is none.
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
