package schemata

import (
	"bytes"
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/wire"
)

// An IgnoreReason says why a mutant is left out on purpose. It is empty for one that is not.
type IgnoreReason string

const (
	ignoredByComment   IgnoreReason = "comment"
	ignoredLogging     IgnoreReason = "logging"
	ignoredTestSupport IgnoreReason = "test-support"
)

const ignoreDirective = "//gomut:ignore"

// An IgnoreComment is a //gomut:ignore comment, with what it hides among the mutants of the chosen operators.
type IgnoreComment struct {
	File        string // the path of the user's file
	Line        int
	IsWholeFile bool
	// Named holds the IDs of the mutants that the comment hides by naming their IDs. Covered holds the IDs of the mutants
	// that it hides by covering their line or their operator.
	Named, Covered []string
	// Unknown holds the IDs in the comment, as written, that match no mutant on the lines that it covers.
	Unknown []string
}

// IgnoreComments returns the package's ignore comments, by file and position.
func (p *Package) IgnoreComments() []IgnoreComment {
	var all []IgnoreComment
	for _, f := range p.files {
		for _, rule := range f.ignores {
			all = append(all, rule.IgnoreComment)
		}
	}
	return all
}

// An ignoreRule hides some of the mutants that start on the lines first to last.
type ignoreRule struct {
	IgnoreComment
	first, last int
	coversAll   bool // the comment names no operator and no ID
	operators   []Operator
	ids         []string // whole, or only the part after the hyphen
}

// mutantName matches a mutant's ID, or its part after the hyphen. It matches no operator's name.
var mutantName = regexp.MustCompile(fmt.Sprintf(`^([0-9a-v]{%d}-)?[0-9a-v]{%d}$`, wire.PackageHashLen, wire.SiteHashLen))

// findIgnored reads the file's ignore comments, and sets the reason on each mutant that is ignored.
func (f *file) findIgnored() (err error) {
	if f.ignores, err = f.ignoreRules(); err != nil {
		return err
	}
	isTestSupport := f.isTestSupport()
	for _, m := range f.mutants {
		line := f.line(m.shown())
		for _, rule := range f.ignores {
			if rule.first <= line && line <= rule.last {
				rule.apply(m)
			}
		}
		switch {
		case m.ignored != "":
		case isTestSupport:
			m.ignored = ignoredTestSupport
		case m.isInLogging():
			m.ignored = ignoredLogging
		}
	}
	return nil
}

// apply hides a mutant on the rule's lines, if the rule names or covers it.
func (r *ignoreRule) apply(m *mutant) {
	namesIt := func(name string) bool { return strings.HasSuffix(m.id, name) }
	r.Unknown = slices.DeleteFunc(r.Unknown, namesIt)
	switch {
	case r.coversAll || slices.Contains(r.operators, m.operator):
		m.ignored, r.Covered = ignoredByComment, append(r.Covered, m.id)
	case slices.ContainsFunc(r.ids, namesIt):
		m.ignored, r.Named = ignoredByComment, append(r.Named, m.id)
	}
}

// line returns the line of the file's text on which n starts, ignoring line directives.
func (f *file) line(n ast.Node) int { return f.tokens.PositionFor(n.Pos(), false).Line }

func (f *file) ignoreRules() ([]*ignoreRule, error) {
	var rules []*ignoreRule
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			args, ok := strings.CutPrefix(comment.Text, ignoreDirective)
			if !ok || args != "" && args[0] != ' ' && args[0] != '\t' {
				continue
			}
			rule := f.coveredBy(comment, group)
			rule.File, rule.Line, rule.IsWholeFile = f.origin, f.fset.PositionFor(comment.Pos(), f.fromCgo).Line, comment.Pos() < f.syntax.Package
			if err := rule.parse(args); err != nil {
				return nil, fmt.Errorf("%s: %s: %w (a reason goes after --)", f.fset.Position(comment.Pos()), ignoreDirective, err)
			}
			rules = append(rules, &rule)
		}
	}
	return rules, nil
}

// parse reads the operators and the IDs that follow the directive.
func (r *ignoreRule) parse(args string) (err error) {
	list, _, _ := strings.Cut(args, "--")
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	var operators []string
	for _, name := range names {
		if mutantName.MatchString(name) {
			r.ids = append(r.ids, name)
		} else {
			operators = append(operators, name)
		}
	}
	r.coversAll, r.Unknown = len(names) == 0, slices.Clone(r.ids)
	if len(operators) > 0 {
		r.operators, err = ParseOperators(strings.Join(operators, ","))
	}
	return err
}

// coveredBy returns a rule for the lines that a comment covers. Above the package clause, that is the whole file. After
// code, it is the comment's own line. On a line of its own, the comment covers the statement or declaration below it.
func (f *file) coveredBy(comment *ast.Comment, group *ast.CommentGroup) ignoreRule {
	if comment.Pos() < f.syntax.Package {
		return ignoreRule{first: 1, last: f.tokens.LineCount()}
	}
	line := f.line(comment)
	rule := ignoreRule{first: line, last: line}
	if before := f.text[f.offset(f.tokens.LineStart(line)):f.offset(comment.Pos())]; len(bytes.TrimSpace(before)) > 0 {
		return rule
	}
	// Find the outermost node that starts after the comment. It must lie within the node that holds the comment, so that a
	// comment at the end of a block does not cover the code after that block.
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

// isTestSupport reports whether a file imports package testing, and so is taken for a helper of tests. A file that uses only
// testing.Testing does not count, since production code may call that to ask whether a test is running.
func (f *file) isTestSupport() bool {
	if !f.imports("testing") {
		return false
	}
	asksOnly := false
	for c := range f.root.Preorder((*ast.Ident)(nil)) {
		if used := f.info.Uses[c.Node().(*ast.Ident)]; used != nil && used.Pkg() != nil && used.Pkg().Path() == "testing" {
			if used.Name() != "Testing" {
				return true
			}
			asksOnly = true
		}
	}
	return !asksOnly
}
