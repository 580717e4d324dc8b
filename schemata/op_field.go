package schemata

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
)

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
				return // the literal operator makes it zero
			}
			c, ok := s.removeField(pair, field.Type())
			if ok {
				c.description = "field " + key.Name + " is left out"
				c.form = func(w weaver) bool { return s.at(pair.Value).weaveZero(w, field.Type()) }
				s.add(c)
			}
		},
	}
}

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

// weaveZero makes the site, which is assigned to type t, zero for the mutant.
func (s site) weaveZero(w weaver, t types.Type) bool {
	e := s.node().(ast.Expr)
	name, hasName := s.typeName(t, e.Pos())
	switch inferred := types.Identical(s.typeOf(e), t) && !s.isUntyped(e); {
	case s.isInert(e) && hasName:
		w.wrap(e, operandLayer, w.call("Zero["+name+"]"), ")")
	case s.isInert(e) && inferred:
		w.wrap(e, operandLayer, w.call("Zero"), ")")
	case s.hasEffect(e) && isInList(s.evaluationRoot()) && w.copies.add(w.mutant, w.on()):
		// A call keeps its caller, which matters to one that records the stack.
	case !hasName || !s.canHoist() || s.callsRecover(e):
		return false
	case s.hasEffect(e):
		w.wrap(e, operandLayer, "func() (_gomut_0 "+name+") { if !"+w.on()+" { _gomut_0 = ", " }; return }()")
	default:
		w.wrap(e, operandLayer, "func() (_gomut_0 "+name+") { if !"+w.site()+".Try() { _gomut_0 = "+w.call("Differs["+name+"]"), ", _gomut_0) }; return }()")
	}
	return true
}
