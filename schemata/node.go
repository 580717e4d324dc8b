package schemata

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A node is the syntax node that an operator is visiting, with its file and, through the cursor, its parents.
type node struct {
	*file
	cursor   inspector.Cursor
	operator Operator // the operator that is visiting
}

// A change is one mutation that an operator proposes at a node.
type change struct {
	// description tells the user what changes, as in "< becomes <=".
	description string
	// differsWhen, if set, is a condition under which the mutant computes something else, such as "age == 18". Reports quote
	// it in their advice on which test to write.
	differsWhen string
	// variant goes into the ID, to tell apart the changes that one operator makes at one node.
	variant string
	// identity is the code whose tokens go into the ID. It defaults to the node itself.
	identity []ast.Node

	// edits make up the patch, [Mutant.Patch].
	edits []edit
	// minimal, if set, is the change without the extra code that keeps the patch compiling. Reports show it,
	// under the released name [Mutant.Plain].
	minimal *edit
	// minimalCompiles says that a patched copy (see copy.go) may apply minimal in place of edits. The original code stays
	// beside such a copy, and keeps its variables and imports in use.
	minimalCompiles bool

	// form writes a schema that is made for this kind of change (see forms.go). If form is nil or reports false, the schema
	// is a patched copy of the code around the change.
	form func(schemaWriter) bool
}

// A mutant is a change, with the node at which it is made and its ID.
type mutant struct {
	change
	node
	id       string
	function string // see [Mutant.Function]
	ignored  IgnoreReason
}

// findMutants fills in f.mutants with those of the chosen operators, in the order of their positions.
func (f *file) findMutants(chosen []Operator, ids *namer) error {
	f.hideCoverCounters()
	f.root, _ = inspector.New([]*ast.File{f.syntax}).Root().FirstChild()

	// The default operators always run, since fold.go drops a change that gives the same constant as an earlier one,
	// and which one that is must not depend on the operators that the user has chosen.
	running := slices.DeleteFunc(operators(), func(op operator) bool { return op.Optional && !slices.Contains(chosen, op.Name) })
	f.visit(f.root, false, running)
	f.mutants = slices.DeleteFunc(f.mutants, func(m *mutant) bool { return !slices.Contains(chosen, m.operator) })
	slices.SortStableFunc(f.mutants, func(a, b *mutant) int { return cmp.Compare(a.shown().start, b.shown().start) })

	for _, m := range f.mutants {
		m.function = m.declarationName()
		m.id = ids.name(m)
	}
	return f.findIgnored()
}

// visit calls the running operators on c and on every node below it. Where the language requires a constant, no schema can
// stand. Only the constant operator, which has no schemata, is called there, and it is called nowhere else.
func (f *file) visit(c inspector.Cursor, mustBeConstant bool, running []operator) {
	if f.neverRuns(c) {
		return
	}
	mustBeConstant = mustBeConstant || f.requiresConstant(c)
	for _, op := range running {
		if isForConstants := op.Name == constantName; isForConstants == mustBeConstant {
			op.visit(node{f, c, op.Name})
		}
	}
	for child := range c.Children() {
		f.visit(child, mustBeConstant, running)
	}
}

// neverRuns reports whether nothing at or below c is code of the user's that can run.
func (f *file) neverRuns(c inspector.Cursor) bool {
	switch n := c.Node().(type) {
	case *ast.ImportSpec, *ast.CommentGroup:
		return true
	case *ast.FuncDecl:
		return n.Name.Name == "_"
	case *ast.FuncLit:
		if f.isCgoCall(n) {
			return true
		}
	}
	if c.ParentEdgeKind() == edge.Field_Tag || c.ParentEdgeKind() == edge.RangeStmt_X && f.rangesOverLength(c) {
		return true
	}
	// The operand of a constant len or Sizeof is never evaluated.
	e, _ := c.Node().(ast.Expr)
	parent, _ := c.Parent().Node().(ast.Expr)
	return e != nil && parent != nil && !f.isConstant(e) && f.isConstant(parent)
}

// rangesOverLength reports whether the range expression at c is an array of which only the constant length is used, as in
// "for i := range grid[k]". Go does not evaluate such an expression, but it would if a schema put a call into it.
func (f *file) rangesOverLength(c inspector.Cursor) bool {
	loop := c.Parent().Node().(*ast.RangeStmt)
	if _, isArray := deref(f.typeOf(loop.X)).Underlying().(*types.Array); !isArray || loop.Value != nil {
		return false
	}
	tv, err := types.Eval(f.fset, f.types, loop.X.Pos(), "len("+f.source(loop.X)+")")
	return err == nil && tv.Value != nil
}

// requiresConstant reports whether c is part of a const declaration, the length of an array type, or an index in an array or
// slice literal.
func (f *file) requiresConstant(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.GenDecl_Specs:
		return c.Parent().Node().(*ast.GenDecl).Tok == token.CONST
	case edge.ArrayType_Len:
		return true
	case edge.KeyValueExpr_Key:
		switch coreType(f.literalType(c.Parent().Parent().Node().(*ast.CompositeLit))).(type) {
		case *types.Array, *types.Slice:
			return true
		}
	}
	return false
}

func (n node) ast() ast.Node { return n.cursor.Node() }

// at returns the node for inner, which must be at or below n.
func (n node) at(inner ast.Node) node {
	n.cursor, _ = n.cursor.FindNode(inner)
	return n
}

// add records a change at the node as a mutant.
func (n node) add(c change) {
	n.mutants = append(n.mutants, &mutant{change: c, node: n})
}

// shown returns the change as one edit, in the form that reports show.
func (m *mutant) shown() edit {
	if m.minimal != nil {
		return *m.minimal
	}
	return m.merge(m.edits)
}

// declarationName returns the name of the top-level declaration around the node: "F", or "T.M" for a method.
func (n node) declarationName() string {
	name := "_"
	for c := range n.cursor.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil), (*ast.TypeSpec)(nil)) {
		switch decl := c.Node().(type) {
		case *ast.ValueSpec:
			name = decl.Names[0].Name
		case *ast.TypeSpec:
			name = decl.Name.Name
		case *ast.FuncDecl:
			name = decl.Name.Name
			if recv := receiverName(n.info.Defs[decl.Name].(*types.Func)); recv != "" {
				name = recv + "." + name
			}
		}
	}
	return name
}

func receiverName(fn *types.Func) string {
	recv := fn.Signature().Recv()
	if recv == nil {
		return ""
	}
	if named, ok := types.Unalias(deref(recv.Type())).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}
