package schemata

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// typeOf returns the type that e has in its context.
func (p *Package) typeOf(e ast.Expr) types.Type {
	if t := p.info.TypeOf(e); t != nil {
		return types.Default(t)
	}
	return types.Typ[types.Invalid]
}

// literalType returns the type of a composite literal. Inside another literal, as in []*T{{…}}, the & may be left out; the
// result is then T, and not *T.
func (p *Package) literalType(lit *ast.CompositeLit) types.Type { return deref(p.typeOf(lit)) }

func deref(t types.Type) types.Type {
	if ptr, ok := t.Underlying().(*types.Pointer); ok {
		return ptr.Elem()
	}
	return t
}

func (p *Package) isConstant(e ast.Expr) bool { return p.info.Types[e].Value != nil }
func (p *Package) isNil(e ast.Expr) bool      { return p.info.Types[e].IsNil() }

// equals reports whether e is a constant with one of the values.
func (p *Package) equals(e ast.Expr, values ...int64) bool {
	v := p.info.Types[e].Value
	return v != nil && v.Kind() != constant.String && v.Kind() != constant.Bool &&
		slices.ContainsFunc(values, func(n int64) bool { return constant.Compare(v, token.EQL, constant.MakeInt64(n)) })
}

// isUntyped reports whether e takes its type from its context, as 1, 1<<n and a < b do.
func (p *Package) isUntyped(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		obj := p.info.Uses[e]
		return obj != nil && isBasic(obj.Type(), types.IsUntyped)
	case *ast.SelectorExpr:
		return p.isUntyped(e.Sel)
	case *ast.UnaryExpr:
		return p.isUntyped(e.X)
	case *ast.BinaryExpr:
		isComparison := e.Op.Precedence() == token.EQL.Precedence()
		return isComparison || p.isUntyped(e.X) && (isShift(e.Op) || p.isUntyped(e.Y))
	case *ast.CallExpr: // min, max, real, imag and complex
		return p.isConstant(e) && p.builtinName(e) != "len" && p.builtinName(e) != "" &&
			!slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !p.isUntyped(arg) })
	}
	return false
}

// terms returns the underlying types that a value of type t may have. For a type parameter, these are all the types that its
// constraint mentions, which may be more than it allows. If the constraint mentions none, the result is the constraint's
// interface itself.
func terms(t types.Type) []types.Type {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		if all := constraintTerms(param.Constraint()); all != nil {
			return all
		}
	}
	return []types.Type{t.Underlying()}
}

func constraintTerms(t types.Type) (all []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			all = append(all, constraintTerms(embedded)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			all = append(all, constraintTerms(term.Type())...)
		}
	default:
		all = append(all, t)
	}
	return all
}

// coreType returns the underlying type of t. For a type parameter it returns the first of its terms, which is enough where
// the language requires all of them to be of one kind.
func coreType(t types.Type) types.Type { return terms(t)[0] }

// isBasic reports whether every value of type t is of a basic type with one of the properties.
func isBasic(t types.Type, properties types.BasicInfo) bool {
	return !slices.ContainsFunc(terms(t), func(term types.Type) bool { return !hasProperty(term, properties) })
}

// mayBeBasic reports whether some value of type t is of a basic type with one of the properties.
func mayBeBasic(t types.Type, properties types.BasicInfo) bool {
	return slices.ContainsFunc(terms(t), func(term types.Type) bool { return hasProperty(term, properties) })
}

func hasProperty(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.(*types.Basic)
	return ok && basic.Info()&properties != 0
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func isInterface(t types.Type) bool { return types.IsInterface(t) && !isTypeParam(t) }
func isError(t types.Type) bool     { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// hasTypeBool reports whether e has the type bool in its context, and not a named boolean type. Only then can the bool that
// a run-time helper returns take its place.
func (p *Package) hasTypeBool(e ast.Expr) bool {
	return types.Identical(p.typeOf(e), types.Typ[types.Bool])
}

// isZero reports whether e, assigned to a variable of type t, is certain to give it its zero value.
func (p *Package) isZero(e ast.Expr, t types.Type) bool {
	if p.isNil(e) || isInterface(t) {
		return p.isNil(e)
	}
	switch v := p.info.Types[e].Value; {
	case v == nil:
	case v.Kind() == constant.Bool:
		return !constant.BoolVal(v)
	case v.Kind() == constant.String:
		return constant.StringVal(v) == ""
	default:
		return constant.Sign(v) == 0
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		switch coreType(t).(type) {
		case *types.Struct, *types.Array:
			return len(e.Elts) == 0
		}
	case *ast.StarExpr:
		call, ok := e.X.(*ast.CallExpr)
		return ok && p.builtinName(call) == "new" && p.info.Types[call.Args[0]].IsType()
	}
	return false
}

// builtinName returns the name of the built-in function that call calls, or "" if it calls something else.
func (p *Package) builtinName(call *ast.CallExpr) string {
	fun := ast.Unparen(call.Fun)
	if sel, ok := fun.(*ast.SelectorExpr); ok { // package unsafe
		fun = sel.Sel
	}
	if id, ok := fun.(*ast.Ident); ok {
		if builtin, ok := p.info.Uses[id].(*types.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

func (p *Package) isConversion(call *ast.CallExpr) bool { return p.info.Types[call.Fun].IsType() }
