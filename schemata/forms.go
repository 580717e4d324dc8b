package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
)

// Forms that several operators share.

// binaryHelper names the helper that computes an operator, or for the mutant its counterpart.
func binaryHelper(op token.Token) string {
	return map[token.Token]string{
		token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Quo", token.REM: "Rem",
		token.AND: "And", token.OR: "Or", token.XOR: "Xor", token.AND_NOT: "AndNot", token.SHL: "Shl", token.SHR: "Shr",
		token.LSS: "Lss", token.LEQ: "Leq", token.GTR: "Gtr", token.GEQ: "Geq",
	}[op]
}

// weaveBinary turns the site, a binary expression, into a call of its helper.
func (s site) weaveBinary(w weaver) bool {
	e := s.node().(*ast.BinaryExpr)
	typed := []ast.Expr{e.X, e.Y}
	if isShift(e.Op) {
		if s.isUntyped(e.Y) && !s.isConstant(e.Y) { // as an argument it would be an int
			return false
		}
		typed = typed[:1]
	}
	helper, ok := s.instantiate(binaryHelper(e.Op), typed...)
	mutantMayPanic := e.Op == token.MUL && !s.isConstant(e.Y) && mayBeBasic(s.typeOf(e), types.IsInteger)
	if !ok || !s.canHoistIf(!mutantMayPanic && s.isInertBut(e, s.isOrdered)) {
		return false
	}
	w.wrap(e, operatorLayer, w.call(helper), ")")
	w.replace(tokenSpan(e.OpPos, e.Op), ",")
	return true
}

// instantiate adds the operands' type to a generic helper's name, where it cannot be inferred from them.
func (f *file) instantiate(helper string, operands ...ast.Expr) (string, bool) {
	for _, e := range operands {
		if !f.isUntyped(e) {
			return helper, true
		}
	}
	name, ok := f.typeName(f.typeOf(operands[0]), operands[0].Pos())
	return helper + "[" + name + "]", ok
}

// weaveFlip negates the site, a condition, for the mutant.
func (s site) weaveFlip(w weaver) bool {
	e := s.node().(ast.Expr)
	if !s.isPlainBool(e) || !s.canHoist() {
		return false
	}
	w.wrap(e, negationLayer, w.site()+".Flip(", ")")
	return true
}

// force returns the change that gives the site, a condition, a fixed value without evaluating it.
func (s site) force(value bool) change {
	e := s.node().(ast.Expr)
	before, after := s.boolText(value, e.Pos())+" && (", ")"
	if value {
		before = s.boolText(value, e.Pos()) + " || ("
	}
	if _, nested := s.cursor.Parent().Node().(ast.Expr); nested {
		before, after = "("+before, "))"
	}
	if s.followsKeyword(e) {
		before = " " + before
	}
	c := change{
		description: s.brief(e) + " becomes " + strconv.FormatBool(value),
		differsWhen: s.brief(e) + " " + strconv.FormatBool(!value),
		variant:     strconv.FormatBool(value),
		edits:       surround(e, before, after),
		plain:       new(replace(e, strconv.FormatBool(value))),
	}
	c.form = func(w weaver) bool {
		not, join := "!", " && "
		if value {
			not, join = "", " || "
		}
		switch {
		case !s.isPlainBool(e):
			return false
		case s.hasEffect(e):
			w.wrap(e, valueLayer, "("+not+w.on()+join+"(", "))")
		default:
			w.wrap(e, valueLayer, "("+not+w.site()+".Try()"+join+w.site()+".Saw(", ", "+liveBool(value)+"))")
		}
		return true
	}
	return c
}

// skip returns the change that leaves out n, one or more statements.
func (f *file) skip(n ast.Node, description string) change {
	return change{
		description: description,
		edits:       surround(n, "if "+f.boolText(false, n.Pos())+" { ", " }"),
		plain:       new(replace(n, "")),
		form:        func(w weaver) bool { return w.skip(n) },
	}
}
