package proof

import (
	"fmt"
	"go/ast"
	"strings"
)

// proveKnownValue proves a mutant that replaces a result or a field by the value that it has anyway. That covers an error
// that has been checked, a named result that nothing assigns, and a field that is set to its zero:
//
//	if err != nil { … }; return n, err   =>  return n, nil
//	func f() (n int) { return n }        =>  return 0
//	if n == 0 { return Page{Size: n} }   =>  return Page{}
func proveKnownValue(s *site) string {
	if s.assigned == nil || !s.keepsValue(s.cursor) {
		return ""
	}
	if pair, ok := s.cursor.Parent().Node().(*ast.KeyValueExpr); ok {
		return fmt.Sprintf("%s is always zero here, and so is the field %s when it is left out", s.source(s.node), s.source(pair.Key))
	}
	return fmt.Sprintf("%s is always %s here", s.source(s.node), strings.TrimSpace(s.mutant.Plain.Text))
}
