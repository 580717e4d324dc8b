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
// Its schema is that of [site.replaceResult].
func returnOperator() operator {
	return operator{
		OperatorInfo{Name: "return", Summary: "replace a result by its zero value, or by a non-zero one", Before: "return total", After: "return 0"},
		func(s site) {
			t, ok := s.resultType()
			if !ok {
				return
			}
			for kind, value := range s.otherResults(t) {
				if value != "" {
					s.replaceResult(t, value, kind == 0)
				}
			}
		},
	}
}

// resultType returns the type that the site is returned as, if it is one result of a return statement.
func (s site) resultType() (types.Type, bool) {
	if s.cursor.ParentEdgeKind() != edge.ReturnStmt_Results {
		return nil, false
	}
	results := s.signature(s.cursor).Results()
	if len(s.cursor.Parent().Node().(*ast.ReturnStmt).Results) != results.Len() {
		return nil, false
	}
	return results.At(s.cursor.ParentEdgeIndex()).Type(), true
}

// otherResults returns the zero and the non-zero value that may replace the site, where no other operator makes that change.
func (s site) otherResults(t types.Type) (values [2]string) {
	e := s.node().(ast.Expr)
	isZero, isLiteral := s.isZero(e, t), s.isLiteral(e) && !isInterface(t)
	if !isZero && !isError(t) && (!isLiteral || isBasic(t, types.IsNumeric)) {
		if zero, ok := s.zeroText(t, e.Pos()); ok && !s.foldsTo(e, zero) {
			values[0] = zero
		}
	}
	switch {
	case isLiteral:
	case isBasic(t, types.IsBoolean) && (isZero || !s.isConstant(e)):
		values[1] = s.boolText(true, e.Pos())
	case isZero && isBasic(t, types.IsNumeric):
		values[1] = "1"
	case isZero && isBasic(t, types.IsString):
		values[1] = nonEmptyString
	case isZero && isError(t):
		for _, maker := range [][2]string{{"fmt", "Errorf"}, {"errors", "New"}} {
			if name, ok := s.qualified(maker[0], maker[1], e.Pos()); ok {
				values[1] = name + "(" + nonEmptyString + ")"
			}
		}
	}
	return values
}

// foldsTo reports whether e is a constant condition, which another operator's mutant already gives that value.
func (s site) foldsTo(e ast.Expr, text string) bool {
	_, isBinary := ast.Unparen(e).(*ast.BinaryExpr)
	return isBinary && text == "false" && s.isConstant(e) && s.info.Types[e].Value.Kind() == constant.Bool
}

// replaceResult adds the mutant that returns value in place of the site. Its schema is a patched copy, since the
// mutant must not evaluate the old result, which may panic. Differs lets a probe see whether the values were equal:
//
//	return total  =>  if s.Try() { return 0 } else { return live.Differs(&s, total, 0) }
func (s site) replaceResult(t types.Type, value string, isZero bool) {
	e := s.node().(ast.Expr)
	c, ok := s.substitute(e, t, value)
	if !ok {
		return
	}
	c.variant = strconv.Itoa(s.cursor.ParentEdgeIndex()) + strconv.FormatBool(isZero)
	c.identity = []ast.Node{s.cursor.Parent().Node()}
	if s.isComparableWith(e, t) && !s.isConstant(e) && !s.isNil(e) {
		c.differsWhen = s.brief(e) + " != " + value
		if value == "true" || value == "false" {
			c.differsWhen = s.brief(e) + " " + strconv.FormatBool(value == "false")
		}
		c.form = func(w schemaWriter) bool {
			if !s.canHoist() || !w.copies.add(w.mutant, w.site()+".Try()") {
				return false
			}
			w.wrap(e, operandLayer, w.call("Differs"), ", "+value+")")
			return true
		}
	}
	s.add(c)
}

// isComparableWith reports whether a probe can tell, from the value of e alone, that another value of type t would do as well.
func (f *file) isComparableWith(e ast.Expr, t types.Type) bool {
	_, isFunc := t.Underlying().(*types.Signature) // A generic function has no type until it is assigned.
	// As a helper's argument, 1<<n would be an int and a < b a plain bool, whatever t is.
	losesType := f.isUntyped(e) && !f.isConstant(e) && !f.isPlainBool(e)
	return f.isNil(e) || !f.hasEffect(e) && !isFunc && !losesType && types.Identical(f.typeOf(e), t)
}
