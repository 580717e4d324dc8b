package proof

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/cfg"
)

// A function is a declared function or a function literal, as a graph of steps.
type function struct {
	*checkedPackage
	terms
	cursor          inspector.Cursor
	signature       *types.Signature
	private, owners map[*types.Var]bool // see variables.go
	defers          bool                // it has a defer statement

	steps  []*step // each comes before those that it leads to, except along the way back to a loop's head
	stepOf map[ast.Node]*step
	exit   *step // the last step, which reads the results
}

// A step is a node of a function's control-flow graph: a simple statement, an expression that a compound statement evaluates, or
// a point without code of its own, where paths fork or join.
type step struct {
	index int
	node  ast.Node // nil for a point without code; a range statement stands for the start of its next round
	next  []*step  // for a condition, where it leads if true and if false
	loop  ast.Stmt // the loop whose head it is, if any

	isCondition bool
	calls       bool         // it may run other code, or wait for another goroutine
	reads       []*types.Var // the private variables that it reads

	before *state // what is known on every way to it, or nil if there is no way
}

// newFunction returns nil for a function whose control flow the proofs cannot follow.
func (p *checkedPackage) newFunction(c inspector.Cursor) *function {
	f := &function{checkedPackage: p, terms: terms{map[parts]*term{}}, cursor: c, stepOf: map[ast.Node]*step{}, exit: &step{}}
	var body *ast.BlockStmt
	switch n := c.Node().(type) {
	case *ast.FuncDecl:
		body = n.Body
		f.signature, _ = p.info.TypeOf(n.Name).(*types.Signature)
	case *ast.FuncLit:
		body = n.Body
		f.signature, _ = p.info.TypeOf(n).(*types.Signature)
	}
	if f.signature == nil || !f.hasSimpleFlow(body) {
		return nil
	}
	f.findPrivateVariables()
	f.addSteps(cfg.New(body, func(call *ast.CallExpr) bool { return p.builtin(call) != "panic" }))
	f.learn()
	return f
}

// hasSimpleFlow reports whether the body has no goto, which could make a loop that the proofs do not see, and no range over a
// function, which calls the loop's body. Range statements must also assign only to simple names. It notes as well whether the
// function defers a call.
func (f *function) hasSimpleFlow(body *ast.BlockStmt) bool {
	isSimple := true
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.DeferStmt:
			f.defers = true
		case *ast.BranchStmt:
			isSimple = isSimple && n.Tok != token.GOTO
		case *ast.RangeStmt:
			t := f.info.TypeOf(n.X)
			isSimple = isSimple && !is[*types.Signature](t.Underlying()) && !mayBeFunction(t) &&
				!slices.ContainsFunc(targets(n), func(e ast.Expr) bool { return !is[*ast.Ident](e) })
		}
		return !is[*ast.FuncLit](n)
	})
	return isSimple
}

// mayBeFunction reports whether t is a function type, or a type parameter or constraint that names one.
func mayBeFunction(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(u.Terms()), func(term *types.Term) bool { return mayBeFunction(term.Type()) })
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(u.EmbeddedTypes()), mayBeFunction)
	}
	return is[*types.Signature](t.Underlying())
}

// addSteps turns the blocks of a control-flow graph into steps. It adds the blocks in reverse postorder, so an edge to a step
// that has been added already leads back to the head of a loop.
func (f *function) addSteps(graph *cfg.CFG) {
	var order []*cfg.Block
	first := map[*cfg.Block]*step{}
	var visit func(*cfg.Block)
	visit = func(b *cfg.Block) {
		first[b] = &step{}
		for _, next := range slices.Backward(b.Succs) {
			if first[next] == nil {
				visit(next)
			}
		}
		order = append(order, b)
	}
	visit(graph.Blocks[0])

	for _, b := range slices.Backward(order) {
		last := f.add(first[b])
		for _, n := range b.Nodes {
			last.next = []*step{f.add(f.newStep(n))}
			last = last.next[0]
		}
		// The proofs do not know how a range, a select or a switch with a tag chooses its branch, so the fork counts as a call.
		if len(b.Succs) > 1 && !last.isCondition {
			fork := &step{calls: true}
			if b.Kind == cfg.KindRangeLoop {
				fork.node = b.Stmt
			}
			last.next = []*step{f.add(fork)}
			last = fork
		}
		for _, next := range b.Succs {
			last.next = append(last.next, first[next])
			if slices.Contains(f.steps, first[next]) {
				first[next].loop = next.Stmt
			}
		}
		if is[*ast.ReturnStmt](last.node) {
			last.next = []*step{f.exit}
		}
	}
	f.add(f.exit).reads = slices.Collect(f.signature.Results().Variables())
}

