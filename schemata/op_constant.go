package schemata

// constantName is the only operator that runs where the language requires a constant.
// Its mutants have no schema, and may not compile.
const constantName Operator = "constant"

func constantOperator() operator {
	return operator{
		OperatorInfo{
			Name: constantName, Optional: true,
			Summary: "change a literal that must be constant; each mutant is a rebuild",
			Before:  "const limit = 10", After: "const limit = 11",
		},
		func(s site) {
			if c, ok := s.otherLiteral(); ok {
				s.add(c)
			}
		},
	}
}
