//go:build unix

package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceKeepsLinkAndPermissions(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "new", "file"), filepath.Join(dir, "link")
	if err := errors.Join(Replace(file, "first"), os.Chmod(file, 0o600), os.Symlink(file, link), Replace(link, "second")); err != nil {
		t.Fatal(err)
	}
	if text, err := os.ReadFile(file); string(text) != "second" {
		t.Errorf("the link's target holds %q (%v)", text, err)
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions were not kept: %v, %v", info, err)
	}
	if entries, err := os.ReadDir(filepath.Dir(file)); len(entries) != 1 {
		t.Errorf("the directory holds %v (%v)", entries, err)
	}
}
