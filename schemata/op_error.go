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
// Their schemata are those of [site.replaceResult], [site.constantForm] and [file.skip].
func errorOperator() operator {
	return operator{
		OperatorInfo{Name: "error", Summary: "return nil for an error, turn %w into %v, remove a panic", Before: "return err", After: "return nil"},
		func(s site) {
			if t, ok := s.resultType(); ok && isError(t) && !s.isNil(s.node().(ast.Expr)) {
				if zero, ok := s.zeroText(t, s.node().Pos()); ok {
					s.replaceResult(t, zero, true)
				}
			}
			if lit, ok := s.node().(*ast.BasicLit); ok && lit.Kind == token.STRING {
				s.stopWrapping(lit)
			}
			if s.isPanic(s.node()) && isInList(s.cursor) {
				s.removePanic()
			}
		},
	}
}

var formatVerb = regexp.MustCompile(`%[-+# 0-9.*\[\]]*.`)

// stopWrapping adds a mutant for each %w, if the site is the format of a call of fmt.Errorf.
func (s site) stopWrapping(format *ast.BasicLit) {
	call, _ := s.cursor.Parent().Node().(*ast.CallExpr)
	if s.calleeName(call) != "fmt.Errorf" || call.Args[0] != format {
		return
	}
	source := s.source(format)
	for i, verb := range formatVerb.FindAllStringIndex(source, -1) {
		if source[verb[1]-1] == 'w' {
			at := span{format.Pos() + token.Pos(verb[0]), format.Pos() + token.Pos(verb[1])}
			s.addToExpr(change{
				description: "%w becomes %v",
				variant:     strconv.Itoa(i),
				edits:       []edit{replace(at, source[verb[0]:verb[1]-1]+"v")},
			})
		}
	}
}

// removePanic leaves out the site, a call of panic. If that ends a function with results, the function would
// lack a return, so the mutant returns zero values there:
//
//	panic(err)  =>  if false { panic(err) }; return 0           // the patch
//	panic(err)  =>  if s.On() { return 0 } else { panic(err) }  // the schema
func (s site) removePanic() {
	stmt := s.node()
	c := s.skip(stmt, "the panic is removed")
	if s.mustTerminate(s.cursor) {
		leave, ok := s.returnZeros(s.signature(s.cursor).Results(), stmt.Pos())
		if !ok {
			return
		}
		c.edits[1].text += "; " + leave
		c.plain.text, c.plainCompiles, c.form = leave, true, nil
	}
	s.add(c)
}
