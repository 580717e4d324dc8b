package proof

import (
	"fmt"
	"go/ast"
)

// proveBoundary proves a boundary mutant, such as >= for >, where both branches do the same when the operands are equal. That is
// so in a minimum, a maximum, a clamp or an absolute value:
//
//	if n > most { most = n }  =>  if n >= most { most = n }
//	if n < 0 { return -n }    =>  if n <= 0 { return -n }
//
// It does not hold for floats, where 0 and -0 are equal but differ, nor for a variable that other goroutines can see, where the
// added store may be a data race.
func proveBoundary(s *site) string {
	if s.mutant.Operator != "boundary" || !s.step.isCondition || !s.rejoins() {
		return ""
	}
	comparison := s.node.(*ast.BinaryExpr)
	return fmt.Sprintf("when %s equals %s, both branches give the same result", s.source(comparison.X), s.source(comparison.Y))
}
