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

// addToExpr adds a change to the node, which is an expression.
//
// Inside a constant expression, the usual schema is wrong. The compiler computes 1<<40 / 1024 exactly, and only the result
// must fit its type, whereas a helper would compute in that type and overflow. So the mutated expression is evaluated here,
// as the compiler would evaluate it, and the schema chooses between two values of the whole constant expression. A change is
// dropped if the compiler would refuse the result, or if the original or an earlier mutant has the same value.
func (n node) addToExpr(c change) {
	if !n.isConstant(n.ast().(ast.Expr)) {
		n.add(c)
		return
	}
	// whole is the largest constant expression that holds the node.
	whole := n
	for parent := n.cursor.Parent(); isExpr(parent) && n.isConstant(parent.Node().(ast.Expr)); parent = parent.Parent() {
		whole.cursor = parent
	}
	e := whole.ast().(ast.Expr)
	tv, err := types.Eval(n.fset, n.types, e.Pos(), n.edited(e, c.edits))
	if err != nil || tv.Value == nil {
		return
	}
	value, ok := n.represent(tv.Value, whole.constantType())
	if !ok || !whole.accepts(value, c.edits) || n.isDuplicate(e, value, []ast.Expr{e}) {
		return
	}
	n.constants[e][constantKey(value)] = true
	c.form = func(w schemaWriter) bool { return whole.constantForm(w, value, c.edits) }
	n.add(c)
}

// constantType is the type that the node, a constant, must fit.
func (n node) constantType() types.Type {
	if call, ok := n.cursor.Parent().Node().(*ast.CallExpr); ok && n.isConversion(call) && isBasic(n.typeOf(call), types.IsNumeric) {
		return n.typeOf(call) // This is a type parameter, since otherwise the conversion itself would be constant.
	}
	return n.typeOf(n.ast().(ast.Expr))
}

// represent rounds v to type t, and reports whether it fits. For a type parameter, v must fit every type that the constraint
// allows. If there are several, a fraction is left unrounded, since each instantiation rounds it in its own way.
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
				magnitude = constant.UnaryOp(token.XOR, v, 0) // This is -v-1, so that -128 needs 7 bits, as 127 does.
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

// accepts reports whether the code around the node, a constant, still compiles when edits give it that value.
func (n node) accepts(value constant.Value, edits []edit) bool {
	switch op := n.rightOperandOf(); {
	case op == token.QUO || op == token.REM:
		return constant.Sign(value) != 0
	case n.isShiftCount():
		return constant.Sign(value) >= 0 && constant.ToInt(value).Kind() == constant.Int
	}
	switch parent := n.cursor.Parent().Node().(type) {
	case *ast.CallExpr:
		if _, isMap := coreType(n.typeOf(parent)).(*types.Map); isMap && n.builtinName(parent) == "make" {
			return false // A map's size is only a hint, so no test could tell.
		}
		return n.builtinName(parent) == "" || n.compiles(parent, edits)
	case *ast.IndexExpr, *ast.SliceExpr:
		return n.compiles(parent, edits)
	case *ast.CaseClause:
		return !n.isDuplicate(n.cursor.Parent().Parent().Node(), value, n.caseValues(n.cursor.Parent().Parent()))
	case *ast.KeyValueExpr:
		lit := n.cursor.Parent().Parent().Node().(*ast.CompositeLit)
		return n.cursor.ParentEdgeKind() == edge.KeyValueExpr_Value || !n.isDuplicate(lit, value, lit.Elts)
	}
	return true
}

// rightOperandOf returns the binary operator whose right operand the node is, or ILLEGAL if there is none. It is QUO for y
// both in x / y and in x /= y.
func (n node) rightOperandOf() token.Token {
	switch parent := n.cursor.Parent().Node().(type) {
	case *ast.AssignStmt:
		if parent.Tok != token.ASSIGN && parent.Tok != token.DEFINE {
			return parent.Tok - assignOffset
		}
	case *ast.BinaryExpr:
		if n.ast() == parent.Y {
			return parent.Op
		}
	}
	return token.ILLEGAL
}

func (n node) isShiftCount() bool { return isShift(n.rightOperandOf()) }

// compiles reports whether the expression e type-checks with the edits applied.
func (f *file) compiles(e ast.Node, edits []edit) bool {
	_, err := types.Eval(f.fset, f.types, e.Pos(), f.edited(e, edits))
	return err == nil
}

// caseValues returns the case values of the switch with this body, if it has a tag and so forbids duplicate constants. Once
// isDuplicate has cached the values, it returns nil, so that a large switch is not listed again for each of its mutants.
func (f *file) caseValues(body inspector.Cursor) (values []ast.Expr) {
	if stmt, ok := body.Parent().Node().(*ast.SwitchStmt); ok && stmt.Tag != nil && f.constants[stmt.Body] == nil {
		for _, clause := range stmt.Body.List {
			values = append(values, clause.(*ast.CaseClause).List...)
		}
	}
	return values
}

// isDuplicate reports whether value is already taken within owner, which is the body of a switch, a composite literal, or a
// constant expression. The first call for an owner caches the constants among members, in f.constants. For a constant
// expression, addToExpr then adds the value of each mutant.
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

// constantKey returns a text that is the same for equal constants, such as 2 and 2.0.
func constantKey(v constant.Value) string {
	if n := constant.ToInt(v); n.Kind() == constant.Int {
		return n.ExactString()
	}
	return v.ExactString()
}

// constantForm makes the node, a constant expression, choose between its value and the mutant's:
//
//	60 * 60  =>  live.Pick[int](&s, 60 * 60, 3660)
//
// The linker's -X flag sets a string variable only if its initialiser is constant. So var version = "dev" stays
// as it is, and the mutant changes the variable in a declaration that runs before the user's:
//
//	var _ = live.Restate(&s, &version, "dev", "")
func (n node) constantForm(w schemaWriter, value constant.Value, edits []edit) bool {
	e := n.ast().(ast.Expr)
	if spec, ok := n.cursor.Parent().Node().(*ast.ValueSpec); ok {
		v := n.info.Defs[spec.Names[n.cursor.ParentEdgeIndex()]].(*types.Var)
		if v.Kind() == types.PackageVar && v.Name() != "_" && types.Identical(v.Type(), types.Typ[types.String]) {
			original := constant.StringVal(n.info.Types[e].Value)
			w.declare("var _ = " + w.call("Restate") + "&" + v.Name() + ", " + strconv.Quote(original) + ", " + strconv.Quote(constant.StringVal(value)) + ")")
			return true
		}
	}
	t := n.typeOf(e)
	if n.isShiftCount() && !isBasic(t, types.IsInteger) { // As in x << 2.0.
		t = types.Typ[types.Int]
	}
	name, ok := n.typeName(t, e.Pos())
	if !ok {
		return false
	}
	text := value.ExactString()
	switch value.Kind() {
	case constant.Bool:
		text = n.liveBool(constant.BoolVal(value))
	case constant.Float:
		f, _ := constant.Float64Val(value)
		text = strconv.FormatFloat(f, 'g', -1, 64)
	case constant.Complex:
		text = n.edited(e, edits)
	}
	w.wrap(e, operatorLayer, w.call("Pick["+name+"]"), ", "+text+")")
	return true
}
