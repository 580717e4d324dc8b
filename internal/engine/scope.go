package engine

import (
	"os"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/schemata"
)

// Scope returns what must be stored with a run for one of its mutants to be judged again in the same way.
func (e *Engine) Scope(q Query) store.Scope {
	o := e.options
	scope := store.Scope{
		Dir: o.Dir, Patterns: o.Patterns, TestPatterns: o.TestPatterns, TestFlags: o.TestFlags, OwnTests: o.OwnTests, Roots: e.Roots(),
		Extent: e.extent(q),
	}
	for _, pkg := range e.code.project.Packages {
		scope.Packages = append(scope.Packages, pkg.Path)
	}
	return scope
}

// extent returns the files of which a query selects every mutant, or nil if it picks among them.
func (e *Engine) extent(q Query) *store.Extent {
	operators, err := schemata.ParseOperators(e.options.Operators)
	keeps := q.Selection.WholeFiles()
	if err != nil || keeps == nil {
		return nil
	}
	extent := &store.Extent{Operators: operators, Files: map[string][]string{}}
	for _, pkg := range e.code.project.Packages {
		for _, file := range pkg.GoFiles {
			if name := pkg.Rel(file); keeps(name) {
				extent.Files[pkg.Path] = append(extent.Files[pkg.Path], name)
			}
		}
	}
	return extent
}

// InheritScope lets a query for a bare ID from the last run's packages mean that mutant, judged by the same tests.
func (o *Options) InheritScope(q Query) error {
	if len(q.Selection.IDs) != 1 || len(o.Patterns) > 0 {
		return nil
	}
	last, err := o.Store.LastRun(store.HomeOf(o.Dir))
	if last == nil || !couldHold(last, q.Selection.IDs[0]) {
		return err
	}
	if _, err := os.Stat(last.Scope.Dir); err == nil {
		o.Dir, o.Patterns, o.OwnTests = last.Scope.Dir, last.Scope.Patterns, o.OwnTests || last.Scope.OwnTests
		if len(o.TestPatterns) == 0 {
			o.TestPatterns = last.Scope.TestPatterns
		}
		if len(o.TestFlags) == 0 {
			o.TestFlags = last.Scope.TestFlags
		}
	}
	return nil
}

// couldHold looks beyond the run's own mutants, since it may have been the reproduction of just one.
func couldHold(run *store.Run, id string) bool {
	return slices.ContainsFunc(run.Scope.Packages, func(path string) bool { return strings.HasPrefix(id, schemata.IDPrefix(path)) }) ||
		slices.ContainsFunc(run.Report.Mutants, func(m result.Mutant) bool { return m.ID == id })
}
