package schemata

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
)

// fieldOperator leaves a field out of a keyed struct literal:
//
//	Server{Addr: addr, TLS: config}  =>  Server{Addr: addr}                              // the patch
//	Server{Addr: addr, TLS: config}  =>  Server{Addr: addr, TLS: live.Zero(&s, config)}  // the schema
func fieldOperator() operator {
	return operator{
		OperatorInfo{Name: "field", Summary: "leave a field out of a keyed struct literal", Before: "Server{Addr: addr, TLS: config}", After: "Server{Addr: addr}"},
		func(n node) {
			pair, ok := n.ast().(*ast.KeyValueExpr)
			if !ok {
				return
			}
			key, _ := pair.Key.(*ast.Ident)
			field, ok := n.info.Uses[key].(*types.Var)
			if !ok || !field.IsField() || n.isZero(pair.Value, field.Type()) {
				return
			}
			if n.isLiteral(pair.Value) && isBasic(field.Type(), types.IsBoolean|types.IsString) {
				return // The literal operator already makes it zero.
			}
			c, ok := n.removeField(pair, field.Type())
			if ok {
				c.description = "field " + key.Name + " is left out"
				c.form = func(w schemaWriter) bool { return n.at(pair.Value).zeroForm(w, field.Type()) }
				n.add(c)
			}
		},
	}
}

// removeField deletes a key with its value. If the value must stay in the text, the field is set to zero instead.
func (n node) removeField(pair *ast.KeyValueExpr, t types.Type) (change, bool) {
	// A comma after the value is removed with it, and so are the spaces after that comma.
	rest := n.text[n.offset(pair.End()):]
	removal := replace(pair, "")
	if after, ok := bytes.CutPrefix(rest, []byte(",")); ok {
		removal.end += token.Pos(len(rest) - len(bytes.TrimLeft(after, " ")))
	}
	if n.canRemove(pair) && (rest[0] == ',' || rest[0] == '}') {
		return change{edits: []edit{removal}}, true
	}
	zero, hasZero := n.zeroText(t, pair.Pos())
	c, ok := n.substitute(pair.Value, t, zero)
	c.minimal, c.minimalCompiles = &removal, rest[0] == ',' || rest[0] == '}'
	return c, ok && hasZero
}

// zeroForm makes the node, which is assigned to type t, zero for the mutant.
//
// live.Zero evaluates its argument, which the patch does not. So a value that has effects or may panic runs
// a patched copy, or is evaluated in a closure that the mutant skips:
//
//	load()  =>  func() (t T) { if !s.On() { t = load() }; return }()
//	p.size  =>  func() (t T) { if !s.Try() { t = live.Differs[T](&s, p.size, t) }; return }()
func (n node) zeroForm(w schemaWriter, t types.Type) bool {
	e := n.ast().(ast.Expr)
	name, hasName := n.typeName(t, e.Pos())
	inferred := types.Identical(n.typeOf(e), t) && !n.isUntyped(e)
	result := n.added.prefix + "0"
	closure := "func() (" + result + " " + name + ") { if !"
	switch {
	case n.isInert(e) && hasName:
		w.wrap(e, operandLayer, w.call("Zero["+name+"]"), ")")
	case n.isInert(e) && inferred:
		w.wrap(e, operandLayer, w.call("Zero"), ")")
	case n.hasEffect(e) && isInStatementList(n.evaluationRoot()) && w.copies.add(w.mutant, w.on()):
		// A copy is preferred to a closure, whose frame a call that records the stack would see.
	case !hasName || !n.canHoist() || n.callsRecover(e):
		return false
	case n.hasEffect(e):
		w.wrap(e, operandLayer, closure+w.on()+" { "+result+" = ", " }; return }()")
	default:
		w.wrap(e, operandLayer, closure+w.site()+".Try() { "+result+" = "+w.call("Differs["+name+"]"), ", "+result+") }; return }()")
	}
	return true
}
