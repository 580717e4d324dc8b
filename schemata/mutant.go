package schemata

import (
	"bytes"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// A Mutant is a small fault, as a patch to one of the user's files.
type Mutant struct {
	ID          string
	File        string // the path of the user's file
	Function    string // "F" or "T.M"; outside functions, the name being declared
	Operator    Operator
	Description string
	DiffersWhen string // a condition under which the mutant computes something else, if a simple one is known
	Ignored     IgnoreReason

	// Patch defines the mutant. Applying it gives Go that compiles, unless Operator is "constant". To that end it may keep
	// the old code as dead code, so that no variable or import is left unused.
	Patch Patch
	// Plain is the same change as a person would write it, which is how reports show it. It need not compile, and it equals
	// Patch if that needs no extra code. Its name has nothing to do with a plain build. To delete a call:
	//
	//	flush(w)  =>  if false { flush(w) }  // Patch
	//	flush(w)  =>                         // Plain
	Plain Patch
}

// A Patch puts Replacement in place of Original, the bytes [Start, End) of a file.
type Patch struct {
	Start, End            int
	Line, Column, EndLine int // counted from 1, ignoring //line directives; the column is in bytes
	Original, Replacement string
}

// Mutants returns the package's mutants, sorted by file and position. A patch applies to the user's own text, so for a
// source that cgo has translated, Mutants calls read to get the user's file. The sources must not have gone through cover.
func (p *Package) Mutants(read func(path string) ([]byte, error)) ([]Mutant, error) {
	var all []Mutant
	for _, f := range p.files {
		user := userText{file: f, text: f.text}
		if f.fromCgo {
			var err error
			if user.text, err = read(f.origin); err != nil {
				return nil, err
			}
		}
		user.lines = lineStarts(user.text)
		for _, m := range f.mutants {
			patch, ok := user.patch(m.edits)
			minimal := patch
			if ok && m.minimal != nil {
				minimal, ok = user.patch([]edit{*m.minimal})
			}
			if !ok {
				return nil, fmt.Errorf("%s: cannot trace cgo's output back to this file; remove its line directives, or exclude it", f.origin)
			}
			all = append(all, Mutant{
				ID: m.id, File: f.origin, Function: m.function, Operator: m.operator, Description: m.description,
				DiffersWhen: m.differsWhen, Ignored: m.ignored, Patch: patch, Plain: minimal,
			})
		}
	}
	return all, nil
}

// A userText is a file as the user wrote it.
type userText struct {
	file  *file
	text  []byte
	lines []int // the offset at which each line starts
}

func lineStarts(text []byte) []int {
	starts := []int{0}
	for line := range bytes.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	if !bytes.HasSuffix(text, []byte("\n")) {
		starts[len(starts)-1]++ // The end of the file is still on its last line.
	}
	return starts
}

// offset returns the offset in the user's text that corresponds to pos, or -1 if there is none. For cgo's output it relies
// on the line directives by which cgo records the user's lines and columns.
func (u userText) offset(pos token.Pos) int {
	if !u.file.fromCgo {
		return u.file.offset(pos)
	}
	at := u.file.fset.Position(pos)
	at.Column -= cgoOvershoot(u.file.text[:u.file.offset(pos)])
	if at.Line > len(u.lines) || at.Column <= 0 || u.lines[at.Line-1]+at.Column-1 > len(u.text) {
		return -1
	}
	return u.lines[at.Line-1] + at.Column - 1
}

// patch joins edits into one patch to the user's text. It reports false if edits to cgo's output cannot be located there.
func (u userText) patch(edits []edit) (Patch, bool) {
	if u.file.fromCgo {
		edits = slices.Clone(inOrder(edits))
		last := 0
		for i, e := range edits {
			if u.offset(e.start) < last || u.offset(e.end) < u.offset(e.start) {
				return Patch{}, false
			}
			last, edits[i].text = u.offset(e.end), undoCgo(e.text)
		}
	}
	all := extent(edits)
	p := Patch{Start: u.offset(all.start), End: u.offset(all.end), Replacement: splice(u.text, u.offset, all, edits)}
	p.Original = string(u.text[p.Start:p.End])
	p.Line, _ = slices.BinarySearch(u.lines, p.Start+1)
	p.Column = p.Start - u.lines[p.Line-1] + 1
	p.EndLine = p.Line + strings.Count(p.Original, "\n")
	return p, true
}
