package schemata

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
)

// This file holds the forms that several operators share. A form is a schema that is written for one kind of change.
// It is smaller than a patched copy of the statement (see copy.go), and often lets a probe see that the mutant
// would have computed the same value.
//
// In the examples here and in the operators' files, s stands for the mutant's run-time site, a live.Site such as
// _gomut_sites[3], and live for the run-time support, package runtime/internal/live. A helper is a function of that package.
//
// Several mutants may wrap the same expression, so each call of wrap names a layer, which says whose text goes outside whose.
// rewriter.go lists the layers. A new form takes the one that describes it best.

// binaryHelper returns the name of the run-time helper for an operator. The helper computes that operator, or the mutant's
// operator if the mutant is active.
func binaryHelper(op token.Token) string {
	return map[token.Token]string{
		token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Quo", token.REM: "Rem",
		token.AND: "And", token.OR: "Or", token.XOR: "Xor", token.AND_NOT: "AndNot", token.SHL: "Shl", token.SHR: "Shr",
		token.LSS: "Lss", token.LEQ: "Leq", token.GTR: "Gtr", token.GEQ: "Geq",
	}[op]
}

// binaryForm turns the node, a binary expression, into a call of its helper:
//
//	a + b  =>  live.Add(&s, a, b)
//
// The helper evaluates each operand once, and in a probe compares a + b with a - b. The call reads its operands
// sooner than the original does, so the form declines where that could be noticed (see effects.go).
func (n node) binaryForm(w schemaWriter) bool {
	e := n.ast().(*ast.BinaryExpr)
	typed := []ast.Expr{e.X, e.Y}
	if isShift(e.Op) {
		if n.isUntyped(e.Y) && !n.isConstant(e.Y) { // As an argument, the count would become an int.
			return false
		}
		typed = typed[:1]
	}
	helper, ok := n.instantiate(binaryHelper(e.Op), typed...)
	// The mutant of a * b is a / b, which panics if b is an integer zero.
	mutantMayPanic := e.Op == token.MUL && !n.isConstant(e.Y) && mayBeBasic(n.typeOf(e), types.IsInteger)
	if !ok || !n.canHoistIf(!mutantMayPanic && n.isInertExcept(e, n.isOrdered)) {
		return false
	}
	w.wrap(e, operatorLayer, w.call(helper), ")")
	w.replace(tokenSpan(e.OpPos, e.Op), ",")
	return true
}

// instantiate adds the operands' type to a generic helper's name, where the compiler cannot infer it from them. In var x
// uint8 = 1<<n + 1 both operands are untyped, so live.Add would compute in int, and live.Add[uint8] is needed. It reports
// false if the type cannot be written there.
func (f *file) instantiate(helper string, operands ...ast.Expr) (string, bool) {
	for _, e := range operands {
		if !f.isUntyped(e) {
			return helper, true
		}
	}
	name, ok := f.typeName(f.typeOf(operands[0]), operands[0].Pos())
	return helper + "[" + name + "]", ok
}

// flipForm negates the node, a condition, for the mutant:
//
//	a == b  =>  s.Flip(a == b)
//
// Flip returns the type bool, so the form declines a condition that is used as a value of a named boolean type.
func (n node) flipForm(w schemaWriter) bool {
	e := n.ast().(ast.Expr)
	if !n.hasTypeBool(e) || !n.canHoist() {
		return false
	}
	w.wrap(e, negationLayer, w.site()+".Flip(", ")")
	return true
}

// force returns the change that gives the node, a condition, a fixed value without evaluating it:
//
//	n > limit  =>  true || (n > limit)                  // the patch
//	n > limit  =>  (s.Try() || s.Saw(n > limit, true))  // the schema
//	next()     =>  (s.On() || (next()))                 // the schema, if the condition has effects
//
// The patch keeps the condition, because a bare "true" could leave a variable or an import unused, which does not compile.
// Both On and Try report whether the mutant is active. On tells a probe that the site is infected whenever it is reached.
// Try leaves that to Saw, which tells the probe so only if the condition has the other value.
func (n node) force(value bool) change {
	e := n.ast().(ast.Expr)
	before, after := n.boolText(value, e.Pos())+" && (", ")"
	if value {
		before = n.boolText(value, e.Pos()) + " || ("
	}
	if _, nested := n.cursor.Parent().Node().(ast.Expr); nested {
		before, after = "("+before, "))"
	}
	if n.followsKeyword(e) {
		before = " " + before
	}
	c := change{
		description: n.brief(e) + " becomes " + strconv.FormatBool(value),
		differsWhen: n.brief(e) + " " + strconv.FormatBool(!value),
		variant:     strconv.FormatBool(value),
		edits:       surround(e, before, after),
		minimal:     new(replace(e, strconv.FormatBool(value))),
	}
	c.form = func(w schemaWriter) bool {
		not, join := "!", " && "
		if value {
			not, join = "", " || "
		}
		switch {
		case !n.hasTypeBool(e):
			return false
		case n.hasEffect(e):
			w.wrap(e, valueLayer, "("+not+w.on()+join+"(", "))")
		default:
			w.wrap(e, valueLayer, "("+not+w.site()+".Try()"+join+w.site()+".Saw(", ", "+n.liveBool(value)+"))")
		}
		return true
	}
	return c
}

// skip returns the change that leaves out n, which is one or more statements:
//
//	flush(w)  =>  if false { flush(w) }    // the patch
//	flush(w)  =>  if !s.On() { flush(w) }  // the schema
//
// The patch keeps the text, because deleting it could leave a variable, an import or a label unused.
func (f *file) skip(n ast.Node, description string) change {
	return change{
		description: description,
		edits:       surround(n, "if "+f.boolText(false, n.Pos())+" { ", " }"),
		minimal:     new(replace(n, "")),
		form:        func(w schemaWriter) bool { return w.skip(n) },
	}
}
