package schemata

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A layer decides the nesting when several pieces of generated code are wrapped around the same range of text. A lower layer
// goes outside a higher one. Among statements that are added at the start of one block, a lower layer comes first.
type layer int

const (
	testLayer     layer = iota // the call that tells the harness that a test has begun, and the early exits from its loops
	trackLayer                 // the flags that record that a function has run, or may have changed hidden state
	originalLayer              // the copy of a function's original body
	stepLayer                  // the calls of live.Step
	prefixLayer                // statements that go before another
	guardLayer                 // the if statement by which a mutant skips a statement
	copyLayer                  // patched copies of a statement or expression
	operandLayer               // code around an operand, for a mutant of the expression or statement that uses it
	valueLayer                 // the code that forces a condition to true or false
	negationLayer              // the call of Flip that negates a condition
	operatorLayer              // the helper that takes the place of an operator or a constant, such as live.Add
)

// An insertion is text that goes into a file: before a node, after it, or in place of a token.
type insertion struct {
	edit
	side  side
	width token.Pos // the length of the wrapped node; a longer node's text goes outside a shorter one's
	layer layer
	index int // the order in which the insertions were made
}

// A side says whether an insertion follows a node, precedes it or replaces a token. Insertions at the same position are
// written in the order of these constants, so the text after one node comes before the text that opens the next.
type side int

const (
	closing side = iota
	opening
	replacing
)

// A rewriter collects the insertions into one file. Like cmd/cover, it edits the text and does not print a changed
// syntax tree, so that comments and directives stay where they are and every line keeps its number.
type rewriter struct {
	file         *file
	insertions   []insertion
	copies       copies
	declarations []string // see [rewriter.declare]
}

// wrap puts text before and after n. The texts of several calls nest as their nodes do, and around the same range they nest
// by layer. Within one layer, the text of the earliest call is innermost.
func (r *rewriter) wrap(n ast.Node, layer layer, before, after string) {
	width, index := n.End()-n.Pos(), len(r.insertions)
	r.insertions = append(r.insertions, insertion{insert(n.Pos(), " "+before), opening, width, layer, index})
	if after != "" {
		r.insertions = append(r.insertions, insertion{insert(n.End(), after), closing, width, layer, index})
	}
}

// enter puts a statement at the start of a block.
func (r *rewriter) enter(block *ast.BlockStmt, layer layer, stmt string) {
	r.wrap(span{block.Lbrace + 1, block.End()}, layer, stmt+";", "")
}

// replace puts text in the place of a token.
func (r *rewriter) replace(tok span, text string) {
	r.insertions = append(r.insertions, insertion{edit: replace(tok, text), side: replacing})
}

// declare adds a package-level declaration, which is initialised before the user's.
func (r *rewriter) declare(text string) { r.declarations = append(r.declarations, text) }

// render returns the text of n with the insertions in it. An insertion that holds a line break is followed by a line
// directive, so that the user's code keeps its line numbers. In cgo's output, every insertion is.
func (r *rewriter) render(n ast.Node) string {
	slices.SortFunc(r.insertions, func(a, b insertion) int {
		outerFirst := cmp.Or(cmp.Compare(b.width, a.width), cmp.Compare(a.layer, b.layer), cmp.Compare(b.index, a.index))
		if a.side == closing {
			outerFirst = -outerFirst
		}
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.side, b.side), outerFirst)
	})
	edits := make([]edit, len(r.insertions))
	for i, s := range r.insertions {
		edits[i] = s.edit
		if strings.Contains(s.text, "\n") || r.file.fromCgo {
			edits[i].text += r.file.lineDirectiveFor(s.end)
		}
	}
	return r.file.edited(n, edits)
}

// lineDirectiveFor returns a /*line*/ comment that gives the text after it the line and column of pos.
func (f *file) lineDirectiveFor(pos token.Pos) string {
	at := f.fset.Position(pos)
	return fmt.Sprintf(" /*line :%d:%d*/", at.Line, max(at.Column, 1))
}

// A schemaWriter writes the schema of one mutant.
type schemaWriter struct {
	*rewriter
	mutant *mutant
	index  int // the mutant's index in the package's array of sites
}

// site returns the expression for the mutant's live.Site, which switches it on and off, such as _gomut_sites[3].
func (w schemaWriter) site() string { return fmt.Sprintf("%s[%d]", w.file.added.sites, w.index) }

// on returns a condition that holds if the mutant is active. A probe that evaluates it counts the mutant as infected.
func (w schemaWriter) on() string { return w.site() + ".On()" }

// call returns the start of a call of a run-time helper, such as "live.Add(&s, ". The caller writes the other arguments.
func (w schemaWriter) call(helper string) string {
	return w.file.added.live + "." + helper + "(&" + w.site() + ", "
}

// skip makes the mutant leave out n, which is one or more statements:
//
//	flush()  =>  if !s.On() { flush() }
func (w schemaWriter) skip(n ast.Node) bool {
	w.wrap(n, guardLayer, "if !"+w.on()+" { ", " }")
	return true
}

// liveBool returns live.True or live.False. Generated code uses these because the user's package may have redeclared true
// and false.
func (p *Package) liveBool(value bool) string {
	if value {
		return p.added.live + ".True"
	}
	return p.added.live + ".False"
}
