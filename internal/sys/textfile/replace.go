package textfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// Replace makes text the contents of the named file, which it creates if need be.
// The file is replaced in one step, so a full disk or a signal leaves the old contents whole.
// It keeps its permissions, and a symbolic link to it stays a link.
func Replace(name, text string) error {
	name = fspath.Real(name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	draft := name + "." + rand.Text()
	defer os.Remove(draft)
	err := os.WriteFile(draft, []byte(text), 0o666)
	if old, statErr := os.Stat(name); statErr == nil {
		err = errors.Join(err, os.Chmod(draft, old.Mode().Perm()))
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, name)
}
