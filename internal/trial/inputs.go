package trial

import (
	"os"

	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/wire"
)

// An Input is something that a process has read.
type Input struct {
	Kind InputKind
	Name string // a variable's, or the absolute path of the user's own file
}

// An InputKind says how an Input was read.
type InputKind string

// The kinds.
const (
	Variable InputKind = "env"
	Stat     InputKind = "stat"
	Open     InputKind = "open"
	// Unseen stands for what could not be recorded, such as a child's reads. It has no name.
	Unseen InputKind = "unseen"
)

// Inputs is a set.
type Inputs map[Input]struct{}

// Add adds an input.
func (s Inputs) Add(kind InputKind, name string) { s[Input{kind, name}] = struct{}{} }

// Has reports whether the set holds an input.
func (s Inputs) Has(kind InputKind, name string) bool {
	_, ok := s[Input{kind, name}]
	return ok
}

// inputs reads what package os has reported, since the process began, through the harness.
// RealFiles are the paths that led out of the scratch copy, if there is a guard to watch them.
func (w *Worker) inputs(r Request) (inputs Inputs, realFiles map[string]bool) {
	b, dir := w.Block(), w.dir(r)
	inputs, realFiles = Inputs{}, map[string]bool{}
	if !r.Harness || b.InputsLen > wire.MaxInputBytes {
		inputs.Add(Unseen, "")
	}
	for record := range wire.Records(b.InputLog()) {
		path := string(record.Text)
		switch {
		case record.Kind == wire.GetenvRecord:
			inputs.Add(Variable, path)
			continue
		case record.Kind >= wire.ListenRecord:
			continue
		case record.Kind == wire.ChildRecord || path == os.DevNull: // which os/exec opens for a child
			inputs.Add(Unseen, "")
			continue
		}
		if path = fspath.From(dir, path); record.Kind == wire.ChdirRecord {
			dir = path
		}
		original, inCopy := w.tree.Original(path)
		if inCopy {
			path = original
		} else if fspath.Within(path, w.pool.sandbox.Dir) {
			continue
		}
		if w.pool.modes != nil && (!inCopy || w.pool.Layout.Links(path)) {
			realFiles[path] = true
		}
		if record.Kind == wire.OpenRecord {
			inputs.Add(Open, path)
		} else {
			inputs.Add(Stat, path)
		}
	}
	return inputs, realFiles
}
