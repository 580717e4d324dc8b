package freshcopy

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// copyLink copies a symbolic link. Some tools edit sources in place, so the copy must not link to an original file: a link into
// the copied folders is redirected to the copy, and a link to a file outside them becomes a copy of that file. Any other link,
// such as one to an outside folder, keeps its target.
func (c *Copy) copyLink(path string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	if c.holds(target) {
		return os.Symlink(c.Path(target), c.Path(path))
	}
	if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
		return c.copyFile(path)
	}
	return os.Symlink(target, c.Path(path))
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
