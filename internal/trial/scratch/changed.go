package scratch

import (
	"os"
	"path/filepath"
)

// Changed reports whether anything in the copy has been written, made or removed since the last Restore.
func (c *Copy) Changed() bool {
	if quiet, known := c.watcher.isQuiet(); known {
		return !quiet
	}
	c.layout.mu.RLock()
	defer c.layout.mu.RUnlock()
	return c.version != c.layout.version || differs(c.dir, c.layout.root)
}

// differs reports whether anything at or below path is not as n says. It need not list directories: Restore sets each one's
// modification time to a known value, which a new or removed entry changes.
func differs(path string, n *node) bool {
	info, err := os.Lstat(path)
	if err != nil || !n.describes(path, info) || n.children != nil && !info.ModTime().Equal(n.modTime) {
		return true
	}
	for name, child := range n.children {
		if differs(filepath.Join(path, name), child) {
			return true
		}
	}
	return false
}
