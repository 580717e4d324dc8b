// Package scratch keeps disposable copies of the user's tree for tests to run in.
//
// A copy mirrors the absolute path, so that "../testdata" and a search upwards for .git find what
// they do in the original. What tests are not seen to need is a stand-in: a symbolic link to the original.
package scratch

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Budget bounds what one call of [Layout.Add] copies. The rest gets stand-ins.
type Budget struct {
	Files           int
	Bytes, FileSize int64 // for all files together, and for each
}

// Usual is the budget for what tests may need.
func Usual() Budget { return Budget{2000, 64 << 20, 8 << 20} }

// Ample is the budget for what tests are known to need.
func Ample() Budget { return Budget{100_000, 1 << 30, 1 << 30} }

// maxStandIns bounds the stand-ins in a directory whose entries no test is known to need, such as /tmp.
const maxStandIns = 1000

// A Version counts the changes to a Layout.
type Version int

// Latest stands for the version that a Layout has at the time.
const Latest Version = 0

// A node is a directory, a file or, if link is set, a symbolic link.
type node struct {
	source   string // the absolute path of the original
	link     string
	standIn  bool // the link stands for something that was not copied
	mode     fs.FileMode
	size     int64
	modTime  time.Time
	children map[string]*node // nil unless it is a directory
	partial  bool             // the original directory may have more entries

	// The layout may grow while a trial runs. These let [Layout.View] tell how the node appeared in the version that the trial
	// had.
	added, copied Version // when the name first appeared, and when it stopped being a stand-in
}

// A Layout says what the copies hold. It only grows, and is safe for concurrent use.
type Layout struct {
	mu      sync.RWMutex
	root    *node // its children are volumes, or on Unix the one directory "root"
	version Version
	changed bool // the current call of grow has changed something
	files   int
	bytes   int64
}

// NewLayout returns a layout that holds nothing.
func NewLayout() *Layout {
	return &Layout{version: 1, root: &node{mode: fs.ModeDir | 0o755, modTime: time.Unix(1e9, 0), children: map[string]*node{}}}
}

// Size returns how many files and directories each copy holds, and how many bytes.
func (l *Layout) Size() (files int, bytes int64) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.files, l.bytes
}

// split returns the names that lead to an absolute path in a copy.
func split(path string) []string {
	volume := filepath.VolumeName(path)
	names := strings.FieldsFunc(path[len(volume):], func(r rune) bool { return r == filepath.Separator })
	if volume == "" {
		return slices.Insert(names, 0, "root")
	}
	// No host or share has a plus sign in its name, so [Copy.Original] can undo this for a volume such as \\host\share.
	return slices.Insert(names, 0, strings.NewReplacer(":", "", `\`, "+").Replace(volume))
}

// IsSmall reports whether the usual budget covers all the files below dir.
func IsSmall(dir string) bool {
	left := Usual().Files
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		left--
		if left < 0 {
			return fs.SkipAll
		}
		return nil
	})
	return left >= 0
}

// Add makes the copies hold dir, and as much below it as the budget allows, the nearest first.
// It returns the version at which the last of that was copied, by this call or an earlier one.
func (l *Layout) Add(dir string, budget Budget) (complete Version) {
	l.grow(dir, func(at *node) {
		complete = at.copied
		for queue := []*node{at}; len(queue) > 0 && budget.Files > 0; queue = queue[1:] {
			queue = append(queue, l.copyChildren(queue[0], &budget)...)
			for _, child := range queue[0].children {
				complete = max(complete, child.copied)
			}
		}
	})
	return complete
}

// AddEntries makes the copies hold all that is directly in dir, whatever its size.
func (l *Layout) AddEntries(dir string) {
	l.grow(dir, func(at *node) { l.copyChildren(at, &Budget{math.MaxInt, math.MaxInt64, math.MaxInt64}) })
}

// AddPath makes the copies hold one file, whatever its size, or one directory with stand-ins for its entries.
func (l *Layout) AddPath(path string) {
	l.grow(filepath.Dir(path), func(at *node) {
		if info, err := os.Lstat(path); err == nil {
			l.copyChild(at, info, &Budget{math.MaxInt, math.MaxInt64, math.MaxInt64})
		}
	})
}

// grow makes dir and its ancestors real directories in the copies, and calls add to put more into dir. The version goes up if
// anything has changed.
func (l *Layout) grow(dir string, add func(*node)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changed = false
	l.version++
	names := split(dir)
	at := l.enter(l.root, names[0], filepath.VolumeName(dir)+string(filepath.Separator))
	for _, name := range names[1:] {
		at = l.enter(at, name, filepath.Join(at.source, name))
	}
	add(at)
	if !l.changed { // a new version would make every copy check all its files
		l.version--
	}
}

// put gives a directory a new entry, or replaces a stand-in.
func (l *Layout) put(dir *node, name string, child *node) *node {
	child.added = l.version
	if old := dir.children[name]; old != nil {
		child.added = old.added
	} else {
		l.files++
	}
	if !child.standIn {
		child.copied = l.version
	}
	dir.children[name], l.changed = child, true
	l.bytes += child.size
	return child
}

// enter makes a child of parent a real directory, with stand-ins for the original's entries, unless it is one already.
func (l *Layout) enter(parent *node, name, source string) *node {
	if child := parent.children[name]; child != nil && child.children != nil {
		return child
	}
	child := l.put(parent, name, &node{source: source, mode: fs.ModeDir | 0o755, modTime: parent.modTime, children: map[string]*node{}})
	if dir, err := os.Open(source); err == nil {
		defer dir.Close()
		names, _ := dir.Readdirnames(maxStandIns)
		child.partial = len(names) == maxStandIns
		for _, name := range names {
			l.standFor(child, name)
		}
	}
	return child
}

// standFor returns a directory's entry, and adds a stand-in for it if there is none.
func (l *Layout) standFor(dir *node, name string) *node {
	if child := dir.children[name]; child != nil {
		return child
	}
	source := filepath.Join(dir.source, name)
	return l.put(dir, name, &node{source: source, link: source, standIn: true, mode: fs.ModeSymlink})
}

// copyChildren turns a directory's stand-ins into copies, and returns the subdirectories.
func (l *Layout) copyChildren(dir *node, budget *Budget) (subdirs []*node) {
	entries, _ := os.ReadDir(dir.source) // what cannot be read, a test cannot read either
	dir.partial = false
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		if child := l.copyChild(dir, info, budget); child.children != nil {
			subdirs = append(subdirs, child)
		}
	}
	return subdirs
}

// copyChild replaces one stand-in by a copy, if the budget allows, and returns the entry either way.
func (l *Layout) copyChild(dir *node, info fs.FileInfo, budget *Budget) *node {
	name := info.Name()
	child := l.standFor(dir, name)
	switch {
	case !child.standIn || name == ".git" && info.IsDir():
	case info.IsDir():
		budget.Files--
		if budget.Files > 0 {
			return l.enter(dir, name, child.source)
		}
	case info.Mode()&fs.ModeSymlink != 0:
		if target, err := os.Readlink(child.source); err == nil {
			return l.put(dir, name, &node{source: child.source, link: target, mode: fs.ModeSymlink})
		}
	case info.Mode().IsRegular() && info.Size() <= min(budget.FileSize, budget.Bytes):
		budget.Files--
		budget.Bytes -= info.Size()
		return l.put(dir, name, &node{source: child.source, mode: info.Mode().Perm(), size: info.Size(), modTime: info.ModTime()})
	}
	return child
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
