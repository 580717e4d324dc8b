package catalog

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A Forward says that a function hands one of its parameters on to another function of the package, as it is or converted.
// Parameters are numbered as in [Func.Params].
type Forward struct {
	From int
	To   *Declaration
	As   int
}

// findForwards sets the Forwards of all declarations.
func (c *Catalog) findForwards() {
	direct := map[*Declaration][]Forward{}
	for _, d := range c.Declarations {
		direct[d] = c.directForwards(d)
	}
	for _, d := range c.Declarations {
		d.Forwards = slices.Clone(direct[d])
		for i := 0; i < len(d.Forwards); i++ { // The list grows meanwhile.
			first := d.Forwards[i]
			for _, next := range direct[first.To] {
				if onward := (Forward{first.From, next.To, next.As}); next.From == first.As && next.To != d && !slices.Contains(d.Forwards, onward) {
					d.Forwards = append(d.Forwards, onward)
				}
			}
		}
	}
}

// directForwards returns the forwards in a declaration's own body. It goes by names, so that the variable of a type switch stands
// for the parameter that it switches on.
func (c *Catalog) directForwards(d *Declaration) (forwards []Forward) {
	indexOf := map[string]int{}
	for i, name := range d.Names {
		indexOf[name] = i
	}
	delete(indexOf, "")
	for node := range ast.Preorder(d.Syntax.Body) {
		switch node := node.(type) {
		case *ast.TypeSwitchStmt:
			if assignment, ok := node.Assign.(*ast.AssignStmt); ok {
				if from, isParam := indexOf[c.bareName(assignment.Rhs[0])]; isParam {
					indexOf[c.bareName(assignment.Lhs[0])] = from
				}
			}
		case *ast.CallExpr:
			callee, arguments := c.calleeAndArguments(node)
			for as, argument := range arguments {
				if from, isParam := indexOf[c.bareName(argument)]; isParam {
					for _, to := range slices.DeleteFunc(c.implementations(callee), func(to *Declaration) bool { return to == d || as >= len(to.Names) }) {
						forwards = append(forwards, Forward{from, to, as})
					}
				}
			}
		}
	}
	return forwards
}

// calleeAndArguments returns the function that a call names, and its arguments with any receiver first. It returns no arguments
// for a call of anything else.
func (c *Catalog) calleeAndArguments(call *ast.CallExpr) (*types.Func, []ast.Expr) {
	callee, isFunc := typeutil.Callee(c.info, call).(*types.Func)
	if !isFunc {
		return nil, nil
	}
	arguments := call.Args
	if signature := callee.Signature(); signature.Variadic() && !call.Ellipsis.IsValid() {
		arguments = arguments[:min(len(arguments), signature.Params().Len()-1)] // The others are only elements of a parameter.
	}
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && callee.Signature().Recv() != nil && !c.info.Types[selector.X].IsType() {
		return callee, append([]ast.Expr{selector.X}, arguments...)
	}
	return callee, arguments
}

// bareName returns the identifier that is left of an expression without its conversions, assertions and pointers, or "".
func (c *Catalog) bareName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.StarExpr:
		return c.bareName(e.X)
	case *ast.TypeAssertExpr:
		return c.bareName(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return c.bareName(e.X)
		}
	case *ast.CallExpr:
		if c.info.Types[e.Fun].IsType() {
			return c.bareName(e.Args[0])
		}
	}
	return ""
}
