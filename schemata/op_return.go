package schemata

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"

	"golang.org/x/tools/go/ast/edge"
)

// returnOperator replaces a result by its zero value, and a zero or a bool by a value that is not zero:
//
//	return total  =>  return 0  // the patch
//
// Its schema is that of [node.replaceResult].
func returnOperator() operator {
	return operator{
		OperatorInfo{Name: "return", Summary: "replace a result by its zero value, or by a non-zero one", Before: "return total", After: "return 0"},
		func(n node) {
			t, ok := n.resultType()
			if !ok {
				return
			}
			for kind, value := range n.otherResults(t) {
				if value != "" {
					n.replaceResult(t, value, kind == 0)
				}
			}
		},
	}
}

// resultType returns the type that the node is returned as, if it is one result of a return statement.
func (n node) resultType() (types.Type, bool) {
	if n.cursor.ParentEdgeKind() != edge.ReturnStmt_Results {
		return nil, false
	}
	results := n.signature(n.cursor).Results()
	if len(n.cursor.Parent().Node().(*ast.ReturnStmt).Results) != results.Len() {
		return nil, false
	}
	return results.At(n.cursor.ParentEdgeIndex()).Type(), true
}

// otherResults returns the values that may replace the node, a result of type t: first the zero value, then a non-zero one.
// Either is "" if there is no such value, if it would change nothing, or if another operator makes that change.
func (n node) otherResults(t types.Type) (values [2]string) {
	e := n.ast().(ast.Expr)
	isZero, isLiteral := n.isZero(e, t), n.isLiteral(e) && !isInterface(t)
	if !isZero && !isError(t) && (!isLiteral || isBasic(t, types.IsNumeric)) {
		if zero, ok := n.zeroText(t, e.Pos()); ok && !n.foldsTo(e, zero) {
			values[0] = zero
		}
	}
	switch {
	case isLiteral:
	case isBasic(t, types.IsBoolean) && (isZero || !n.isConstant(e)):
		values[1] = n.boolText(true, e.Pos())
	case isZero && isBasic(t, types.IsNumeric):
		values[1] = "1"
	case isZero && isBasic(t, types.IsString):
		values[1] = nonEmptyString
	case isZero && isError(t):
		for _, maker := range [][2]string{{"fmt", "Errorf"}, {"errors", "New"}} {
			if name, ok := n.qualified(maker[0], maker[1], e.Pos()); ok {
				values[1] = name + "(" + nonEmptyString + ")"
			}
		}
	}
	return values
}

// foldsTo reports whether text is "false" and e is a constant condition such as size > 0. The mutants of its operator
// already make it false.
func (n node) foldsTo(e ast.Expr, text string) bool {
	_, isBinary := ast.Unparen(e).(*ast.BinaryExpr)
	return isBinary && text == "false" && n.isConstant(e) && n.info.Types[e].Value.Kind() == constant.Bool
}

// replaceResult adds the mutant that returns value in place of the node. Its schema is a patched copy, since the
// mutant must not evaluate the old result, which may panic. Differs lets a probe see whether the values were equal:
//
//	return total  =>  if s.Try() { return 0 } else { return live.Differs(&s, total, 0) }
func (n node) replaceResult(t types.Type, value string, isZero bool) {
	e := n.ast().(ast.Expr)
	c, ok := n.substitute(e, t, value)
	if !ok {
		return
	}
	c.variant = strconv.Itoa(n.cursor.ParentEdgeIndex()) + strconv.FormatBool(isZero)
	c.identity = []ast.Node{n.cursor.Parent().Node()}
	if n.probeCanCompare(e, t) && !n.isConstant(e) && !n.isNil(e) {
		c.differsWhen = n.brief(e) + " != " + value
		if value == "true" || value == "false" {
			c.differsWhen = n.brief(e) + " " + strconv.FormatBool(value == "false")
		}
		c.form = func(w schemaWriter) bool {
			if !n.canHoist() || !w.copies.add(w.mutant, w.site()+".Try()") {
				return false
			}
			w.wrap(e, operandLayer, w.call("Differs"), ", "+value+")")
			return true
		}
	}
	n.add(c)
}

// probeCanCompare reports whether a probe may pass e to live.Differs, to compare it with another value of type t. For that,
// e must have type t as an argument too. It must also have no effects, since a mutant that skips an effect differs even if
// the two values are equal.
func (f *file) probeCanCompare(e ast.Expr, t types.Type) bool {
	_, isFunc := t.Underlying().(*types.Signature) // A generic function has no type until it is assigned.
	// As a helper's argument, 1<<n would be an int and a < b a bool, whatever t is.
	losesType := f.isUntyped(e) && !f.isConstant(e) && !f.hasTypeBool(e)
	return f.isNil(e) || !f.hasEffect(e) && !isFunc && !losesType && types.Identical(f.typeOf(e), t)
}
