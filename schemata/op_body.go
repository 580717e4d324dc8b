package schemata

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/edge"
)

// bodyOperator makes a declared function return zero values at once:
//
//	func Total() int { … }  =>  func Total() int { return 0; … }                // the patch
//	func Total() int { … }  =>  func Total() int { if s.On() { return 0 }; … }  // the schema
//
// The patch keeps the old body as dead code, because it may hold the file's only use of an import.
func bodyOperator() operator {
	return operator{
		OperatorInfo{Name: "body", Summary: "replace a function's body by a return of zero values", Before: "func Total() int { … }", After: "func Total() int { return 0 }"},
		func(s site) {
			if s.cursor.ParentEdgeKind() != edge.FuncDecl_Body || s.isBodyCoveredOtherwise() {
				return
			}
			body, results := s.node().(*ast.BlockStmt), s.signature(s.cursor).Results()
			leave, ok := s.returnZeros(results, body.Lbrace+1)
			if !ok {
				if results.At(0).Name() == "" {
					return
				}
				leave = "return"
			}
			plain := "{ " + leave + " }"
			if results.Len() == 0 {
				plain = "{}"
			}
			s.add(change{
				description: "the body becomes " + plain,
				edits:       []edit{replace(span{body.Lbrace, body.Lbrace + 1}, "{ "+leave+";")},
				plain:       new(replace(body, plain)),
				form: func(w schemaWriter) bool {
					w.enter(body, prefixLayer, "if "+w.on()+" { "+leave+" }")
					return true
				},
			})
		},
	}
}

// isBodyCoveredOtherwise reports whether replacing the site, a function's body, changes nothing or is another operator's mutant.
func (s site) isBodyCoveredOtherwise() bool {
	list := s.node().(*ast.BlockStmt).List
	if len(list) != 1 {
		return len(list) == 0
	}
	stmt, ok := list[0].(*ast.ReturnStmt)
	if !ok {
		_, isDefer := list[0].(*ast.DeferStmt)
		return isDefer || s.isDeletable(list[0]) || s.isPanic(list[0])
	}
	results := s.signature(s.cursor).Results()
	if len(stmt.Results) != results.Len() {
		return len(stmt.Results) == 0
	}
	nonZero := slices.DeleteFunc(slices.Clone(stmt.Results), func(e ast.Expr) bool {
		return s.isZero(e, results.At(slices.Index(stmt.Results, e)).Type())
	})
	return len(nonZero) <= 1
}
