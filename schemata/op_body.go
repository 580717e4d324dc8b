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
		func(n node) {
			if n.cursor.ParentEdgeKind() != edge.FuncDecl_Body || n.isRedundantBody() {
				return
			}
			body, results := n.ast().(*ast.BlockStmt), n.signature(n.cursor).Results()
			leave, ok := n.returnZeros(results, body.Lbrace+1)
			if !ok {
				// The zero values cannot be written here, but a bare return gives them if the results are named.
				if results.At(0).Name() == "" {
					return
				}
				leave = "return"
			}
			minimal := "{ " + leave + " }"
			if results.Len() == 0 {
				minimal = "{}"
			}
			n.add(change{
				description: "the body becomes " + minimal,
				edits:       []edit{replace(span{body.Lbrace, body.Lbrace + 1}, "{ "+leave+";")},
				minimal:     new(replace(body, minimal)),
				form: func(w schemaWriter) bool {
					w.enter(body, prefixLayer, "if "+w.on()+" { "+leave+" }")
					return true
				},
			})
		},
	}
}

// isRedundantBody reports whether replacing the node, a function's body, changes nothing or is another operator's mutant.
func (n node) isRedundantBody() bool {
	list := n.ast().(*ast.BlockStmt).List
	if len(list) != 1 {
		return len(list) == 0
	}
	stmt, ok := list[0].(*ast.ReturnStmt)
	if !ok {
		_, isDefer := list[0].(*ast.DeferStmt)
		return isDefer || n.isDeletable(list[0]) || n.isPanic(list[0])
	}
	results := n.signature(n.cursor).Results()
	if len(stmt.Results) != results.Len() {
		return len(stmt.Results) == 0
	}
	nonZero := slices.DeleteFunc(slices.Clone(stmt.Results), func(e ast.Expr) bool {
		return n.isZero(e, results.At(slices.Index(stmt.Results, e)).Type())
	})
	// With no result to change, the mutant would change nothing. With just one, another operator makes that result zero.
	return len(nonZero) <= 1
}
