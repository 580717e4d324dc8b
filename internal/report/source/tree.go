// Package source finds the files that mutants lie in, gives each a path for terminals and a path for CI services, and makes the
// diffs that reports show.
package source

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
)

// A Tree is the modules of a run as seen from a working directory. It is not safe for concurrent use.
type Tree struct {
	roots     result.Roots
	dir       string
	repo      string // the git root, or dir where there is none
	files     map[fileKey]*File
	repoPaths map[string]bool // the values of File.RepoPath that are taken
}

type fileKey struct{ module, file string }

// NewTree returns the tree of roots seen from dir.
func NewTree(roots result.Roots, dir string) *Tree {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return &Tree{
		roots:     roots,
		dir:       dir,
		repo:      cmp.Or(fspath.GitRoot(dir), fspath.GitRoot(fspath.Real(dir)), dir),
		files:     map[fileKey]*File{},
		repoPaths: map[string]bool{},
	}
}

// File returns the file that m lies in, whether or not it can be read.
func (t *Tree) File(m *result.Mutant) *File {
	key := fileKey{m.Module, m.File}
	f := t.files[key]
	if f == nil {
		f = t.locate(m)
		t.files[key] = f
		t.repoPaths[f.RepoPath] = true
	}
	return f
}

// Position returns "file:line:column", which terminals and editors make a link of.
func (t *Tree) Position(m *result.Mutant) string {
	return fmt.Sprintf("%s:%d:%d", t.File(m).Path, m.Line, m.Column)
}

func (t *Tree) locate(m *result.Mutant) *File {
	f := &File{Path: t.roots.Path(m, t.dir), RepoPath: m.File, abs: t.roots.Abs(m)}
	if f.abs != "" {
		f.RepoPath = cmp.Or(filepath.ToSlash(fspath.BelowReal(t.repo, f.abs)), m.File)
	}
	// Two modules outside the repository may have files of the same name, so the later one gets its module's path in front.
	if t.repoPaths[f.RepoPath] {
		f.RepoPath = path.Join(m.Module, m.File)
	}
	return f
}

// A Group is the mutants of one file.
type Group struct {
	File    *File
	Mutants []*result.Mutant
}

// ByFile groups mutants by their file, keeping their order.
func (t *Tree) ByFile(mutants []result.Mutant) []Group {
	var groups []Group
	index := map[*File]int{}
	for i := range mutants {
		f := t.File(&mutants[i])
		at, ok := index[f]
		if !ok {
			at, index[f] = len(groups), len(groups)
			groups = append(groups, Group{File: f})
		}
		groups[at].Mutants = append(groups[at].Mutants, &mutants[i])
	}
	return groups
}

// Intact reports whether the file still holds every mutant of the group.
func (g Group) Intact() bool {
	for _, m := range g.Mutants {
		if !g.File.Holds(m) {
			return false
		}
	}
	return true
}

// Abs returns the absolute path of a module's file or folder, or "" if the module is not on this machine.
func (t *Tree) Abs(module, name string) string {
	return t.roots.Abs(&result.Mutant{Module: module, File: name})
}
