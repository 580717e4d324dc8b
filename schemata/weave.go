package schemata

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Names that schemata add to the user's package.
const (
	liveName  = "_gomut_live"
	sitesName = "_gomut_sites"
	hotName   = "_gomut_hot"
)

// A layer orders the wrappers around one range of text, outermost first.
type layer int

const (
	nativeLayer   layer = iota // a function's untouched body
	stepLayer                  // the step count
	prefixLayer                // statements that go before another
	guardLayer                 // what skips a statement
	copyLayer                  // mutated copies of a statement or expression
	operandLayer               // what an expression's parent puts around it
	valueLayer                 // what replaces or observes a whole value
	negationLayer              // what flips a comparison
	operatorLayer              // an operator's or constant's own helper
)

// A strand is text that goes into a file: before a node, after it, or in place of a token.
type strand struct {
	edit
	side  side
	width token.Pos // of the node
	layer layer
	order int
}

type side int

const (
	closing side = iota
	opening
	replacing
)

// A loom collects the strands of one file.
type loom struct {
	file         *file
	strands      []strand
	copies       copies
	declarations []string
}

// wrap puts text around n. Wrappers nest as their nodes do, then by layer; within a layer the first is innermost.
func (l *loom) wrap(n ast.Node, layer layer, before, after string) {
	width, order := n.End()-n.Pos(), len(l.strands)
	l.strands = append(l.strands, strand{insert(n.Pos(), " "+before), opening, width, layer, order})
	if after != "" {
		l.strands = append(l.strands, strand{insert(n.End(), after), closing, width, layer, order})
	}
}

// enter puts a statement at the start of a block.
func (l *loom) enter(block *ast.BlockStmt, layer layer, stmt string) {
	l.wrap(span{block.Lbrace + 1, block.End()}, layer, stmt+";", "")
}

func (l *loom) replace(tok span, text string) {
	l.strands = append(l.strands, strand{edit: replace(tok, text), side: replacing})
}

// declare adds a package-level declaration, which is initialised before the user's.
func (l *loom) declare(text string) { l.declarations = append(l.declarations, text) }

// render returns the text of n with the strands in it. Every line keeps its number.
func (l *loom) render(n ast.Node) string {
	slices.SortFunc(l.strands, func(a, b strand) int {
		outerFirst := cmp.Or(cmp.Compare(b.width, a.width), cmp.Compare(a.layer, b.layer), cmp.Compare(b.order, a.order))
		if a.side == closing {
			outerFirst = -outerFirst
		}
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.side, b.side), outerFirst)
	})
	edits := make([]edit, len(l.strands))
	for i, s := range l.strands {
		edits[i] = s.edit
		if strings.Contains(s.text, "\n") || l.file.fromCgo {
			edits[i].text += l.file.resync(s.end)
		}
	}
	return l.file.edited(n, edits)
}

// resync returns a directive that gives the text after it the position pos.
func (f *file) resync(pos token.Pos) string {
	at := f.fset.Position(pos)
	return fmt.Sprintf(" /*line :%d:%d*/", at.Line, max(at.Column, 1))
}

// A weaver writes the schema of one mutant.
type weaver struct {
	*loom
	mutant *mutant
	index  int // of the mutant's site in the package
}

func (w weaver) site() string { return fmt.Sprintf("%s[%d]", sitesName, w.index) }

// on returns a condition that holds for the mutant, and counts it as infected.
func (w weaver) on() string { return w.site() + ".On()" }

// call opens a call of a helper, up to its second argument.
func (w weaver) call(helper string) string { return liveName + "." + helper + "(&" + w.site() + ", " }

// skip makes the mutant leave out n, one or more statements.
func (w weaver) skip(n ast.Node) bool {
	w.wrap(n, guardLayer, "if !"+w.on()+" { ", " }")
	return true
}

func liveBool(value bool) string {
	if value {
		return liveName + ".True"
	}
	return liveName + ".False"
}
