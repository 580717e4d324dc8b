package schemata

import (
	"bytes"
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// An IgnoreReason says why a mutant is left out on purpose. It is empty for one that is not.
type IgnoreReason string

const (
	ignoredByComment   IgnoreReason = "comment"
	ignoredLogging     IgnoreReason = "logging"
	ignoredTestSupport IgnoreReason = "test-support"
)

const ignoreDirective = "//gomut:ignore"

// An ignoreRule covers the mutants that start on the lines first to last.
type ignoreRule struct {
	first, last int
	operators   []Operator // nil for all
}

func (f *file) findIgnored() error {
	rules, err := f.ignoreRules()
	if err != nil {
		return err
	}
	isTestSupport := f.imports("testing")
	for _, m := range f.mutants {
		line := f.line(m.shown())
		covers := func(r ignoreRule) bool {
			return r.first <= line && line <= r.last && (r.operators == nil || slices.Contains(r.operators, m.operator))
		}
		switch {
		case slices.ContainsFunc(rules, covers):
			m.ignored = ignoredByComment
		case isTestSupport:
			m.ignored = ignoredTestSupport
		case m.isInLogging():
			m.ignored = ignoredLogging
		}
	}
	return nil
}

func (f *file) line(n ast.Node) int { return f.tokens.PositionFor(n.Pos(), false).Line }

func (f *file) ignoreRules() ([]ignoreRule, error) {
	var rules []ignoreRule
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			args, ok := strings.CutPrefix(comment.Text, ignoreDirective)
			if !ok || args != "" && args[0] != ' ' && args[0] != '\t' {
				continue
			}
			rule := f.coveredBy(comment, group)
			names, _, _ := strings.Cut(args, "--")
			names = strings.Join(strings.Fields(names), ",")
			if names != "" {
				var err error
				if rule.operators, err = ParseOperators(names); err != nil {
					return nil, fmt.Errorf("%s: %s: %w (a reason goes after --)", f.fset.Position(comment.Pos()), ignoreDirective, err)
				}
			}
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

func (f *file) coveredBy(comment *ast.Comment, group *ast.CommentGroup) ignoreRule {
	if comment.Pos() < f.syntax.Package {
		return ignoreRule{first: 1, last: f.tokens.LineCount()}
	}
	line := f.line(comment)
	rule := ignoreRule{first: line, last: line}
	if before := f.text[f.offset(f.tokens.LineStart(line)):f.offset(comment.Pos())]; len(bytes.TrimSpace(before)) > 0 {
		return rule
	}
	// The outermost node that starts next, within the node that holds the comment.
	var holder ast.Node = f.syntax
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); n == nil || isComment || rule.last > line || n.End() <= group.End() {
			return false
		}
		if n.Pos() < group.End() {
			holder = n
		} else if contains(holder, n) {
			rule.last = f.line(span{n.End(), n.End()})
		}
		return true
	})
	return rule
}
