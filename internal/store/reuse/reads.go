package reuse

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial"
)

// evidence lists what some test runs read, with the notices about those runs, which are shown again when a verdict is reused.
type evidence struct {
	Reads   []read          `json:"reads"`
	Notices []result.Notice `json:"notices,omitempty"`
	// These show whether a verdict may still hold after its code has changed; see [Earlier]. Versions has the store's key of
	// each suite's version, by import path. The SQL in [store.Store.Prune] relies on its JSON name.
	Settings     string            `json:"settings,omitempty"`
	Confirmation string            `json:"confirmation,omitempty"`
	Versions     map[string]string `json:"versions,omitempty"`
	// Code is set only in a profile's evidence, to the hash of the suite's code.
	Code string `json:"code,omitempty"`
}

// A read is a [trial.Input] with its digest at the time, named so that it can be found in another checkout too.
type read struct {
	Kind   trial.InputKind `json:"kind"`
	Module string          `json:"module,omitempty"` // if it is set, Name is relative to this module's root
	Name   string          `json:"name,omitempty"`
	Digest string          `json:"digest"`
}

// String returns the subject of a sentence that goes on with "has changed".
func (r read) String() string {
	switch r.Kind {
	case trial.Variable:
		return "the variable " + r.Name + ", which its tests read,"
	case environment:
		return "the environment, all of which its tests may read,"
	case wholeTree:
		return "a file of " + r.Module + ", all of which its tests may read,"
	default:
		return r.Name + ", which its tests read,"
	}
}

// These kinds of read are used where the actual reads could not be recorded. They stand for every file of a module, and for the
// whole environment.
const (
	wholeTree   trial.InputKind = "tree"
	environment trial.InputKind = "environ"
)

// reads converts the inputs of a suite's runs to reads, still without digests. It drops what differs in every run, such as
// /proc and the build cache. If the tests may have read something without leaving a record, it adds whole modules, the whole
// environment, or both.
func (c *Cache) reads(suite *project.Suite, inputs trial.Inputs) (reads []read) {
	unseen, goEnv := c.usesCgo(suite) || importsExec(suite), c.project.Go.Env
	for input := range inputs {
		switch {
		case input.Kind == trial.Unseen:
			unseen = true
		case input.Kind == trial.Variable:
			if !volatile.MatchString(input.Name) {
				reads = append(reads, read{Kind: input.Kind, Name: input.Name})
			}
		case fspath.Within(input.Name, suite.Module.Dir) || !fspath.Within(input.Name, "/proc", "/sys", "/dev", goEnv["GOCACHE"]) && !slices.Contains(trial.SystemTemp(), input.Name):
			reads = append(reads, c.locate(suite, input)...)
		}
	}
	linked := slices.Collect(maps.Values(suite.Links))
	if unseen || slices.ContainsFunc(linked, c.makesLinks) {
		// A child process may build any package that the user has named, whether the suite links it or not.
		for _, pkg := range slices.Concat(linked, c.project.Packages) {
			if pkg.Module.Version == "" && (!pkg.Standard || pkg.Named) {
				reads = append(reads, c.treeOf(pkg))
			}
		}
		reads = append(reads, c.treeOf(suite.Package))
	}
	if unseen || slices.ContainsFunc(linked, c.listsEnviron) {
		reads = append(reads, read{Kind: environment})
	}
	return reads
}

// treeOf returns a read of all files in a package's module or, for the standard library, in the package's directory.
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

// importsExec reports whether the tested package or its tests import os/exec. The start of a program leaves
// no sure record if it lies in a temporary directory and is given all three streams.
func importsExec(suite *project.Suite) bool {
	return slices.ContainsFunc([]string{suite.Path, suite.Path + "_test"}, func(path string) bool {
		return suite.Links[path] != nil && suite.Links[path].Imports["os/exec"] != nil
	})
}

// listsEnviron reports whether a package may read variables in a way that leaves no record.
func (c *Cache) listsEnviron(pkg *project.Package) bool {
	// The packages of x/sys only pass these functions on.
	return !pkg.Standard && !strings.HasPrefix(pkg.Path, "golang.org/x/sys/") && c.environ.get(pkg, func() bool {
		return c.project.Uses(pkg, "os", "Environ") || c.project.Uses(pkg, "syscall", "Environ", "Getenv") ||
			c.project.Uses(pkg, "golang.org/x/sys/unix", "Environ", "Getenv")
	})
}

// makesLinks reports whether one of the user's own packages may create a link. A read through a link is recorded under the
// link's name, so the file behind it would be missed. A monitored trial reports such links itself, whichever package makes
// them.
func (c *Cache) makesLinks(pkg *project.Package) bool {
	return !pkg.Standard && pkg.Module.Version == "" && c.links.get(pkg, func() bool {
		return c.project.Selects(pkg, "Symlink") || c.project.Uses(pkg, "os", "Link")
	})
}

// locate returns the reads for one file. A file in the checkout is named relative to the suite's module, so that the verdict
// holds in another checkout. A file outside it, but under the same top directory, counts by both its relative and its absolute
// name, since the test may have used either "../../data" or "/home/me/data". Any other file counts by its absolute name.
func (c *Cache) locate(suite *project.Suite, input trial.Input) []read {
	relative := read{Kind: input.Kind, Module: suite.Module.Path, Name: suite.Rel(input.Name)}
	checkout := c.checkouts.get(suite.Module.Dir, func() string { return cmp.Or(fspath.GitRoot(suite.Module.Dir), suite.Module.Dir) })
	absolute := read{Kind: input.Kind, Name: input.Name}
	switch {
	case fspath.Within(input.Name, checkout):
		return []read{relative}
	case shareTopDirectory(checkout, input.Name):
		return []read{relative, absolute}
	default:
		return []read{absolute}
	}
}

// shareTopDirectory reports whether path lies in the same child of the root as dir does, such as /home.
func shareTopDirectory(dir, path string) bool {
	for parent := filepath.Dir(dir); filepath.Dir(parent) != parent; parent = filepath.Dir(dir) {
		dir = parent
	}
	return fspath.Within(path, dir)
}
