package scratch

import (
	"os"
	"path/filepath"
)

// A View says how a path in a copy differs from the original.
type View struct {
	Kind ViewKind
	// At is the original of the stand-in or link on the way to the path, or of the first name that is missing.
	At string
}

// A ViewKind is one of the ways in which a path can appear in a copy.
type ViewKind int

// The kinds of View.
const (
	Faithful      ViewKind = iota // it is a copy, or it does not exist in the original either
	Incomplete                    // it is a real directory in the copy, but some of its entries are stand-ins or missing
	StandIn                       // it is a link where the original is not, so a walk does not enter it
	BehindStandIn                 // it is the original itself, reached through a stand-in
	OwnLink                       // it is one of the user's own symbolic links, or lies behind one
	Missing                       // it may exist in the original, in a directory with too many entries for stand-ins
)

// View says how a path appeared in the copies of some version. Git's own directory always has a stand-in,
// which counts as faithful: it can be very large, and tests have no business walking it.
func (l *Layout) View(path string, version Version) View {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if version == Latest {
		version = l.version
	}
	names, at := split(path), l.root
	for i, name := range names {
		child := at.children[name]
		switch {
		case child == nil && !at.partial:
			return View{}
		case child == nil || child.added > version:
			return View{Missing, filepath.Join(at.source, name)}
		case child.wasStandIn(version) && i < len(names)-1:
			return View{BehindStandIn, child.source}
		case child.wasStandIn(version) && !child.staysStandIn():
			return View{StandIn, child.source}
		case child.standIn:
			return View{}
		case child.link != "":
			return View{OwnLink, child.source}
		}
		at = child
	}
	if at.partial {
		return View{Incomplete, at.source}
	}
	for _, child := range at.children {
		if child.added > version || child.wasStandIn(version) && !child.staysStandIn() {
			return View{Incomplete, at.source}
		}
	}
	return View{}
}

func (n *node) wasStandIn(version Version) bool { return n.standIn || n.copied > version }

// staysStandIn reports whether the original is something that is never copied.
func (n *node) staysStandIn() bool {
	if !n.standIn {
		return false
	}
	info, err := os.Lstat(n.source)
	if err != nil {
		return true
	}
	return info.IsDir() && info.Name() == ".git" || !info.IsDir() && !info.Mode().IsRegular() && info.Mode()&os.ModeSymlink == 0
}

// Links reports whether the way to path in a copy leads through a link, and so perhaps out of the copy.
func (l *Layout) Links(path string) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	at := l.root
	for _, name := range split(path) {
		if at = at.children[name]; at == nil || at.link != "" {
			return at != nil
		}
	}
	return false
}
