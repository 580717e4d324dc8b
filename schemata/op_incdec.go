package schemata

import (
	"go/ast"
	"go/token"
)

func incdecOperator() operator {
	return operator{
		OperatorInfo{Name: "incdec", Summary: "swap ++ and --", Before: "count++", After: "count--"},
		func(s site) {
			stmt, ok := s.node().(*ast.IncDecStmt)
			if !ok {
				return
			}
			tok, to, compound := tokenSpan(stmt.TokPos, stmt.Tok), "--", " += "
			if stmt.Tok == token.DEC {
				to, compound = "++", " -= "
			}
			s.add(change{
				description: stmt.Tok.String() + " becomes " + to,
				edits:       []edit{replace(tok, to)},
				form: func(w weaver) bool {
					name, ok := s.typeName(s.typeOf(stmt.X), stmt.Pos())
					if ok {
						w.replace(tok, compound+w.call("Neg["+name+"]")+"1)")
					}
					return ok
				},
			})
		},
	}
}
