package reuse

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial"
)

// This file computes the digest of each file, directory or variable that a test has read. A stored verdict holds only while all
// the digests in its evidence stay the same.

// changed is the digest of a file that was written during the run. Nobody knows which contents the tests saw, so firstChanged
// treats it as different from every digest, including itself.
const changed = "changed"

// maxHashed is the size above which a file's digest is made of its size and modification time, and not its contents.
const maxHashed = 32 << 20

// volatile matches the variables that never count as an input: gomut sets them, or they differ between two runs of one command.
var volatile = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|TMPDIR|TMP|TEMP|GOTMPDIR|GOMUT_(MUTANT|WORKER|BLOCK))$`)

// incidental matches variables that CI services, terminals and login sessions set. They count as an input if a test asks for
// one by name, but are left out of the digest of the whole environment, which would otherwise differ in nearly every run.
var incidental = regexp.MustCompile(`^((GITHUB|RUNNER|ACTIONS|CI|GITLAB|KUBERNETES|SSH|XDG_SESSION|TERM|TMUX|VSCODE)_.*|` +
	`HOSTNAME|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|WINDOWID|TMUX|COLUMNS|LINES)$`)

// A view computes the digest of each file or variable once, and remembers it. To see later changes, make a new view. It is safe
// for concurrent use.
type view struct {
	*Cache
	digests memo[trial.Input, string]
}

// holds reports whether all the reads are as they were.
func (v *view) holds(reads []read) bool {
	_, found := v.firstChanged(reads)
	return !found
}

func (v *view) firstChanged(reads []read) (first read, found bool) {
	for _, r := range reads {
		if r.Digest == changed || r.Digest != v.digest(r) {
			return r, true
		}
	}
	return first, false
}

func (v *view) digest(r read) string {
	name := r.Name
	if r.Module != "" {
		root, ok := v.roots[r.Module]
		if !ok {
			return changed
		}
		name = filepath.Join(root, filepath.FromSlash(name))
	}
	return v.digests.get(trial.Input{Kind: r.Kind, Name: name}, func() string {
		switch r.Kind {
		case trial.Variable:
			value, isSet := os.LookupEnv(name)
			return hashOf(value, strconv.FormatBool(isSet))
		case environment:
			return hashOf(slices.DeleteFunc(slices.Sorted(slices.Values(os.Environ())), func(entry string) bool {
				name, _, _ := strings.Cut(entry, "=")
				return volatile.MatchString(name) || incidental.MatchString(name)
			})...)
		case wholeTree:
			return v.digestTree(name, map[string]bool{})
		}
		return v.digestFile(name, r.Kind)
	})
}

// digestFile covers a regular file's contents, its executable bit and, if it is a link, its target. For a directory that was
// opened, it covers the names and types of the entries.
func (c *Cache) digestFile(path string, kind trial.InputKind) string {
	target, _ := os.Readlink(path) // Most files are no links, and have an empty target.
	info, err := os.Stat(path)
	switch {
	case err != nil && c.wasRearranged(filepath.Dir(path)):
		return changed
	case err != nil:
		return "absent" + target
	case info.IsDir() && kind == trial.Open:
		return c.digestEntries(path, func(entry fs.DirEntry) string { return entry.Type().String() })
	case !info.Mode().IsRegular():
		return info.Mode().Type().String()
	case c.isNewer(info):
		return changed
	case info.Size() > maxHashed:
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	hash := xxhash.New()
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		_, _ = io.Copy(hash, file)
	}
	return fmt.Sprintf("%x %t%s", hash.Sum64(), info.Mode()&0o100 != 0, target)
}

// digestTree covers everything below a directory except .git, and follows links. To end cycles, seen holds the real paths of
// the directories that it has entered.
func (c *Cache) digestTree(dir string, seen map[string]bool) string {
	resolved, _ := filepath.EvalSymlinks(dir) // A missing directory has no entries.
	if seen[resolved] {
		return "seen"
	}
	seen[resolved] = true
	return c.digestEntries(dir, func(entry fs.DirEntry) string {
		path := filepath.Join(dir, entry.Name())
		if entry.Name() == ".git" {
			return ""
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return c.digestTree(path, seen)
		}
		return c.digestFile(path, trial.Open)
	})
}

// digestEntries combines the digests of a directory's entries. It leaves out gomut's own files, the go command's caches, and
// entries whose digest is empty. If no entry is left, the result is empty too, so that a new directory which holds only reports
// does not change the digest of the tree around it.
func (c *Cache) digestEntries(dir string, digest func(fs.DirEntry) string) string {
	entries, _ := os.ReadDir(dir) // What cannot be listed is empty to the tests too.
	var parts []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); c.outputs[path] || c.isGoCache(path) {
			continue
		}
		if d := digest(entry); d != "" {
			parts = append(parts, entry.Name(), d)
			if d == changed {
				return changed
			}
		}
	}
	switch {
	case c.wasRearranged(dir):
		return changed
	case len(parts) == 0:
		return ""
	}
	return hashOf(parts...)
}

// isGoCache reports whether path is a directory that the go command fills as it builds. CI services that cache only
// what is inside the checkout make people put these in the module, where they would change its digest in every run.
func (c *Cache) isGoCache(path string) bool {
	env := c.project.Go.Env
	caches := []string{env["GOCACHE"], env["GOMODCACHE"]}
	if gopath := filepath.SplitList(env["GOPATH"]); len(gopath) > 0 {
		caches = append(caches, filepath.Join(gopath[0], "pkg", "sumdb"))
	}
	return slices.ContainsFunc(caches, func(cache string) bool {
		// Comparing the last elements first spares nearly all paths the search for links.
		return filepath.Base(cache) == filepath.Base(path) && fspath.Real(filepath.Clean(cache)) == fspath.Real(path)
	})
}

// wasRearranged reports whether a directory of the project has lost or gained an entry during the run, which only the
// directory's own modification time shows. It is false for a directory that holds one of gomut's outputs, since gomut itself
// changes that time.
func (c *Cache) wasRearranged(dir string) bool {
	for output := range c.outputs {
		if filepath.Dir(output) == dir {
			return false
		}
	}
	for _, root := range c.roots {
		if fspath.Within(dir, root) {
			info, err := os.Stat(dir)
			if err != nil {
				return dir != root && c.wasRearranged(filepath.Dir(dir))
			}
			return c.isNewer(info)
		}
	}
	return false
}

// isNewer reports whether a file was written during the run. A time in the future comes from a wrong clock, and does not count.
func (c *Cache) isNewer(info fs.FileInfo) bool {
	return info.ModTime().After(c.began) && !info.ModTime().After(time.Now())
}
