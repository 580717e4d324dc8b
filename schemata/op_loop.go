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
// See [node.skipRange] and [node.stopRangeEarly] for range loops.
func loopOperator() operator {
	return operator{
		OperatorInfo{Name: "loop", Summary: "run a loop zero times; stop a range loop after one round", Before: "for i < n {", After: "for false {"},
		func(n node) {
			switch loop := n.ast().(type) {
			case *ast.ForStmt:
				if loop.Cond != nil && !n.isConstant(loop.Cond) {
					cond := n.at(loop.Cond)
					c := cond.force(false)
					c.description, c.differsWhen = "the loop runs zero times", ""
					cond.add(c)
				}
			case *ast.RangeStmt:
				if len(loop.Body.List) > 0 {
					n.skipRange(loop)
					n.stopRangeEarly(loop)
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
func (n node) skipRange(loop *ast.RangeStmt) {
	n.add(change{
		description: "the loop runs zero times",
		differsWhen: "anything in " + n.brief(loop.X),
		variant:     "zero",
		edits:       []edit{replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), "{ break;")},
		form: func(w schemaWriter) bool {
			w.wrap(withLabels(n.cursor).Node(), prefixLayer, w.site()+".Reach();", "")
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
// Simply adding a break at the end of the body would not do, since every continue would skip it.
func (n node) stopRangeEarly(loop *ast.RangeStmt) {
	// A goto may not jump over the counter's declaration.
	if body, _ := functionBody(n.cursor); len(branches(body, token.GOTO)) > 0 || !n.canRepeat(loop) {
		return
	}
	outer, counter := withLabels(n.cursor).Node(), n.unusedName("gomutRound")
	n.add(change{
		description: "the loop stops after one round",
		differsWhen: "more than one round over " + n.brief(loop.X),
		variant:     "once",
		edits: []edit{
			insert(outer.Pos(), counter+" := 0; "),
			replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), fmt.Sprintf("{ if %[1]s++; %[1]s > 1 { break };", counter)),
		},
		minimal: new(replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), "{ /* first round only */")),
		form: func(w schemaWriter) bool {
			round := fmt.Sprintf("%sround%d", n.added.prefix, w.index)
			w.wrap(outer, prefixLayer, round+" := 0; "+w.site()+".Reach();", "")
			w.enter(loop.Body, prefixLayer, fmt.Sprintf("if %[1]s++; %[1]s > 1 && %s { break }", round, w.on()))
			return true
		},
	})
}

// canRepeat reports whether the node, a loop, can get to a second round.
func (n node) canRepeat(loop *ast.RangeStmt) bool {
	switch last := loop.Body.List[len(loop.Body.List)-1].(type) {
	case *ast.ReturnStmt:
	case *ast.BranchStmt:
		if last.Tok != token.BREAK {
			return true
		}
	default:
		return true
	}
	return slices.ContainsFunc(branches(n.cursor, token.CONTINUE), func(c inspector.Cursor) bool {
		target, _ := n.branchTarget(c, token.CONTINUE, c.Node().(*ast.BranchStmt).Label)
		return target == n.cursor
	})
}
