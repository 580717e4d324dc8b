package scratch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A Copy is one worker's instance of a Layout.
type Copy struct {
	layout  *Layout
	dir     string
	version Version
	watcher *watcher
}

// NewCopy returns a copy in dir. It is empty until the first Restore. A watched copy is restored faster,
// where the system can report changes, at the price of an inotify instance.
func (l *Layout) NewCopy(dir string, isWatched bool) *Copy {
	return &Copy{layout: l, dir: dir, watcher: newWatcher(isWatched)}
}

// Version returns the version of the layout that the last Restore gave the copy.
func (c *Copy) Version() Version { return c.version }

// Close releases the copy, and leaves its files to the caller.
func (c *Copy) Close() { c.watcher.close() }

// Path returns the place in the copy of an absolute path.
func (c *Copy) Path(original string) string {
	return filepath.Join(c.dir, filepath.Join(split(original)...))
}

// Original undoes Path. It reports false if the path does not lie in the copy.
func (c *Copy) Original(path string) (string, bool) {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path, c.dir+separator)
	volume, rest, _ := strings.Cut(rest, separator)
	if volume == "root" {
		return separator + rest, ok
	}
	if strings.HasPrefix(volume, "++") {
		return strings.ReplaceAll(volume, "+", `\`) + separator + rest, ok
	}
	return volume + ":" + separator + rest, ok
}

// Replace gives the copy of a file other contents, until the next Restore. A nil text removes it.
func (c *Copy) Replace(original string, text []byte) error {
	c.layout.mu.RLock()
	defer c.layout.mu.RUnlock()
	// If the directory is not a real one in the copy, nothing is written, since the write could reach the user's file through a
	// link.
	if dir := c.layout.find(filepath.Dir(original)); dir == nil || dir.children == nil {
		return nil
	}
	path := c.Path(original)
	if err := os.RemoveAll(path); err != nil || text == nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

// Restore undoes every change since the last call.
func (c *Copy) Restore() error {
	c.layout.mu.RLock()
	defer c.layout.mu.RUnlock()
	changed, known := c.watcher.changes()
	if known && len(changed) == 0 && c.version == c.layout.version {
		return nil
	}
	defer c.watcher.changes() // so that the repairs are not taken for damage next time
	if !known || c.version != c.layout.version {
		c.version = c.layout.version
		return c.repair(c.dir, c.layout.root, nil)
	}
	// Repair from the top, since a changed directory's parent may have become a link to anywhere.
	onTheWay := map[string]bool{}
	for _, dir := range changed {
		for ; len(dir) >= len(c.dir) && !onTheWay[dir]; dir = filepath.Dir(dir) {
			onTheWay[dir] = true
		}
	}
	return c.repair(c.dir, c.layout.root, onTheWay)
}

// repair makes path match n. If only is not nil, it skips each directory that is not listed there and whose modification time
// is unchanged.
func (c *Copy) repair(path string, n *node, only map[string]bool) error {
	info, err := os.Lstat(path)
	exists := err == nil
	if exists && !n.describes(path, info) {
		if err := Remove(path); err != nil {
			return err
		}
		exists = false
	}
	switch {
	case n.children != nil && !exists:
		if err := os.Mkdir(path, 0o755); err != nil {
			return err
		}
		return c.repairDir(path, n, true, nil)
	case n.children != nil:
		isStale := !info.ModTime().Equal(n.modTime)
		if only != nil && !only[path] && !isStale {
			return nil
		}
		return c.repairDir(path, n, isStale, only)
	case exists:
		return nil
	case n.link != "":
		err := os.Symlink(c.linkTarget(n), path)
		if runtime.GOOS == "windows" { // where few users may make links
			return nil
		}
		return err
	}
	return n.write(path)
}

// repairDir repairs a directory's entries. If entriesChanged is set, it first removes those that the layout does not have.
func (c *Copy) repairDir(path string, n *node, entriesChanged bool, only map[string]bool) error {
	if entriesChanged {
		c.watcher.add(path) // it may be another directory by the same name
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			if n.children[entry.Name()] == nil {
				err = errors.Join(err, Remove(filepath.Join(path, entry.Name())))
			}
		}
		if err != nil {
			return err
		}
	}
	for name, child := range n.children {
		if child.standIn && !entriesChanged && only != nil {
			continue
		}
		if err := c.repair(filepath.Join(path, name), child, only); err != nil {
			return err
		}
	}
	return os.Chtimes(path, time.Time{}, n.modTime)
}

// describes reports whether path is as n says. It need not read a file: the copy is given its original's modification time, and
// any write changes that.
func (n *node) describes(path string, info fs.FileInfo) bool {
	switch {
	case n.children != nil:
		return info.IsDir() && info.Mode().Perm()&0o700 == 0o700
	case n.link != "":
		target, err := os.Readlink(path)
		return err == nil && strings.HasSuffix(target, n.link)
	}
	return info.Mode() == n.mode && info.Size() == n.size && info.ModTime().Equal(n.modTime)
}

// linkTarget returns the target for a link in the copy. One of the user's own links with an absolute target is redirected to
// the target's place in the copy, if it has one.
func (c *Copy) linkTarget(n *node) string {
	if !n.standIn && filepath.IsAbs(n.link) && c.layout.find(n.link) != nil {
		return c.Path(n.link)
	}
	return n.link
}

func (n *node) write(path string) error {
	from, err := os.Open(n.source)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil // a test could not read the original either
	} else if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chmod(path, n.mode), os.Chtimes(path, time.Time{}, n.modTime))
}

// Remove is [os.RemoveAll] that read-only directories do not stop.
func Remove(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what remains
		}
		return nil
	})
	return os.RemoveAll(path)
}
