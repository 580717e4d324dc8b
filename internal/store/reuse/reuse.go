// Package reuse decides which stored verdicts still hold, and stores new ones with all that they depend on.
package reuse

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/schemata"
)

// Options are what verdicts depend on beside the project.
type Options struct {
	Settings     []string  // gomut's build, and its flags that can change any verdict
	Confirmation string    // those that can only change an undetected one
	Outputs      []string  // gomut's own files, which are no input to anything
	Began        time.Time // before anything was read
}

// A Cache is the view of the store from one run. It is safe for concurrent use.
type Cache struct {
	project      *project.Project
	settings     string
	confirmation string
	began        time.Time
	outputs      map[string]bool
	roots        result.Roots

	atStart *view

	packages  memo[*project.Package, string]
	closures  memo[*project.Package, string]
	suites    memo[*project.Suite, string]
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
	c := &Cache{project: p, settings: hashOf(settings...), confirmation: o.Confirmation, began: o.Began, outputs: map[string]bool{}, roots: maps.Clone(p.Roots)}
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

// undetected is the basis of a verdict that rests on all of a package's judges.
func (c *Cache) undetected(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, fmt.Sprint("undetected ", c.confirmation, c.project.InProgram(pkg)), judges...)
}

// provisional is the basis of a verdict that rests on only the likely tests of a package's judges.
func (c *Cache) provisional(pkg *project.Package, judges []*project.Suite) string {
	return c.basis(pkg, "provisional", judges...)
}

func (c *Cache) detected(pkg *project.Package, killer *project.Suite) string {
	return c.basis(pkg, "detected", killer)
}

// Recalled is what the store knows of one package's mutants.
type Recalled struct {
	Verdicts    map[string]result.Verdict // that still hold, by ID; some may be provisional
	LastKillers map[string]string         // of the others
	Notices     []result.Notice
}

// Recall looks up the mutants of a package.
func (c *Cache) Recall(db *store.Store, pkg *project.Package, judges []*project.Suite) (Recalled, error) {
	recalled := Recalled{Verdicts: map[string]result.Verdict{}, LastKillers: map[string]string{}}
	entries, err := db.Entries(schemata.IDPrefix(pkg.Path))
	if err != nil || len(entries) == 0 {
		return recalled, err
	}
	bases := map[string]bool{c.undetected(pkg, judges): true}
	for _, suite := range judges {
		bases[c.detected(pkg, suite)] = true
	}
	provisional := c.provisional(pkg, judges)
	holding := map[string]bool{"": true}
	holds := func(key string) bool {
		if _, known := holding[key]; !known && err == nil {
			var e evidence
			if e, holding[key], err = c.check(db, key); holding[key] {
				recalled.Notices = append(recalled.Notices, e.Notices...)
			}
		}
		return holding[key]
	}
	var aging []store.Entry
	for id, candidates := range entries {
		if i := slices.IndexFunc(candidates, func(e store.Entry) bool { return bases[e.Basis] && holds(e.Evidence) && holds(e.Extra) }); i >= 0 {
			recalled.Verdicts[id] = candidates[i].Verdict
			if i > 0 || time.Since(candidates[i].Used) > 24*time.Hour {
				aging = append(aging, candidates[i])
			}
		} else if i := slices.IndexFunc(candidates, func(e store.Entry) bool { return e.Basis == provisional && holds(e.Evidence) }); i >= 0 {
			recalled.Verdicts[id] = candidates[i].Verdict
		} else {
			recalled.LastKillers[id] = candidates[0].Verdict.KilledBy
		}
	}
	if err == nil && len(aging) > 0 {
		err = db.Save(aging, nil)
	}
	return recalled, err
}

// check reports whether all that some evidence lists is as it was.
func (c *Cache) check(db *store.Store, key string) (e evidence, holds bool, err error) {
	body, err := db.Evidence(key)
	if err != nil || json.Unmarshal(body, &e) != nil {
		return e, false, err
	}
	return e, c.atStart.holds(e.Reads), nil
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
