package trial

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gomut/gomut/internal/sys/fspath"
)

// A Room says where a suite may write, beyond what every suite gets: its scratch copy, a temporary directory and Go's caches.
type Room struct {
	Home    bool // an empty, writable home directory
	Temp    TempAccess
	InPlace bool // to run in the user's directory, which only a confined process may
	// Bare takes away even Go's caches and all devices but the null device. Every attempt to change a file outside the worker's
	// directories then counts as denied, even one that would fail anyway.
	Bare bool `json:",omitempty"`
}

// TempAccess says how much of the system's temporary directory is writable.
type TempAccess int

// The kinds of TempAccess. They differ only where the user's code lies in that directory.
const (
	NoTemp     TempAccess = iota
	BesideCode            // what is there already, but for the user's code and home
	WholeTemp
)

// SystemTemp returns the temporary directories that all programs share.
func SystemTemp() []string {
	return slices.Compact([]string{fspath.Real(os.TempDir()), fspath.Real("/tmp"), fspath.Real("/var/tmp")})
}

// CodeIsInTemp reports whether WholeTemp would expose the user's code.
func (p *Pool) CodeIsInTemp() bool {
	return slices.ContainsFunc(SystemTemp(), func(temp string) bool { return holdsAny(temp, p.trees()) })
}

// devices returns the devices that tests may write to. With all of /dev, a mutant that runs as root could write to a disk.
func devices() []string {
	return []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/ptmx", "/dev/pts"}
}

// writableIn returns the paths, beyond a worker's own, to which a trial may write.
func (p *Pool) writableIn(room Room) []string {
	if room.Bare {
		return []string{os.DevNull}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.writable[room] == nil {
		env, trees := p.project.Go.Env, p.trees()
		paths := devices()
		for _, dir := range []string{"/dev/shm", env["GOCACHE"], env["GOMODCACHE"], filepath.Join(env["GOMODCACHE"], "cache")} {
			if !holdsAny(fspath.Real(dir), trees) {
				paths = append(paths, dir)
			}
		}
		for _, temp := range SystemTemp() {
			switch room.Temp {
			case BesideCode:
				home, _ := os.UserHomeDir()
				paths = append(paths, beside(temp, append(trees, fspath.Real(home)))...)
			case WholeTemp:
				paths = append(paths, temp)
			case NoTemp:
			}
		}
		p.writable[room] = append(paths, p.allowWrite...)
	}
	return p.writable[room]
}

// beside returns the fewest paths that cover everything in dir except the given trees.
func beside(dir string, trees []string) (paths []string) {
	if !holdsAny(dir, trees) {
		return []string{dir}
	}
	if slices.Contains(trees, dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || entry.Type().IsRegular() {
			paths = append(paths, beside(filepath.Join(dir, entry.Name()), trees)...)
		}
	}
	return paths
}

func holdsAny(dir string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return fspath.Within(path, dir) })
}
