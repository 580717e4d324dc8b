package proof

import (
	"fmt"
	"go/ast"
)

// proveDecided proves a mutant of an expression whose value is decided by an earlier condition, a length or a type:
//
//	if n == limit { return }; if n < limit {  =>  if n <= limit {
//	if len(s) < 0 {                           =>  if false {
//	if s != nil && len(s) > 0 {               =>  if len(s) > 0 {
//
// The change may show in the innermost expression and vanish in one around it, so each is tried.
func proveDecided(s *site) string {
	if s.assigned != nil {
		return ""
	}
	for c := s.cursor; is[ast.Expr](c.Node()) && !is[*ast.KeyValueExpr](c.Node()); c = c.Parent() {
		// Of the enclosing expressions, only binary ones are tried. For another, such as a[i], more than the value may matter, as
		// it can be assigned to or have its address taken.
		if (c == s.cursor || is[*ast.BinaryExpr](c.Node())) && s.keepsValue(c) {
			x := c.Node().(ast.Expr)
			e := s.newEvaluation(s.step, s.stateAt(c), nil)
			value := e.value(x)
			for _, outcome := range []bool{true, false} {
				if value.class == boolean && e.known.imply(s.is(value, outcome)) {
					return fmt.Sprintf("%s is always %t here, with or without the change", s.source(x), outcome)
				}
			}
			return fmt.Sprintf("the change never alters %s, given the types and the conditions that hold here", s.source(x))
		}
	}
	return ""
}
