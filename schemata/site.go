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

// A site is a node that an operator looks at, and so a place where a mutant may be.
type site struct {
	*file
	cursor   inspector.Cursor
	operator Operator
}

// A change is what an operator makes of a site.
type change struct {
	// description tells the user what changes, as in "< becomes <=".
	description string
	// differsWhen, if set, is a Go condition under which the mutant computes something else. Advice quotes it.
	differsWhen string
	// variant tells apart the changes that one operator makes at one site.
	variant string
	// identity is the code whose tokens go into the ID. It defaults to the site's node.
	identity []ast.Node

	edits []edit
	// plain, if set, is the edit as users are shown it, which need not compile.
	plain *edit
	// plainCompiles says that a patched copy may use plain, as the original beside it keeps variables and imports in use.
	plainCompiles bool

	// form writes the schema. If it is nil or reports false, the mutant runs a patched copy of the code around it.
	form func(schemaWriter) bool
}

// A mutant is a change with its place and name.
type mutant struct {
	change
	site
	id       string
	function string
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

// visit offers c and all below it to the operators. Where the language requires a constant, no schema can stand,
// so only the constant operator is asked there, and it is asked nowhere else.
func (f *file) visit(c inspector.Cursor, mustBeConstant bool, running []operator) {
	if f.neverRuns(c) {
		return
	}
	mustBeConstant = mustBeConstant || f.requiresConstant(c)
	for _, op := range running {
		if mustBeConstant == (op.Name == constantName) {
			op.visit(site{f, c, op.Name})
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

// rangesOverLength reports whether the range expression at c is an array of which only the constant length
// is used. Such an expression is not evaluated, and a helper's call in it would change that.
func (f *file) rangesOverLength(c inspector.Cursor) bool {
	loop := c.Parent().Node().(*ast.RangeStmt)
	if _, isArray := deref(f.typeOf(loop.X)).Underlying().(*types.Array); !isArray || loop.Value != nil {
		return false
	}
	tv, err := types.Eval(f.fset, f.types, loop.X.Pos(), "len("+f.source(loop.X)+")")
	return err == nil && tv.Value != nil
}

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

func (s site) node() ast.Node { return s.cursor.Node() }

// at returns the site of n, a node at or below s.
func (s site) at(n ast.Node) site {
	s.cursor, _ = s.cursor.FindNode(n)
	return s
}

func (s site) add(c change) {
	s.mutants = append(s.mutants, &mutant{change: c, site: s})
}

// shown returns the change as people see it.
func (m *mutant) shown() edit {
	if m.plain != nil {
		return *m.plain
	}
	return m.merge(m.edits)
}

// declarationName names the top-level declaration around the site.
func (s site) declarationName() string {
	name := "_"
	for c := range s.cursor.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil), (*ast.TypeSpec)(nil)) {
		switch n := c.Node().(type) {
		case *ast.ValueSpec:
			name = n.Names[0].Name
		case *ast.TypeSpec:
			name = n.Name.Name
		case *ast.FuncDecl:
			name = n.Name.Name
			if recv := receiverName(s.info.Defs[n.Name].(*types.Func)); recv != "" {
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
