package schemata

// constantName names the only operator that runs where the language requires a constant.
const constantName Operator = "constant"

// constantOperator changes a literal in a constant declaration, an array's length or an index of an array literal:
//
//	const limit = 10  =>  const limit = 11  // the patch
//
// There is no schema, since a value that is chosen at run time is not a constant. The patch may not compile,
// because any package may use the constant.
func constantOperator() operator {
	return operator{
		OperatorInfo{
			Name: constantName, Optional: true,
			Summary: "change a literal that must be constant; each mutant is a rebuild",
			Before:  "const limit = 10", After: "const limit = 11",
		},
		func(n node) {
			if c, ok := n.otherLiteral(); ok {
				n.add(c)
			}
		},
	}
}
