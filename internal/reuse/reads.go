package reuse

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/project"
	"github.com/gomut/gomut/internal/textfile"
	"github.com/gomut/gomut/internal/trial"
)

// evidence is what some runs read, and what the user was told of them.
type evidence struct {
	Reads   []read   `json:"reads"`
	Notices []string `json:"notices,omitempty"`
}

// A read is an input in a form that holds in another checkout, and its digest at the time.
type read struct {
	Kind   trial.InputKind `json:"kind"`
	Module string          `json:"module,omitempty"` // Name starts at its root
	Name   string          `json:"name,omitempty"`
	Digest string          `json:"digest"`
}

// Kinds of read that stand in for what was not recorded.
const (
	wholeTree   trial.InputKind = "tree"
	environment trial.InputKind = "environ"
)

// changed is the digest of a file that was written during the run. It equals no other, nor itself.
const changed = "changed"

// maxHashed is the size above which a file is known by its size and time.
const maxHashed = 32 << 20

func openFile(path string) trial.Input { return trial.Input{Kind: trial.Open, Name: path} }

// volatile matches the variables that gomut sets, or that differ between two runs of one job.
var volatile = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|TMPDIR|TMP|TEMP|GOTMPDIR|GOMUT_(MUTANT|WORKER|BLOCK))$`)

// incidental matches those that a test is only taken to depend on if it asks for them by name.
var incidental = regexp.MustCompile(`^((GITHUB|RUNNER|ACTIONS|CI|GITLAB|KUBERNETES|SSH|XDG_SESSION|TERM|TMUX|VSCODE)_.*|` +
	`HOSTNAME|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|WINDOWID|TMUX|COLUMNS|LINES)$`)

// reads converts the inputs of a suite's runs.
func (c *Cache) reads(suite *project.Suite, inputs trial.Inputs) (reads []read) {
	unseen, goEnv := c.usesCgo(suite), c.project.Go.Env
	for input := range inputs {
		within := func(dirs ...string) bool {
			return slices.ContainsFunc(dirs, func(dir string) bool { return trial.Within(dir, input.Name) })
		}
		switch {
		case input.Kind == trial.Unseen:
			unseen = true
		case input.Kind == trial.Variable:
			if !volatile.MatchString(input.Name) {
				reads = append(reads, read{Kind: input.Kind, Name: input.Name})
			}
		case within(suite.Module.Dir) || !within("/proc", "/sys", "/dev", goEnv["GOCACHE"]) && !slices.Contains(trial.SystemTemp(), input.Name):
			reads = append(reads, c.locate(suite, input)...)
			// Package os reports the start of a program as the opening of its file.
			if info, err := os.Stat(input.Name); err == nil && input.Kind == trial.Open && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
				unseen = true
			}
		}
	}
	if unseen {
		for _, pkg := range suite.Links {
			if pkg.Module.Version == "" && (!pkg.Standard || pkg.Named) {
				reads = append(reads, c.treeOf(pkg))
			}
		}
		reads = append(reads, c.treeOf(suite.Package))
	}
	if unseen || c.suiteCode(suite).listsEnviron {
		reads = append(reads, read{Kind: environment})
	}
	return reads
}

// treeOf names a package's module or, in the standard library, the package.
func (c *Cache) treeOf(pkg *project.Package) read {
	if pkg.Standard {
		return read{Kind: wholeTree, Module: pkg.Module.Path, Name: pkg.Rel(pkg.Dir)}
	}
	return read{Kind: wholeTree, Module: pkg.Module.Path}
}

// usesCgo reports whether the suite holds C code from outside the standard library, whose reads leave no record.
func (c *Cache) usesCgo(suite *project.Suite) bool {
	for _, pkg := range suite.Links {
		if !pkg.Standard && c.cgo.get(pkg, func() bool { return c.project.UsesCgo(pkg) }) {
			return true
		}
	}
	return false
}

// locate names a file of the checkout from its suite's module, so that the two can move together.
// A test may have named any other file from either end, so it counts by both names.
func (c *Cache) locate(suite *project.Suite, input trial.Input) []read {
	relative := read{Kind: input.Kind, Module: suite.Module.Path, Name: suite.Rel(input.Name)}
	checkout := c.checkouts.get(suite.Module.Dir, func() string {
		for dir := suite.Module.Dir; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
			if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
				return dir
			}
		}
		return suite.Module.Dir
	})
	switch absolute := (read{Kind: input.Kind, Name: input.Name}); {
	case trial.Within(checkout, input.Name):
		return []read{relative}
	case shareTopDirectory(checkout, input.Name):
		return []read{relative, absolute}
	default:
		return []read{absolute}
	}
}

func shareTopDirectory(dir, path string) bool {
	for parent := filepath.Dir(dir); filepath.Dir(parent) != parent; parent = filepath.Dir(dir) {
		dir = parent
	}
	return trial.Within(dir, path)
}

// seal sorts reads and gives them their digests.
func (c *Cache) seal(reads []read) []read {
	slices.SortFunc(reads, func(a, b read) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Module, b.Module), cmp.Compare(a.Name, b.Name))
	})
	reads = slices.Compact(reads)
	for i := range reads {
		reads[i].Digest = c.current(reads[i])
	}
	return reads
}

// current returns a read's digest as of now.
func (c *Cache) current(r read) string {
	input := trial.Input{Kind: r.Kind, Name: r.Name}
	if r.Module != "" {
		root, ok := c.roots[r.Module]
		if !ok {
			return changed
		}
		input.Name = filepath.Join(root, filepath.FromSlash(r.Name))
	}
	return c.digest(input)
}

func (c *Cache) digest(input trial.Input) string {
	return c.digests.get(input, func() string {
		switch input.Kind {
		case trial.Variable:
			value, isSet := os.LookupEnv(input.Name)
			return hashOf(value, strconv.FormatBool(isSet))
		case environment:
			return hashOf(slices.DeleteFunc(slices.Sorted(slices.Values(os.Environ())), func(entry string) bool {
				name, _, _ := strings.Cut(entry, "=")
				return volatile.MatchString(name) || incidental.MatchString(name)
			})...)
		case wholeTree:
			return c.digestTree(input.Name)
		}
		return c.digestFile(input)
	})
}

func (c *Cache) digestFile(input trial.Input) string {
	info, err := os.Stat(input.Name)
	switch {
	case err != nil:
		return "absent"
	case info.IsDir() && input.Kind == trial.Open:
		entries, _ := os.ReadDir(input.Name)
		names := []string{"directory"}
		for _, entry := range entries {
			if !c.outputs[filepath.Join(input.Name, entry.Name())] {
				names = append(names, entry.Name(), entry.Type().String())
			}
		}
		return hashOf(names...)
	case !info.Mode().IsRegular():
		return info.Mode().Type().String()
	case c.isNewer(info):
		return changed
	case info.Size() > maxHashed:
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	hash := xxhash.New()
	if file, err := os.Open(input.Name); err == nil {
		defer file.Close()
		_, _ = io.Copy(hash, file)
	}
	return fmt.Sprintf("%x %t", hash.Sum64(), info.Mode()&0o100 != 0)
}

func (c *Cache) digestTree(root string) string {
	digests := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || c.outputs[path]:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case !entry.IsDir():
			digests[filepath.ToSlash(strings.TrimPrefix(path, root))] = c.digestFile(openFile(path))
		}
		return nil
	})
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		if parts = append(parts, name, digests[name]); digests[name] == changed {
			return changed
		}
	}
	return hashOf(parts...)
}

var godebugLine = regexp.MustCompile(`(?m)^(go\s.*|godebug\s*\([^)]*\)|godebug\s.*)`)

// godebugLines returns the part of go.mod or go.work that changes how a program runs.
func godebugLines(file string) string {
	text, _ := textfile.Read(file) // there may be none
	return strings.Join(godebugLine.FindAllString(string(text), -1), "\n")
}
