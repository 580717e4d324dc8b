package proof

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// proveStore proves a mutant of an assignment whose value is never read, or is there already:
//
//	n := 0; if ok { n = 1 } else { n = 2 }  =>  n := 1; …
//	v := &Version{}; v.minor = 0            =>  v := &Version{}
func proveStore(s *site) string {
	assigned := targets(s.step.node)
	if len(assigned) == 0 || !s.rejoins() {
		return ""
	}
	var names []string
	for _, target := range assigned {
		names = append(names, s.source(target))
	}
	list := strings.Join(names, " and ")
	isRead := func(target ast.Expr) bool {
		v := s.privateRoot(target)
		return v != nil && s.isLive(v, s.step.next[0], s.step)
	}
	switch {
	case !slices.ContainsFunc(assigned, isRead):
		return fmt.Sprintf("nothing reads the value that %s gets here", list)
	case s.deletes:
		return fmt.Sprintf("wherever %s is read later, it has the same value without this assignment", list)
	}
	return fmt.Sprintf("the change to %s is overwritten or makes no difference wherever it is read", list)
}
