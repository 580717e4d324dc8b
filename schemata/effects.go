package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// The compiler evaluates a statement's calls, receives and logical operators first, from left to right, and reads
// its variables last. The language does not promise this, but much real code relies on it:
//
//	return v + 1, fill(&v)
//
// Here v is read after fill has run. The usual schema, live.Add(&s, v, 1), is itself a call, so it would read v before fill
// runs, and change the program even with no mutant active. Passing an expression to a run-time helper, and so evaluating it
// sooner, is called hoisting it. The functions in this file decide when the program cannot notice that.
//
// An expression is inert if it gives the same value whenever it is evaluated, and cannot panic; a constant is. An evaluation
// root is the statement, or the part of one such as the condition of an if, whose operands the compiler orders together.

// isOrdered reports whether n is one of the operations that the compiler evaluates first and from left to right, together
// with their operands: a function call, a receive, && or ||.
func (p *Package) isOrdered(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		return !p.isConversion(n) && p.builtinName(n) == ""
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.BinaryExpr:
		return isLogical(n.Op)
	}
	return false
}

func isLogical(op token.Token) bool { return op == token.LAND || op == token.LOR }

// isEffect reports whether n itself, leaving aside its operands, can do more than yield a value or panic.
func (p *Package) isEffect(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.CallExpr:
		switch p.builtinName(n) {
		case "":
			return !p.isConversion(n) && !p.isPureCall(n)
		case "append", "clear", "close", "copy", "delete", "panic", "print", "println", "recover":
			return true
		}
	}
	return false
}

// isPureCall recognises standard functions that compute a value from numbers and strings.
func (p *Package) isPureCall(call *ast.CallExpr) bool {
	fn := typeutil.StaticCallee(p.info, call)
	if fn == nil || fn.Pkg() == nil || fn.Pkg() == p.types || fn.Signature().Recv() != nil {
		return false
	}
	switch fn.Pkg().Path() {
	case "errors", "math", "math/bits", "path", "strconv", "strings", "unicode", "unicode/utf8":
		return !slices.ContainsFunc(slices.Collect(fn.Signature().Params().Variables()), func(param *types.Var) bool {
			return !isBasic(param.Type(), types.IsConstType)
		})
	}
	return false
}

// lastEffect returns where the last effect in n starts, or NoPos if it has none. The body of a function literal does not
// count, since evaluating the literal does not run it. Results are cached in f.effects.
func (f *file) lastEffect(n ast.Node) token.Pos {
	last, known := f.effects[n]
	if known {
		return last
	}
	if _, ok := n.(*ast.FuncLit); ok {
		return token.NoPos
	}
	if f.isEffect(n) {
		last = n.Pos()
	}
	ast.Inspect(n, func(child ast.Node) bool {
		if child != nil && child != n {
			last = max(last, f.lastEffect(child))
		}
		return child == n
	})
	f.effects[n] = last
	return last
}

func (f *file) hasEffect(n ast.Node) bool { return f.lastEffect(n).IsValid() }

// isInert reports whether e may be evaluated at any moment of its statement, or an extra time, without the program noticing:
// it has no effect, cannot panic, and reads nothing that can change while the statement runs.
func (f *file) isInert(e ast.Expr) bool {
	return f.isInertExcept(e, func(ast.Node) bool { return false })
}

// maxInertNodes bounds the syntax nodes that one call of isInert looks at; a larger expression counts as not inert. Without
// a bound, the time for deeply nested expressions would grow with the square of their size.
const maxInertNodes = 200

// isInertExcept is like isInert, but ignores the parts of e for which skip returns true.
func (f *file) isInertExcept(e ast.Expr, skip func(ast.Node) bool) bool {
	inert, budget := true, maxInertNodes
	ast.Inspect(e, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if _, isFunc := n.(*ast.FuncLit); !ok || isFunc || !inert || skip(n) || f.isConstant(e) || f.info.Types[e].IsType() {
			return false
		}
		budget--
		inert = budget > 0 && f.isInertNode(e)
		return inert
	})
	return inert
}

// isInertNode is like isInert, but looks only at the operation of e itself, and not at its operands.
func (f *file) isInertNode(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		v, ok := f.info.Uses[e].(*types.Var)
		return !ok || v.IsField() || f.isStable(v)
	case *ast.ParenExpr, *ast.KeyValueExpr:
		return true
	case *ast.CompositeLit:
		m, isMap := coreType(f.literalType(e)).(*types.Map)
		return !isMap || isBasic(m.Key(), types.IsConstType)
	case *ast.SelectorExpr:
		sel := f.info.Selections[e]
		return sel == nil || sel.Kind() == types.FieldVal && !sel.Indirect()
	case *ast.UnaryExpr:
		return e.Op != token.ARROW
	case *ast.BinaryExpr:
		switch e.Op {
		case token.QUO, token.REM, token.SHL, token.SHR:
			return f.isConstant(e.Y)
		case token.EQL, token.NEQ: // Comparing interfaces panics if they hold maps, slices or functions.
			return f.isNil(e.X) || f.isNil(e.Y) || isBasic(f.typeOf(e.X), types.IsConstType) && isBasic(f.typeOf(e.Y), types.IsConstType)
		}
		return !isLogical(e.Op)
	case *ast.CallExpr:
		if f.isConversion(e) {
			return isBasic(f.typeOf(e), types.IsConstType) && isBasic(f.typeOf(e.Args[0]), types.IsConstType)
		}
		if f.builtinName(e) == "len" {
			_, isSlice := f.typeOf(e.Args[0]).Underlying().(*types.Slice)
			return isSlice || isBasic(f.typeOf(e.Args[0]), types.IsString)
		}
	}
	return false
}

// canHoist reports whether the node, an expression, may be passed to a helper. Its calls, receives and logical operators are
// no obstacle, since they are evaluated in written order either way.
func (n node) canHoist() bool { return n.canHoistIf(n.isInertExcept(n.ast().(ast.Expr), n.isOrdered)) }

// canHoistIf is like canHoist, for a caller that has worked out itself whether both the node and its mutant are inert, which
// means that it makes no difference when they are evaluated.
//
// An expression that is not inert may still be hoisted if no effect follows it within its consumer. The consumer is the
// nearest enclosing call, receive, && or ||, or else the evaluation root (see the top of this file).
// In g(v+1, fill(&v)) the consumer of
// v+1 is the call of g, and fill follows within it. In g(v+1) + fill(&v), nothing does.
func (n node) canHoistIf(inert bool) bool {
	root := n.evaluationRoot()
	consumer := n.cursor
	for consumer != root {
		consumer = consumer.Parent()
		if call, ok := consumer.Node().(*ast.CallExpr); ok && n.isConversion(call) && isUnsafePointer(n.typeOf(call)) {
			return false // Pointer arithmetic is valid only within one expression.
		}
		if n.isOrdered(consumer.Node()) {
			break
		}
	}
	return inert || n.lastEffect(consumer.Node()) < n.ast().End()
}

func isUnsafePointer(t types.Type) bool {
	return types.Identical(t.Underlying(), types.Typ[types.UnsafePointer])
}
