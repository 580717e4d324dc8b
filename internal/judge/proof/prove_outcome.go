package proof

import "fmt"

// proveSameOutcome proves a mutant that takes the other branch only where both branches do the same:
//
//	if err != nil { return err }; return nil  =>  if true { return err }; return nil
//	if n != 0 { total += n }                  =>  if true { total += n }
func proveSameOutcome(s *site) string {
	if s.mutant.Operator == "boundary" || !s.step.isCondition || !s.rejoins() {
		return ""
	}
	return fmt.Sprintf("whenever the change alters %s, both branches give the same result", s.source(s.step.node))
}
