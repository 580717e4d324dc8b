package trial

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/wire"
)

// An Input is something that a process has read.
type Input struct {
	Kind InputKind
	Name string // a variable's name, or a file's absolute path: that of the original, not the scratch copy
}

// An InputKind says how an Input was read.
type InputKind string

// The kinds of Input.
const (
	Variable InputKind = "env"
	Stat     InputKind = "stat"
	Open     InputKind = "open"
	// Unseen stands for what could not be recorded, such as a child's reads. It has no name.
	Unseen InputKind = "unseen"
)

// Inputs is a set of inputs.
type Inputs map[Input]struct{}

// Add adds an input.
func (s Inputs) Add(kind InputKind, name string) { s[Input{kind, name}] = struct{}{} }

// Has reports whether the set holds an input.
func (s Inputs) Has(kind InputKind, name string) bool {
	_, ok := s[Input{kind, name}]
	return ok
}

func (s Inputs) sorted() []Input {
	return slices.SortedFunc(maps.Keys(s), func(a, b Input) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind)) })
}

// opensProgram reports whether an executable file is among those opened, which is how package os reports its start.
func (s Inputs) opensProgram() bool {
	for input := range s {
		if input.Kind != Open {
			continue
		}
		if info, err := os.Stat(input.Name); err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || filepath.Ext(input.Name) == ".exe") {
			return true
		}
	}
	return false
}

// readInputs reads what package os has reported through the harness since the process began.
func (w *Worker) readInputs(r Request, o *Outcome) {
	b, dir := w.Block(), w.dir(r)
	o.Inputs, o.byRealName, o.realFiles = Inputs{}, map[string]bool{}, map[string]bool{}
	if !r.Harness || b.InputsLen > wire.MaxInputBytes {
		o.Inputs.Add(Unseen, "")
	}
	guardsModes := !o.monitored && w.pool.linkedInto(r.Binary).chmod
	for record := range wire.Records(b.InputLog()) {
		path := string(record.Text)
		switch {
		case record.Kind == wire.GetenvRecord:
			o.Inputs.Add(Variable, path)
			continue
		case record.Kind == wire.ChildRecord:
			o.Forked = true
			o.Inputs.Add(Unseen, "")
			continue
		case record.Kind > wire.ChildRecord: // The later kinds are not about reads.
			continue
		case path == os.DevNull:
			// Package os/exec opens the null device for a child's unused streams. Without a monitor, that is the best sign of a
			// child.
			if !o.monitored {
				o.Inputs.Add(Unseen, "")
			}
			continue
		}
		path = fspath.From(dir, path)
		if record.Kind == wire.ChdirRecord {
			dir = path
		}
		original, inCopy := w.tree.Original(path)
		if inCopy {
			path = original
		} else if w.pool.isOwn(w, path) {
			continue
		}
		// A file stays in byRealName only if no access to it went through the scratch copy.
		if onlyRealSoFar, isKnown := o.byRealName[path]; onlyRealSoFar || !isKnown {
			o.byRealName[path] = !inCopy
		}
		if guardsModes && (!inCopy || w.pool.Layout.Links(path)) {
			o.realFiles[path] = true
		}
		if record.Kind == wire.OpenRecord {
			o.Inputs.Add(Open, path)
		} else {
			o.Inputs.Add(Stat, path)
		}
	}
}
