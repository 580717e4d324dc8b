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
		func(s site) {
			pair, ok := s.node().(*ast.KeyValueExpr)
			if !ok {
				return
			}
			key, _ := pair.Key.(*ast.Ident)
			field, ok := s.info.Uses[key].(*types.Var)
			if !ok || !field.IsField() || s.isZero(pair.Value, field.Type()) {
				return
			}
			if s.isLiteral(pair.Value) && isBasic(field.Type(), types.IsBoolean|types.IsString) {
				return // The literal operator already makes it zero.
			}
			c, ok := s.removeField(pair, field.Type())
			if ok {
				c.description = "field " + key.Name + " is left out"
				c.form = func(w schemaWriter) bool { return s.at(pair.Value).zeroForm(w, field.Type()) }
				s.add(c)
			}
		},
	}
}

// removeField deletes a key with its value. If the value must stay in the text, the field is set to zero instead.
func (s site) removeField(pair *ast.KeyValueExpr, t types.Type) (change, bool) {
	rest := s.text[s.offset(pair.End()):]
	removal := replace(pair, "")
	if after, ok := bytes.CutPrefix(rest, []byte(",")); ok {
		removal.end += token.Pos(len(rest) - len(bytes.TrimLeft(after, " ")))
	}
	if s.canRemove(pair) && (rest[0] == ',' || rest[0] == '}') {
		return change{edits: []edit{removal}}, true
	}
	zero, hasZero := s.zeroText(t, pair.Pos())
	c, ok := s.substitute(pair.Value, t, zero)
	c.plain, c.plainCompiles = &removal, rest[0] == ',' || rest[0] == '}'
	return c, ok && hasZero
}

// zeroForm makes the site, which is assigned to type t, zero for the mutant.
//
// live.Zero evaluates its argument, which the patch does not. So a value that has effects or may panic runs
// a patched copy, or is evaluated in a closure that the mutant skips:
//
//	load()  =>  func() (t T) { if !s.On() { t = load() }; return }()
//	p.size  =>  func() (t T) { if !s.Try() { t = live.Differs[T](&s, p.size, t) }; return }()
func (s site) zeroForm(w schemaWriter, t types.Type) bool {
	e := s.node().(ast.Expr)
	name, hasName := s.typeName(t, e.Pos())
	inferred := types.Identical(s.typeOf(e), t) && !s.isUntyped(e)
	result := s.added.prefix + "0"
	closure := "func() (" + result + " " + name + ") { if !"
	switch {
	case s.isInert(e) && hasName:
		w.wrap(e, operandLayer, w.call("Zero["+name+"]"), ")")
	case s.isInert(e) && inferred:
		w.wrap(e, operandLayer, w.call("Zero"), ")")
	case s.hasEffect(e) && isInList(s.evaluationRoot()) && w.copies.add(w.mutant, w.on()):
		// A copy is preferred to a closure, whose frame a call that records the stack would see.
	case !hasName || !s.canHoist() || s.callsRecover(e):
		return false
	case s.hasEffect(e):
		w.wrap(e, operandLayer, closure+w.on()+" { "+result+" = ", " }; return }()")
	default:
		w.wrap(e, operandLayer, closure+w.site()+".Try() { "+result+" = "+w.call("Differs["+name+"]"), ", "+result+") }; return }()")
	}
	return true
}
