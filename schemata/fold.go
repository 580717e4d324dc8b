package schemata

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strconv"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// addToExpr adds a change to the site, which is an expression.
//
// Inside a constant expression, the plain schema fails: in 1<<40 / 1024 the compiler computes exactly and only the
// result must fit its type, whereas a helper would compute in that type and overflow. So the change is folded
// here, as the compiler would fold it, and the schema chooses between two values of the whole constant.
// A change is dropped if the compiler would refuse the result, or if its value is not new.
func (s site) addToExpr(c change) {
	if !s.isConstant(s.node().(ast.Expr)) {
		s.add(c)
		return
	}
	whole := s
	for parent := s.cursor.Parent(); isExpr(parent) && s.isConstant(parent.Node().(ast.Expr)); parent = parent.Parent() {
		whole.cursor = parent
	}
	e := whole.node().(ast.Expr)
	tv, err := types.Eval(s.fset, s.types, e.Pos(), s.edited(e, c.edits))
	if err != nil || tv.Value == nil {
		return
	}
	value, ok := s.represent(tv.Value, whole.constantType())
	if !ok || !whole.accepts(value, c.edits) || s.isDuplicate(e, value, []ast.Expr{e}) {
		return
	}
	s.constants[e][constantKey(value)] = true
	c.form = func(w schemaWriter) bool { return whole.constantForm(w, value, c.edits) }
	s.add(c)
}

// constantType is the type that the site, a constant, must fit.
func (s site) constantType() types.Type {
	if call, ok := s.cursor.Parent().Node().(*ast.CallExpr); ok && s.isConversion(call) && isBasic(s.typeOf(call), types.IsNumeric) {
		return s.typeOf(call) // This is a type parameter, since otherwise the conversion itself would be constant.
	}
	return s.typeOf(s.node().(ast.Expr))
}

// represent rounds v to type t, and reports whether it fits. A type parameter's instances each round for themselves.
func (p *Package) represent(v constant.Value, t types.Type) (constant.Value, bool) {
	all := terms(t)
	for _, term := range all {
		basic, ok := term.(*types.Basic)
		if !ok {
			continue
		}
		rounded, fits := p.round(v, basic)
		if !fits {
			return v, false
		}
		if len(all) == 1 || rounded.Kind() == constant.Int {
			v = rounded
		}
	}
	return v, true
}

// round converts v as the compiler does when it gives a constant the type t.
func (p *Package) round(v constant.Value, t *types.Basic) (_ constant.Value, fits bool) {
	switch {
	case t.Info()&types.IsInteger != 0:
		v = constant.ToInt(v)
		if v.Kind() != constant.Int {
			return v, false
		}
		bits, magnitude := int(8*p.sizes.Sizeof(t)), v
		if t.Info()&types.IsUnsigned == 0 {
			bits--
			if constant.Sign(v) < 0 {
				magnitude = constant.UnaryOp(token.XOR, v, 0)
			}
		}
		return v, constant.Sign(magnitude) >= 0 && constant.BitLen(magnitude) <= bits
	case t.Info()&types.IsFloat != 0:
		f, _ := constant.Float64Val(v)
		if t.Kind() == types.Float32 {
			f32, _ := constant.Float32Val(v)
			f = float64(f32)
		}
		return constant.MakeFloat64(f), !math.IsInf(f, 0)
	}
	return v, true
}

// accepts reports whether the code around the site, a constant, still compiles when edits give it that value.
func (s site) accepts(value constant.Value, edits []edit) bool {
	switch op := s.rightOperandOf(); {
	case op == token.QUO || op == token.REM:
		return constant.Sign(value) != 0
	case s.isShiftCount():
		return constant.Sign(value) >= 0 && constant.ToInt(value).Kind() == constant.Int
	}
	switch parent := s.cursor.Parent().Node().(type) {
	case *ast.CallExpr:
		if _, isMap := coreType(s.typeOf(parent)).(*types.Map); isMap && s.builtinName(parent) == "make" {
			return false // A map's size is only a hint, so no test could tell.
		}
		return s.builtinName(parent) == "" || s.compiles(parent, edits)
	case *ast.IndexExpr, *ast.SliceExpr:
		return s.compiles(parent, edits)
	case *ast.CaseClause:
		return !s.isDuplicate(s.cursor.Parent().Parent().Node(), value, s.caseValues(s.cursor.Parent().Parent()))
	case *ast.KeyValueExpr:
		lit := s.cursor.Parent().Parent().Node().(*ast.CompositeLit)
		return s.cursor.ParentEdgeKind() == edge.KeyValueExpr_Value || !s.isDuplicate(lit, value, lit.Elts)
	}
	return true
}

