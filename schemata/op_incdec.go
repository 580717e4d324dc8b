package schemata

import (
	"go/ast"
	"go/token"
)

// incdecOperator swaps ++ and --:
//
//	count++  =>  count--                        // the patch
//	count++  =>  count += live.Neg[int](&s, 1)  // the schema
//
// The schema is still a simple statement, so it can stand in the header of a for loop, where an if cannot.
func incdecOperator() operator {
	return operator{
		OperatorInfo{Name: "incdec", Summary: "swap ++ and --", Before: "count++", After: "count--"},
		func(n node) {
			stmt, ok := n.ast().(*ast.IncDecStmt)
			if !ok {
				return
			}
			tok, to, compound := tokenSpan(stmt.TokPos, stmt.Tok), "--", " += "
			if stmt.Tok == token.DEC {
				to, compound = "++", " -= "
			}
			n.add(change{
				description: stmt.Tok.String() + " becomes " + to,
				edits:       []edit{replace(tok, to)},
				form: func(w schemaWriter) bool {
					name, ok := n.typeName(n.typeOf(stmt.X), stmt.Pos())
					if ok {
						w.replace(tok, compound+w.call("Neg["+name+"]")+"1)")
					}
					return ok
				},
			})
		},
	}
}
