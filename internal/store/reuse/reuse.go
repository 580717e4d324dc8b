// Package reuse decides which stored verdicts still hold, and stores new ones with all that they depend on.
//
// A verdict is stored with two things:
//   - Its basis is a hash of the settings, the mutant's package, and the suites that the verdict rests on.
//   - Its evidence lists the files and environment variables that the tests read, each with a digest of its contents.
//
// If the basis and all the digests are the same in a later run, the verdict holds. If not, it is returned as an [Earlier], and
// where only code has changed, package judge decides whether the change can matter to that mutant.
package reuse

import (
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/gotool/outline"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
)

// Options are what verdicts depend on beside the project.
type Options struct {
	Settings     []string  // gomut's build, and its flags that can change any verdict
	Confirmation string    // the flags that can change only the verdict of an undetected mutant
	AllKillers   bool      // a kill holds only if it names all tests that detect the mutant
	Outputs      []string  // gomut's own files, which are no input to anything
	Began        time.Time // a time before anything was read; a file that is newer has changed during the run
}

// A Cache computes the hashes of a project as it was loaded once, and compares stored verdicts with them. It is safe for
// concurrent use.
type Cache struct {
	project      *project.Project
	settings     string
	confirmation string
	allKillers   bool
	began        time.Time
	outputs      map[string]bool
	roots        result.Roots

	atStart *view // the digests with which Recall compares stored evidence

	packages  memo[*project.Package, string]           // for codeOf
	closures  memo[*project.Package, string]           // for PackageCode
	suites    memo[*project.Suite, string]             // for SuiteCode
	outlines  memo[*project.Package, *outline.Package] // for outlineOf
	meanings  memo[*project.Suite, string]             // for meaningOfSuite
	cgo       memo[*project.Package, bool]             // for usesCgo
	environ   memo[*project.Package, bool]             // for listsEnviron
	links     memo[*project.Package, bool]             // for makesLinks
	checkouts memo[string, string]                     // from a module's directory to the root of its checkout
}

// New returns a cache for a project.
func New(p *project.Project, o Options) *Cache {
	settings := slices.Concat(o.Settings, p.Go.Settings())
	// The Go runtime and package time read these variables in a way that the harness cannot record, so they always count.
	for _, name := range []string{"GODEBUG", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GORACE", "GOTRACEBACK", "TZ", "ZONEINFO"} {
		settings = append(settings, os.Getenv(name))
	}
	c := &Cache{
		project: p, settings: hashOf(settings...), confirmation: o.Confirmation, allKillers: o.AllKillers,
		began: o.Began, outputs: map[string]bool{}, roots: maps.Clone(p.Roots),
	}
	c.atStart = &view{Cache: c}
	for _, path := range o.Outputs {
		c.outputs[path] = true
	}
	for _, suite := range p.Suites {
		for _, pkg := range suite.Links {
			c.roots[pkg.Module.Path] = pkg.Module.Dir
		}
	}
	return c
}

// A memo computes each value once.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	once, ok := m.values.Load(key)
	if !ok {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}
