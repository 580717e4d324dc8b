package schemata

import (
	"go/ast"
	"go/token"
	"regexp"
	"strconv"
)

// errorOperator makes a failure go unreported, in three ways:
//
//	return err             =>  return nil
//	fmt.Errorf("%w", err)  =>  fmt.Errorf("%v", err)
//	panic(err)             =>  if false { panic(err) }
//
// Their schemata are those of [node.replaceResult], [node.constantForm] and [file.skip].
func errorOperator() operator {
	return operator{
		OperatorInfo{Name: "error", Summary: "return nil for an error, turn %w into %v, remove a panic", Before: "return err", After: "return nil"},
		func(n node) {
			if t, ok := n.resultType(); ok && isError(t) && !n.isNil(n.ast().(ast.Expr)) {
				if zero, ok := n.zeroText(t, n.ast().Pos()); ok {
					n.replaceResult(t, zero, true)
				}
			}
			if lit, ok := n.ast().(*ast.BasicLit); ok && lit.Kind == token.STRING {
				n.stopWrapping(lit)
			}
			if n.isPanic(n.ast()) && isInStatementList(n.cursor) {
				n.removePanic()
			}
		},
	}
}

// formatVerb matches one verb of a format string, with its flags, width and argument index.
var formatVerb = regexp.MustCompile(`%[-+# 0-9.*\[\]]*.`)

// stopWrapping adds a mutant for each %w, if the node is the format of a call of fmt.Errorf.
func (n node) stopWrapping(format *ast.BasicLit) {
	call, _ := n.cursor.Parent().Node().(*ast.CallExpr)
	if n.calleeName(call) != "fmt.Errorf" || call.Args[0] != format {
		return
	}
	source := n.source(format)
	for i, verb := range formatVerb.FindAllStringIndex(source, -1) {
		if source[verb[1]-1] == 'w' {
			at := span{format.Pos() + token.Pos(verb[0]), format.Pos() + token.Pos(verb[1])}
			n.addToExpr(change{
				description: "%w becomes %v",
				variant:     strconv.Itoa(i),
				edits:       []edit{replace(at, source[verb[0]:verb[1]-1]+"v")},
			})
		}
	}
}

// removePanic leaves out the node, a call of panic. If that ends a function with results, the function would
// lack a return, so the mutant returns zero values there:
//
//	panic(err)  =>  if false { panic(err) }; return 0           // the patch
//	panic(err)  =>  if s.On() { return 0 } else { panic(err) }  // the schema
func (n node) removePanic() {
	stmt := n.ast()
	c := n.skip(stmt, "the panic is removed")
	if n.mustTerminate(n.cursor) {
		leave, ok := n.returnZeros(n.signature(n.cursor).Results(), stmt.Pos())
		if !ok {
			return
		}
		c.edits[1].text += "; " + leave
		c.minimal.text, c.minimalCompiles, c.form = leave, true, nil
	}
	n.add(c)
}
