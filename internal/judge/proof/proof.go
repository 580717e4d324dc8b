// Package proof proves from the source that a mutant behaves as the original does, so that no test can kill it.
//
// It is a small symbolic execution. A function becomes a graph of steps (function.go). Each step is evaluated on terms, which
// stand for values (term.go), and that gives the facts that hold before each step (state.go). A solver says what follows from
// those facts (solver.go).
//
// Two arguments build on that. [site.keepsValue] shows that an expression has the same value in the mutant. [site.rejoins] shows
// that the mutant comes to the same step and values as the original before anything can observe a difference. Each kind of proof
// is in a file named prove_*.go, and returns a sentence that says why the mutant is equivalent, or "" if it does not apply.
//
// Whatever the evaluation does not understand, such as a call, is an unknown value with an effect, which no proof may drop, add
// or reorder. The package works on the syntax tree, since a mutant is an edit of that. In SSA form, a deleted assignment or a
// changed literal has no place of its own.
package proof

import (
	"go/ast"
	"path"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/schemata"
)

// Find tries to prove the given mutants of a package equivalent. For each that it can, it returns the proof as a sentence, by the
// mutant's ID. The package must compile. Only the functions that hold the mutants are analysed.
func Find(in schemata.Input, mutants []*result.Mutant) (map[string]string, error) {
	p, err := check(in, mutants)
	if err != nil {
		return nil, err
	}
	proofs := map[string]string{}
	for _, m := range mutants {
		if s := p.siteOf(m); s != nil {
			if sentence := s.prove(); sentence != "" {
				proofs[m.ID] = sentence
			}
		}
	}
	return proofs, nil
}

// prove returns the first proof that applies, or "". Only unreachable code can be proved without knowing what the mutant does.
func (s *site) prove() string {
	if s.step.before == nil || s.mutation == nil {
		return proveUnreachable(s)
	}
	for _, prove := range []func(*site) string{proveKnownValue, proveNoLimit, proveDecided, proveBoundary, proveStore, proveSameOutcome} {
		if sentence := prove(s); sentence != "" {
			return sentence
		}
	}
	return ""
}

// siteOf locates a mutant. It returns nil unless the mutant lies within one step of a function that the proofs can follow.
func (p *checkedPackage) siteOf(m *result.Mutant) *site {
	file, ok := p.files[path.Base(m.File)]
	if !ok || !m.Matches(file.text) || m.Operator == "constant" {
		return nil
	}
	start, end := file.tokens.Pos(m.Plain.Start), file.tokens.Pos(m.Plain.End)
	inner := end
	if m.Operator == "field" {
		inner = start + 1 // The edit includes the comma after the field, so the field's node is found by its start alone.
	}
	c := file.innermost(start, inner)
	if is[*ast.File](c.Node()) {
		return nil
	}
	// A function literal that is replaced as a whole belongs to the function around it.
	holder := enclosingFunction(c.Parent())
	if holder == (inspector.Cursor{}) {
		return nil
	}
	f, isKnown := p.functions[holder.Node()]
	if !isKnown {
		f = p.newFunction(holder)
		p.functions[holder.Node()] = f
	}
	if f == nil {
		return nil
	}
	s := &site{function: f, mutant: m}
	// Climb from the innermost node to the step that holds it. The first node on the way that the edit fits gives the mutation.
	for ; c != holder && s.step == nil; c = c.Parent() {
		s.step = f.stepOf[c.Node()]
		if s.mutation == nil {
			s.mutation, s.cursor = f.readMutation(c, m, start, end), c
		}
	}
	if s.step == nil || file.tokens.Pos(m.Start) < s.step.node.Pos() || file.tokens.Pos(m.End) > s.step.node.End() {
		return nil
	}
	// The mutation of a field is read from the key-value pair, but applies to the value.
	if s.mutation != nil && s.cursor.Node() != s.node {
		s.cursor = s.cursor.Child(s.node)
	}
	return s
}

// source returns the text of a node on one line.
func (s *site) source(n ast.Node) string {
	file := s.files[path.Base(s.mutant.File)]
	return strings.Join(strings.Fields(string(file.text[file.tokens.Offset(n.Pos()):file.tokens.Offset(n.End())])), " ")
}
