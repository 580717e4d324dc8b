// Package scratch keeps disposable copies of the user's tree for tests to run in.
//
// A copy mirrors the absolute path, so that "../testdata" and a search upwards for .git find what
// they do in the original. What tests are not seen to need is a link to the original.
package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Budget bounds what one call copies. The rest is linked.
type Budget struct {
	Files           int
	Bytes, FileSize int64
}

// Usual is the budget for what tests may need.
func Usual() Budget { return Budget{2000, 64 << 20, 8 << 20} }

// maxLinks bounds the neighbours that are linked in a directory above the copied ones.
const maxLinks = 1000

// A node is a directory, a file or, if link is set, a symbolic link.
type node struct {
	source   string
	link     string
	standIn  bool // the link stands for something that was not copied
	mode     fs.FileMode
	size     int64
	modTime  time.Time
	children map[string]*node
}

// A Layout says what the copies hold. It only grows, and is safe for concurrent use.
type Layout struct {
	mu      sync.RWMutex
	root    *node // its children are volumes, or on Unix the one directory "root"
	version int
}

// NewLayout returns a layout that holds nothing.
func NewLayout() *Layout {
	return &Layout{root: &node{mode: fs.ModeDir | 0o755, modTime: time.Unix(1e9, 0), children: map[string]*node{}}}
}

// split returns the names that lead to an absolute path in a copy.
func split(path string) []string {
	volume := filepath.VolumeName(path)
	names := strings.FieldsFunc(path[len(volume):], func(r rune) bool { return r == filepath.Separator })
	if volume == "" {
		return slices.Insert(names, 0, "root")
	}
	return slices.Insert(names, 0, strings.NewReplacer(":", "", `\`, "_").Replace(volume))
}

// IsSmall reports whether the usual budget covers all the files below dir.
func IsSmall(dir string) bool {
	left := Usual().Files
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if left--; left < 0 {
			return fs.SkipAll
		}
		return nil
	})
	return left >= 0
}

// Add makes the copies hold dir, and as much below it as the budget allows, the nearest first.
func (l *Layout) Add(dir string, budget Budget) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.version++
	names := split(dir)
	at := l.root.enter(names[0], filepath.VolumeName(dir)+string(filepath.Separator))
	for _, name := range names[1:] {
		at = at.enter(name, filepath.Join(at.source, name))
	}
	for queue := []*node{at}; len(queue) > 0 && budget.Files > 0; queue = queue[1:] {
		queue = append(queue, queue[0].copyChildren(&budget)...)
	}
}

// enter makes a child a directory of its own, with links to the original's entries.
func (n *node) enter(name, source string) *node {
	if child := n.children[name]; child != nil && child.children != nil {
		return child
	}
	child := &node{source: source, mode: fs.ModeDir | 0o755, modTime: n.modTime, children: map[string]*node{}}
	n.children[name] = child
	if dir, err := os.Open(source); err == nil {
		defer dir.Close()
		names, _ := dir.Readdirnames(maxLinks)
		for _, name := range names {
			child.standFor(name)
		}
	}
	return child
}

func (n *node) standFor(name string) {
	source := filepath.Join(n.source, name)
	n.children[name] = &node{source: source, link: source, standIn: true, mode: fs.ModeSymlink}
}

// copyChildren turns stand-ins into copies, and returns the subdirectories.
func (n *node) copyChildren(budget *Budget) (dirs []*node) {
	entries, _ := os.ReadDir(n.source) // what cannot be read, a test cannot read either
	for _, entry := range entries {
		name := entry.Name()
		if n.children[name] == nil {
			n.standFor(name)
		}
		child := n.children[name]
		info, err := entry.Info()
		switch {
		case err != nil || name == ".git" && entry.IsDir():
		case info.IsDir():
			if budget.Files--; budget.Files > 0 {
				dirs = append(dirs, n.enter(name, child.source))
			}
		case !child.standIn:
		case info.Mode()&fs.ModeSymlink != 0:
			if target, err := os.Readlink(child.source); err == nil {
				child.link, child.standIn = target, false
			}
		case info.Mode().IsRegular() && info.Size() <= min(budget.FileSize, budget.Bytes):
			budget.Files--
			budget.Bytes -= info.Size()
			*child = node{source: child.source, mode: info.Mode().Perm(), size: info.Size(), modTime: info.ModTime()}
		}
	}
	return dirs
}

// LinkedDir returns the directory on the way to path for which the copies only have a link, if any.
func (l *Layout) LinkedDir(path string) (string, bool) {
	link := l.firstLink(path)
	if !link.standIn {
		return "", false
	}
	info, err := os.Lstat(link.source)
	return link.source, err == nil && info.IsDir() && info.Name() != ".git"
}

// Links reports whether the way to path in a copy leads through a link, and so perhaps out of the copy.
func (l *Layout) Links(path string) bool { return l.firstLink(path).link != "" }

// firstLink returns the zero node if there is no link on the way to path.
func (l *Layout) firstLink(path string) node {
	l.mu.RLock()
	defer l.mu.RUnlock()
	at := l.root
	for _, name := range split(path) {
		if at = at.children[name]; at == nil {
			break
		}
		if at.link != "" {
			return *at
		}
	}
	return node{}
}

// find returns the node of an absolute path, or nil.
func (l *Layout) find(path string) *node {
	at := l.root
	for _, name := range split(path) {
		if at = at.children[name]; at == nil {
			break
		}
	}
	return at
}
