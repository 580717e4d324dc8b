package schemata

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// loopOperator makes a loop run zero times, and a range loop stop after one round:
//
//	for i < n {  =>  for false && (i < n) {                   // the patch
//	for i < n {  =>  for (!s.Try() && s.Saw(i < n, false)) {  // the schema
//
// See [site.skipRange] and [site.stopRangeEarly] for range loops.
func loopOperator() operator {
	return operator{
		OperatorInfo{Name: "loop", Summary: "run a loop zero times; stop a range loop after one round", Before: "for i < n {", After: "for false {"},
		func(s site) {
			switch loop := s.node().(type) {
			case *ast.ForStmt:
				if loop.Cond != nil && !s.isConstant(loop.Cond) {
					cond := s.at(loop.Cond)
					c := cond.force(false)
					c.description, c.differsWhen = "the loop runs zero times", ""
					cond.add(c)
				}
			case *ast.RangeStmt:
				if len(loop.Body.List) > 0 {
					s.skipRange(loop)
					s.stopRangeEarly(loop)
				}
			}
		},
	}
}

// skipRange adds the mutant that leaves a range loop before its first statement:
//
//	for x := range xs {  =>  for x := range xs { break;                           // the patch
//	for x := range xs {  =>  s.Reach(); for x := range xs { if s.On() { break };  // the schema
//
// Reach records that a test came to the loop even if there was nothing to range over.
func (s site) skipRange(loop *ast.RangeStmt) {
	s.add(change{
		description: "the loop runs zero times",
		differsWhen: "anything in " + s.brief(loop.X),
		variant:     "zero",
		edits:       []edit{replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), "{ break;")},
		form: func(w schemaWriter) bool {
			w.wrap(withLabels(s.cursor).Node(), prefixLayer, w.site()+".Reach();", "")
			w.enter(loop.Body, prefixLayer, "if "+w.on()+" { break }")
			return true
		},
	})
}

// stopRangeEarly adds the mutant that leaves a range loop at the start of its second round:
//
//	for range xs {  =>  n := 0; for range xs { if n++; n > 1 { break };                       // the patch
//	for range xs {  =>  n := 0; s.Reach(); for range xs { if n++; n > 1 && s.On() { break };  // the schema
//
// A plain break at the end of the body would be passed over by every continue.
func (s site) stopRangeEarly(loop *ast.RangeStmt) {
	// A goto may not jump over the counter's declaration.
	if body, _ := functionBody(s.cursor); len(branches(body, token.GOTO)) > 0 || !s.canRepeat(loop) {
		return
	}
	outer, counter := withLabels(s.cursor).Node(), s.unusedName("gomutRound")
	s.add(change{
		description: "the loop stops after one round",
		differsWhen: "more than one round over " + s.brief(loop.X),
		variant:     "once",
		edits: []edit{
			insert(outer.Pos(), counter+" := 0; "),
			replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), fmt.Sprintf("{ if %[1]s++; %[1]s > 1 { break };", counter)),
		},
		plain: new(replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), "{ /* first round only */")),
		form: func(w schemaWriter) bool {
			round := fmt.Sprintf("%sround%d", s.added.prefix, w.index)
			w.wrap(outer, prefixLayer, round+" := 0; "+w.site()+".Reach();", "")
			w.enter(loop.Body, prefixLayer, fmt.Sprintf("if %[1]s++; %[1]s > 1 && %s { break }", round, w.on()))
			return true
		},
	})
}

// canRepeat reports whether the site, a loop, can get to a second round.
func (s site) canRepeat(loop *ast.RangeStmt) bool {
	switch last := loop.Body.List[len(loop.Body.List)-1].(type) {
	case *ast.ReturnStmt:
	case *ast.BranchStmt:
		if last.Tok != token.BREAK {
			return true
		}
	default:
		return true
	}
	return slices.ContainsFunc(branches(s.cursor, token.CONTINUE), func(c inspector.Cursor) bool {
		target, _ := s.branchTarget(c, token.CONTINUE, c.Node().(*ast.BranchStmt).Label)
		return target == s.cursor
	})
}
