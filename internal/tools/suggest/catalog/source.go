package catalog

import (
	"go/ast"
	"go/build/constraint"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// This file answers questions about a place in the package's source.

// position returns the place of a byte in one of the package's files, or [token.NoPos].
func (c *Catalog) position(file string, offset int) token.Pos {
	for i, syntax := range c.files {
		if c.sources[i].Path == file {
			return syntax.FileStart + token.Pos(offset)
		}
	}
	return token.NoPos
}

// DeclarationAt returns the declaration that holds a byte of a file, or nil.
func (c *Catalog) DeclarationAt(file string, offset int) *Declaration {
	at := c.position(file, offset)
	for _, d := range c.Declarations {
		if holds(d.Syntax, at) {
			return d
		}
	}
	return nil
}

// Constants returns the values of all constant expressions in the package, inside and outside functions.
func (c *Catalog) Constants() []constant.Value {
	return c.constantsWhere(func(ast.Expr) bool { return true })
}

// ConstantsBeside returns the values of the constant expressions on the line that holds a byte of a file.
func (c *Catalog) ConstantsBeside(file string, offset int) []constant.Value {
	at := c.fset.PositionFor(c.position(file, offset), false)
	return c.constantsWhere(func(e ast.Expr) bool {
		other := c.fset.PositionFor(e.Pos(), false)
		return other.Line == at.Line && other.Filename == at.Filename
	})
}

func (c *Catalog) constantsWhere(isWanted func(ast.Expr) bool) (values []constant.Value) {
	for _, e := range c.constants {
		if isWanted(e) {
			values = append(values, c.info.Types[e].Value)
		}
	}
	return values
}

// Entries returns the functions whose calls may lead to a byte of a file, the nearest in the call graph first. If the byte lies
// in the initialiser of a package-level variable, they are the functions that lead to a use of the variable.
func (c *Catalog) Entries(file string, offset int) []*Func {
	return c.callersOf(c.position(file, offset), func(*Declaration) bool { return true })
}

// Fronts returns the exported [Catalog.Entries] that lead to a byte of a file without calling another of them.
func (c *Catalog) Fronts(file string, offset int) []*Func {
	isFront := func(f *Func) bool { return f.Exported && (f.Form != Method || c.Types[f.Params[0]].Exported) }
	entries := c.callersOf(c.position(file, offset), func(d *Declaration) bool { return !slices.ContainsFunc(d.funcs, isFront) })
	return slices.DeleteFunc(entries, func(f *Func) bool { return !isFront(f) })
}

// callersOf walks up the call graph from a place, past the declarations for which goesOn holds, and returns their functions.
func (c *Catalog) callersOf(at token.Pos, goesOn func(*Declaration) bool) (callers []*Func) {
	queue := slices.DeleteFunc(slices.Clone(c.Declarations), func(d *Declaration) bool {
		return !holds(d.Syntax, at) && !slices.ContainsFunc(d.variables, func(v types.Object) bool { return holds(c.specs[v], at) })
	})
	seen := map[*Declaration]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if d := queue[0]; !seen[d] {
			seen[d], callers = true, append(callers, d.funcs...)
			if goesOn(d) {
				queue = append(queue, d.callers...)
			}
		}
	}
	return callers
}

func holds(node ast.Node, at token.Pos) bool {
	return node != nil && node.Pos() <= at && at < node.End()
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

// Flipped returns the expression that a test assigns to the switch with the given name: the opposite of its initial value if that
// is constant, and otherwise its negation. Variable is how the test refers to the switch, such as "pkg.Strict".
func (c *Catalog) Flipped(variable, name string) string {
	if initial := c.initialValue(name); initial != nil {
		return strconv.FormatBool(!constant.BoolVal(initial))
	}
	return "!" + variable
}

// initialValue returns the value with which a switch is declared, or nil if that is not constant.
func (c *Catalog) initialValue(name string) constant.Value {
	spec := c.specs[c.Package.Scope().Lookup(name)].(*ast.ValueSpec)
	switch i := slices.IndexFunc(spec.Names, func(declared *ast.Ident) bool { return declared.Name == name }); {
	case len(spec.Values) == 0:
		return constant.MakeBool(false)
	case i < len(spec.Values):
		return c.info.Types[spec.Values[i]].Value
	}
	return nil
}

// isComputed reports whether the package works out a switch's value when it starts, as it may for whether it writes to a terminal.
func (c *Catalog) isComputed(name string) bool {
	return c.initialValue(name) == nil || slices.ContainsFunc(c.Declarations, func(d *Declaration) bool {
		return d.Syntax.Name.Name == "init" && len(d.assigned) > 0 && slices.Contains(d.variables, c.Package.Scope().Lookup(name))
	})
}

// IsKnownToCallers reports whether a name in a declaration means something to its callers: it is exported, predeclared, or the
// name of a parameter.
func (c *Catalog) IsKnownToCallers(d *Declaration, name string) bool {
	return token.IsExported(name) || types.Universe.Lookup(name) != nil ||
		slices.ContainsFunc(d.funcs, func(f *Func) bool { return slices.Contains(f.Names, name) })
}
