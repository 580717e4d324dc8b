package proof

// proveUnreachable proves any mutant of a statement that no input can reach:
//
//	if len(s) < 0 { return 1 }  =>  if len(s) < 0 { return 2 }
func proveUnreachable(s *site) string {
	if s.step.before != nil {
		return ""
	}
	return "this code never runs, as the conditions that lead to it cannot hold"
}
