package sandbox

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gomut/gomut/internal/trial/scratch"
)

// A runner's temporary directory lies beside the sandbox and not in it, under a name of three letters.
// The path of a Unix socket may have only about 100 bytes, and tests that make one below t.TempDir have few to spare.
// A file in the sandbox, whose name has this suffix, tells the janitor where the directory is.
const tempSuffix = ".temp"

func makeTemp(sandboxDir, runner string) (string, error) {
	for try := 0; ; try++ {
		name := strings.ToLower(rand.Text()[:min(3+try/8, 16)])
		dir := filepath.Join(filepath.Dir(sandboxDir), name)
		switch err := os.Mkdir(dir, 0o700); {
		case err == nil:
			return dir, os.WriteFile(filepath.Join(sandboxDir, runner+tempSuffix), []byte(name), 0o600)
		case !errors.Is(err, fs.ErrExist):
			return "", err
		}
	}
}

func removeTemps(sandboxDir string) (err error) {
	entries, _ := os.ReadDir(sandboxDir) // a sandbox that is gone has no more to say
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), tempSuffix) {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(sandboxDir, entry.Name()))
		if name := string(text); name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz234567") == "" {
			err = errors.Join(err, scratch.Remove(filepath.Join(filepath.Dir(sandboxDir), name)))
		}
	}
	return err
}

// emptyTemp undoes what the last process did to the temporary directory. It keeps the directory itself if it can,
// because Landlock grants access to a directory and not to its name. If a test has replaced the directory, the starters are
// closed, so that new ones are granted the new directory.
func (r *Runner) emptyTemp() error {
	info, err := os.Lstat(r.Temp)
	if err != nil || !info.IsDir() || !os.SameFile(info, r.tempInfo) {
		r.closeStarters()
		if err := errors.Join(scratch.Remove(r.Temp), os.Mkdir(r.Temp, 0o700)); err != nil {
			return err
		}
		r.tempInfo, err = os.Lstat(r.Temp)
		return err
	}
	if info.Mode() != r.tempInfo.Mode() {
		if err := os.Chmod(r.Temp, 0o700); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(r.Temp)
	for _, entry := range entries {
		err = errors.Join(err, scratch.Remove(filepath.Join(r.Temp, entry.Name())))
	}
	return err
}