// rightOperandOf returns the binary operator, alone or in an assignment, to the right of which the site stands.
func (s site) rightOperandOf() token.Token {
	switch parent := s.cursor.Parent().Node().(type) {
	case *ast.AssignStmt:
		if parent.Tok != token.ASSIGN && parent.Tok != token.DEFINE {
			return parent.Tok - assignOffset
		}
	case *ast.BinaryExpr:
		if s.node() == parent.Y {
			return parent.Op
		}
	}
	return token.ILLEGAL
}

func (s site) isShiftCount() bool { return isShift(s.rightOperandOf()) }

// compiles reports whether the expression e type-checks with the edits applied.
func (f *file) compiles(e ast.Node, edits []edit) bool {
	_, err := types.Eval(f.fset, f.types, e.Pos(), f.edited(e, edits))
	return err == nil
}

// caseValues returns the values in a switch that must differ, the first time that it is asked.
func (f *file) caseValues(body inspector.Cursor) (values []ast.Expr) {
	if stmt, ok := body.Parent().Node().(*ast.SwitchStmt); ok && stmt.Tag != nil && f.constants[stmt.Body] == nil {
		for _, clause := range stmt.Body.List {
			values = append(values, clause.(*ast.CaseClause).List...)
		}
	}
	return values
}

// isDuplicate reports whether value is among the constants of owner, which start as those in members.
func (f *file) isDuplicate(owner ast.Node, value constant.Value, members []ast.Expr) bool {
	if f.constants[owner] == nil {
		f.constants[owner] = map[string]bool{}
		for _, e := range members {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				e = pair.Key
			}
			if f.isConstant(e) {
				v, _ := f.represent(f.info.Types[e].Value, f.typeOf(e))
				f.constants[owner][constantKey(v)] = true
			}
		}
	}
	return f.constants[owner][constantKey(value)]
}

func constantKey(v constant.Value) string {
	if n := constant.ToInt(v); n.Kind() == constant.Int {
		return n.ExactString()
	}
	return v.ExactString()
}

// constantForm makes the site, a constant expression, choose between its value and the mutant's:
//
//	60 * 60  =>  live.Pick[int](&s, 60 * 60, 3660)
//
// The linker's -X flag sets a string variable only if its initialiser is constant. So var version = "dev" stays
// as it is, and the mutant changes the variable in a declaration that runs before the user's:
//
//	var _ = live.Restate(&s, &version, "dev", "")
func (s site) constantForm(w schemaWriter, value constant.Value, edits []edit) bool {
	e := s.node().(ast.Expr)
	if spec, ok := s.cursor.Parent().Node().(*ast.ValueSpec); ok {
		v := s.info.Defs[spec.Names[s.cursor.ParentEdgeIndex()]].(*types.Var)
		if v.Kind() == types.PackageVar && v.Name() != "_" && types.Identical(v.Type(), types.Typ[types.String]) {
			original := constant.StringVal(s.info.Types[e].Value)
			w.declare("var _ = " + w.call("Restate") + "&" + v.Name() + ", " + strconv.Quote(original) + ", " + strconv.Quote(constant.StringVal(value)) + ")")
			return true
		}
	}
	t := s.typeOf(e)
	if s.isShiftCount() && !isBasic(t, types.IsInteger) { // As in x << 2.0.
		t = types.Typ[types.Int]
	}
	name, ok := s.typeName(t, e.Pos())
	if !ok {
		return false
	}
	text := value.ExactString()
	switch value.Kind() {
	case constant.Bool:
		text = s.liveBool(constant.BoolVal(value))
	case constant.Float:
		f, _ := constant.Float64Val(value)
		text = strconv.FormatFloat(f, 'g', -1, 64)
	case constant.Complex:
		text = s.edited(e, edits)
	}
	w.wrap(e, operatorLayer, w.call("Pick["+name+"]"), ", "+text+")")
	return true
}
