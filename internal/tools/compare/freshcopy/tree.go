package freshcopy

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// copyTree copies files, folders and links, and makes the copies writable. It leaves out .git, sockets, pipes and files that vanish.
func (c *Copy) copyTree(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || path == c.to):
			return filepath.SkipDir
		case entry.IsDir():
			err = os.MkdirAll(c.Path(path), 0o777)
		case entry.Type() == fs.ModeSymlink:
			err = c.copyLink(path)
		case entry.Type().IsRegular() && entry.Name() != ".git":
			err = c.copyFile(path)
		}
		// A file exists already if it is also reached through a link.
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) {
			return nil
		}
		return err
	})
}

// copyLink copies a symbolic link. Some tools edit sources in place, so the copy must not link to an original source file.
func (c *Copy) copyLink(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return err
	case c.holds(target):
		return os.Symlink(c.Path(target), c.Path(path))
	case info.Mode().IsRegular():
		return c.copyFile(path)
	case fspath.Within(c.from, target) || fspath.Within(c.to, target):
		return nil // The link is left out, since a folder above the modules or the copy may be the whole disk.
	case !holdsGoFiles(target): // No tool edits data, and there may be a lot of it.
		return os.Symlink(target, c.Path(path))
	}
	// The link stays a link, because ./... does not follow one, and would match more packages in a real folder.
	c.roots = append(c.roots, target)
	if err := c.copyTree(target); err != nil {
		return err
	}
	return os.Symlink(c.Path(target), c.Path(path))
}

func holdsGoFiles(dir string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // What cannot be listed counts as empty.
		if found = filepath.Ext(path) == ".go"; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func (c *Copy) copyFile(path string) error {
	original, err := os.Open(path)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	}
	duplicate, err := os.OpenFile(c.Path(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(duplicate, original)
	return errors.Join(err, duplicate.Close())
}
