package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// A Target is one --report FORMAT[=PATH].
type Target struct {
	Format Format
	Path   string // "" for standard output
}

// UnmarshalText reads FORMAT[=PATH]. The PATH "-" is standard output.
func (t *Target) UnmarshalText(text []byte) error {
	name, path, hasPath := strings.Cut(string(text), "=")
	format, err := Writer{}.definition(Format(name))
	switch {
	case err != nil:
		return err
	case !hasPath:
		path = format.defaultPath
	case path == "":
		return fmt.Errorf("%q has no path after the =: name a file, or leave the = out", text)
	case path == "-":
		path = ""
	}
	*t = Target{format.name, path}
	return nil
}

// String returns the target as it is written on the command line.
func (t Target) String() string {
	if t.Path != "" {
		return string(t.Format) + "=" + t.Path
	}
	if format, err := (Writer{}).definition(t.Format); err == nil && format.defaultPath != "" {
		return string(t.Format) + "=-"
	}
	return string(t.Format)
}

// Validate finds, before a long run, what would keep its reports from being written. It leaves no file behind.
// Relative paths start at dir.
func Validate(targets []Target, dir string) error {
	taken := map[string]Target{}
	for _, t := range targets {
		place := "standard output"
		if t.Path != "" {
			place = fspath.From(dir, t.Path)
			if err := writable(place, os.IsPathSeparator(t.Path[len(t.Path)-1])); err != nil {
				return fmt.Errorf("--report %s: %w; choose another path", t, err)
			}
		}
		if other, ok := taken[place]; ok {
			return fmt.Errorf("--report %s and --report %s both write to %s: give one a file of its own, as in --report %s=FILE", other, t, place, t.Format)
		}
		taken[place] = t
	}
	return nil
}

// writable checks that a report could be written to path, without changing a file that is there.
func writable(path string, endsInSlash bool) error {
	info, err := os.Stat(path)
	switch {
	case endsInSlash || err == nil && info.IsDir():
		return fmt.Errorf("%s names a directory", path)
	case errors.Is(err, fs.ErrNotExist):
		return creatable(filepath.Dir(path))
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return nil // To open and close a named pipe would give its reader an end of file.
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return f.Close()
}

// creatable checks that a file can be made in dir. It tries the nearest directory that exists, since Write makes the others.
func creatable(dir string) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		return creatable(filepath.Dir(dir))
	}
	f, err := os.CreateTemp(dir, ".gomut-")
	if err != nil {
		return fmt.Errorf("cannot create a file in %s: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}
