package schemata

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A layer decides how the wrappers around one and the same range of text nest. The first is outermost.
type layer int

const (
	testLayer     layer = iota // the word that a test has begun
	trackLayer                 // the flags for hidden state
	originalLayer              // a function's untouched body
	stepLayer                  // the step count
	prefixLayer                // statements that go before another
	guardLayer                 // what skips a statement
	copyLayer                  // mutated copies of a statement or expression
	operandLayer               // what an expression's parent puts around it
	valueLayer                 // what replaces or observes a whole value
	negationLayer              // what flips a comparison
	operatorLayer              // an operator's or constant's own helper
)

// An insertion is text that goes into a file: before a node, after it, or in place of a token.
type insertion struct {
	edit
	side  side
	width token.Pos // of the node
	layer layer
	index int // among the file's insertions
}

// A side says where an insertion stands. At one position, what ends there is closed before anything is opened.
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
	declarations []string
}

// wrap puts text around n. Wrappers nest as their nodes do, and then by layer. Within a layer, the earliest is innermost.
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

// render returns the text of n with the insertions in it. A line directive follows each one that holds a line break.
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
			edits[i].text += r.file.resync(s.end)
		}
	}
	return r.file.edited(n, edits)
}

// resync returns a directive that gives the text after it the position pos.
func (f *file) resync(pos token.Pos) string {
	at := f.fset.Position(pos)
	return fmt.Sprintf(" /*line :%d:%d*/", at.Line, max(at.Column, 1))
}

// A schemaWriter writes the schema of one mutant.
type schemaWriter struct {
	*rewriter
	mutant *mutant
	index  int // of the mutant's site in the package
}

// site returns the expression for the mutant's switch.
func (w schemaWriter) site() string { return fmt.Sprintf("%s[%d]", w.file.added.sites, w.index) }

// on returns a condition that holds if the mutant is active. A probe that evaluates it counts the mutant as infected.
func (w schemaWriter) on() string { return w.site() + ".On()" }

// call returns the start of a call of a run-time helper, up to its second argument.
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

// liveBool returns true or false in words that the user's package cannot have redeclared.
func (p *Package) liveBool(value bool) string {
	if value {
		return p.added.live + ".True"
	}
	return p.added.live + ".False"
}
