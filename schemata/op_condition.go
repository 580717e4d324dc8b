package schemata

import (
	"go/ast"
	"go/constant"
	"go/token"

	"golang.org/x/tools/go/ast/edge"
)

// conditionOperator forces the condition of an if statement or of a tagless case to true, and to false:
//
//	if n > limit {  =>  if true || (n > limit) {                  // the patch
//	if n > limit {  =>  if (s.Try() || s.Saw(n > limit, true)) {  // the schema
//
// See [node.force] for why the condition stays in the text.
func conditionOperator() operator {
	return operator{
		OperatorInfo{Name: "condition", Summary: "force an if or tagless case condition true, and false", Before: "if n > limit {", After: "if true {"},
		func(n node) {
			if !n.isCondition() {
				return
			}
			for _, value := range []bool{true, false} {
				if !n.isRedundantCondition(n.ast().(ast.Expr), value) {
					n.add(n.force(value))
				}
			}
		},
	}
}

// isCondition reports whether the node is the condition of an if statement, or of a case in a switch without a tag.
func (n node) isCondition() bool {
	switch n.cursor.ParentEdgeKind() {
	case edge.IfStmt_Cond:
		return true
	case edge.CaseClause_List:
		stmt, ok := n.cursor.Parent().Parent().Parent().Node().(*ast.SwitchStmt)
		return ok && stmt.Tag == nil && !isInterface(n.typeOf(n.ast().(ast.Expr)))
	}
	return false
}

// isRedundantCondition reports whether forcing cond to value changes nothing, or is another operator's mutant.
func (f *file) isRedundantCondition(cond ast.Expr, value bool) bool {
	cond = ast.Unparen(cond)
	if v := f.info.Types[cond].Value; v != nil {
		// A constant condition gets a mutant only if it is a named constant, such as debug. Other operators already change a
		// literal or a constant expression.
		_, isName := cond.(*ast.Ident)
		_, isImported := cond.(*ast.SelectorExpr)
		return constant.BoolVal(v) == value || !isName && !isImported || f.isLiteral(cond)
	}
	// The boundary mutant of len(x) > 0 is always true.
	e, ok := cond.(*ast.BinaryExpr)
	if !ok || !f.equals(e.Y, 0) || f.hasEffect(e) {
		return false
	}
	call, ok := e.X.(*ast.CallExpr)
	return ok && f.builtinName(call) == "len" && (value && e.Op == token.GTR || !value && e.Op == token.LEQ)
}
