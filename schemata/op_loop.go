package schemata

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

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

func (s site) skipRange(loop *ast.RangeStmt) {
	s.add(change{
		description: "the loop runs zero times",
		differsWhen: "anything in " + s.brief(loop.X),
		variant:     "zero",
		edits:       []edit{replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), "{ break;")},
		form: func(w weaver) bool {
			w.wrap(withLabels(s.cursor).Node(), prefixLayer, w.site()+".Reach();", "")
			w.enter(loop.Body, prefixLayer, "if "+w.on()+" { break }")
			return true
		},
	})
}

func (s site) stopRangeEarly(loop *ast.RangeStmt) {
	// A goto may not jump over the counter's declaration.
	if body, _ := functionBody(s.cursor); len(branches(body, token.GOTO)) > 0 || !s.canRepeat(loop) {
		return
	}
	outer := withLabels(s.cursor).Node()
	s.add(change{
		description: "the loop stops after one round",
		differsWhen: "more than one round over " + s.brief(loop.X),
		variant:     "once",
		edits: []edit{
			insert(outer.Pos(), "gomutRound := 0; "),
			replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), "{ if gomutRound++; gomutRound > 1 { break };"),
		},
		plain: new(replace(tokenSpan(loop.Body.Lbrace, token.LBRACE), "{ /* first round only */")),
		form: func(w weaver) bool {
			round := fmt.Sprintf("_gomut_round%d", w.index)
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