func (f *function) add(s *step) *step {
	s.index = len(f.steps)
	f.steps = append(f.steps, s)
	return s
}

func (f *function) newStep(n ast.Node) *step {
	s := &step{node: n, calls: is[*ast.SendStmt](n)}
	f.stepOf[n] = s
	c, ok := f.cursor.FindNode(n)
	if !ok {
		return s // The graph adds a return at the end of the body.
	}
	switch c.ParentEdgeKind() {
	case edge.IfStmt_Cond, edge.ForStmt_Cond:
		s.isCondition = true
	case edge.CaseClause_List:
		stmt, ok := c.Parent().Parent().Parent().Node().(*ast.SwitchStmt)
		s.isCondition = ok && stmt.Tag == nil && classOf(f.info.TypeOf(n.(ast.Expr))) == boolean
	}
	for inner := range c.Preorder() {
		switch e := inner.Node().(type) {
		case *ast.CallExpr:
			s.calls = s.calls || !f.info.Types[e.Fun].IsType() && f.builtin(e) != "len"
		case *ast.UnaryExpr:
			s.calls = s.calls || e.Op == token.ARROW
		case *ast.Ident:
			if v := f.variable(e); f.private[v] && !isOnlyWritten(inner) {
				s.reads = append(s.reads, v)
			}
		}
	}
	return s
}

// isOnlyWritten reports whether a mention of a variable lets its value flow nowhere else.
func isOnlyWritten(name inspector.Cursor) bool {
	switch name.ParentEdgeKind() {
	case edge.ValueSpec_Names, edge.IncDecStmt_X:
		return true
	case edge.AssignStmt_Lhs:
		return overwrites(name.Parent().Node())
	}
	return false
}

// overwrites reports whether n gives its targets values that do not depend on their old ones.
func overwrites(n ast.Node) bool {
	stmt, ok := n.(*ast.AssignStmt)
	return ok && (stmt.Tok == token.ASSIGN || stmt.Tok == token.DEFINE) || is[*ast.ValueSpec](n)
}

// isLive reports whether the value that v has before the step from may be read later. The mutated step does not count as
// overwriting v, since it may not do so in the mutant.
func (f *function) isLive(v *types.Var, from, mutated *step) bool {
	if f.defers && slices.Contains(f.exit.reads, v) {
		return true // A deferred call may recover from a panic anywhere, and the function then returns its results as they are.
	}
	seen := make([]bool, len(f.steps))
	var isRead func(*step) bool
	isRead = func(s *step) bool {
		if seen[s.index] {
			return false
		}
		seen[s.index] = true
		return slices.Contains(s.reads, v) || (s == mutated || !f.replaces(s, v)) && slices.ContainsFunc(s.next, isRead)
	}
	return isRead(from)
}

// replaces reports whether v's old value is gone after a step: the step assigns all of v, or is a return with explicit results.
func (f *function) replaces(s *step, v *types.Var) bool {
	if stmt, ok := s.node.(*ast.ReturnStmt); ok {
		return len(stmt.Results) > 0
	}
	return overwrites(s.node) && slices.ContainsFunc(targets(s.node), func(e ast.Expr) bool { return is[*ast.Ident](e) && f.variable(e) == v })
}
