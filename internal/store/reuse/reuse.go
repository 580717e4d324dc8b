// Package reuse decides which stored verdicts still hold, and stores new ones with all that they depend on.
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
	Confirmation string    // those that can only change an undetected one
	AllKillers   bool      // a kill holds only if it names all tests that detect the mutant
	Outputs      []string  // gomut's own files, which are no input to anything
	Began        time.Time // before anything was read
}

// A Cache is the view of the store from one run. It is safe for concurrent use.
type Cache struct {
	project      *project.Project
	settings     string
	confirmation string
	allKillers   bool
	began        time.Time
	outputs      map[string]bool
	roots        result.Roots

	atStart *view

	packages  memo[*project.Package, string]
	closures  memo[*project.Package, string]
	suites    memo[*project.Suite, string]
	outlines  memo[*project.Package, *outline.Package]
	meanings  memo[*project.Suite, string]
	cgo       memo[*project.Package, bool]
	environ   memo[*project.Package, bool]
	links     memo[*project.Package, bool]
	checkouts memo[string, string]
}

// New returns a cache for a project.
func New(p *project.Project, o Options) *Cache {
	settings := slices.Concat(o.Settings, p.Go.Settings())
	// The runtime reads these before anything can be recorded.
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
