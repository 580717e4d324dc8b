package trial

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial/scratch"
)

// A scratch copy starts small: much of the user's tree is there only as stand-ins, which are symbolic links to the originals
// (see package scratch). A test can read through a stand-in, but a directory walk does not enter one, and a write through one
// is denied or reaches the user's file. This file looks at what an unmutated run touched, and has those parts really copied.

// Learn makes the scratch copies hold what an unmutated run of a suite has touched. It reports whether the run may have behaved
// differently from one in the user's tree, in which case the caller must repeat it and call Learn again. Merely reading a file
// through a stand-in makes no difference, and needs no repeat.
func (p *Pool) Learn(suite *project.Suite, o *Outcome) (repeat bool) {
	l := lesson{layout: p.Layout, outcome: o, trees: p.treesAround(suite)}
	// The reads of a child process or a plain binary are not recorded, so such a run gets the whole module.
	if (o.Effects.RunsGo || o.Inputs.Has(Unseen, "")) && !suite.Standard {
		repeat = l.isNewerThanRun(p.wholeModule(suite.Module.Dir))
	}
	for _, path := range o.writtenLinks {
		repeat = l.written(path) || repeat
	}
	// A directory comes before those below it, so that one call copies all that a walk from it needs.
	for _, input := range o.Inputs.sorted() {
		if (input.Kind == Open || input.Kind == Stat) && !o.byRealName[input.Name] {
			repeat = l.read(input.Kind, input.Name) || repeat
		}
	}
	return repeat
}

// wholeModule makes the copies hold a module but for its large files, and returns the version since which they do.
func (p *Pool) wholeModule(dir string) scratch.Version {
	return p.modules.get(dir, func() scratch.Version {
		budget := scratch.Ample()
		budget.FileSize = scratch.Usual().FileSize
		return p.Layout.Add(dir, budget)
	})
}

// treesAround returns the module, the workspace and the checkout that a suite lies in.
func (p *Pool) treesAround(suite *project.Suite) []string {
	trees := []string{suite.Module.Dir, fspath.GitRoot(suite.Module.Dir)}
	if work := p.project.Go.Env["GOWORK"]; filepath.IsAbs(work) {
		trees = append(trees, filepath.Dir(work))
	}
	return slices.DeleteFunc(trees, func(tree string) bool { return tree == "" })
}

// A lesson is one outcome, applied to the layout. Its methods report whether the run must be repeated.
type lesson struct {
	layout  *scratch.Layout
	outcome *Outcome
	trees   []string // the directories that count as the project; see treesAround
}

// isNewerThanRun reports whether the run took place in a copy from before that version of the layout.
func (l lesson) isNewerThanRun(version scratch.Version) bool {
	return l.outcome.layout != scratch.Latest && version > l.outcome.layout
}

// written copies a file that a test tried to change through a stand-in.
func (l lesson) written(path string) bool {
	view := l.layout.View(path, l.outcome.layout)
	if view.Kind != scratch.StandIn && view.Kind != scratch.BehindStandIn || !fspath.Within(view.At, l.trees...) || isInGit(path) {
		return false
	}
	l.layout.AddPath(path)
	return true
}

// read copies what a test needs in order to see a path as it is in the user's tree.
func (l lesson) read(kind InputKind, path string) bool {
	view := l.layout.View(path, l.outcome.layout)
	if view.Kind == scratch.Faithful || isInGit(path) {
		return false
	}
	if view.Kind == scratch.OwnLink {
		// The path leads through one of the user's own links, so what matters is the directory at the other end.
		target := fspath.Real(path)
		return target != path && fspath.Within(target, l.trees...) && l.layout.View(target, l.outcome.layout).Kind == scratch.Incomplete && l.read(kind, target)
	}
	info, err := os.Lstat(view.At)
	if err != nil {
		return false
	}
	isOurs := fspath.Within(view.At, l.trees...)
	switch {
	case view.Kind == scratch.Missing:
		l.layout.AddPath(view.At)
		return true

	case view.Kind == scratch.Incomplete:
		// A test opens a directory to list it, and a walk would skip the entries that are stand-ins, so they are copied. The
		// exception is a directory above the project. Tests list those only in search of some file, and they may be huge.
		if kind != Open || !isOurs && holdsAny(path, l.trees) {
			return false
		}
		l.layout.AddEntries(path)
		l.layout.Add(path, scratch.Ample())
		return true

	case info.IsDir() && view.Kind == scratch.StandIn && kind == Stat:
		// A walk begins with a stat, and goes no further if it finds a link, so the directory is copied. The exception is a
		// directory right below the root, such as /usr, which is not the project's data.
		if parent := filepath.Dir(path); !isOurs && parent == filepath.Dir(parent) {
			return false
		}
		l.layout.Add(path, scratch.Usual())
		return true

	case !isOurs:
		return false
	}

	// The test saw the original, so nothing was amiss if it only read. But a mutant may write there, which only a copy allows.
	if info.IsDir() {
		l.layout.Add(view.At, scratch.Usual())
	}
	if l.outcome.monitored || kind != Open {
		return false
	}
	// Without a monitor, nobody knows whether the test opened the file for writing, so it is copied whatever its size.
	l.layout.AddPath(path)
	return !l.outcome.Passed()
}

func isInGit(path string) bool {
	for dir := range fspath.Upward(path) {
		if filepath.Base(dir) == ".git" {
			return true
		}
	}
	return false
}
