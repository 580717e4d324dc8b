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
		Extent: e.extent(q), Code: map[string]string{},
	}
	for _, pkg := range e.code.project.Packages {
		scope.Packages, scope.Code[pkg.Path] = append(scope.Packages, pkg.Path), e.code.cache.PackageCode(pkg)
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

// Relocate returns those of an earlier run's mutants that still exist, with their verdicts. Where the engine has analysed a
// package as it is now, its mutants get their current positions. A mutant that the engine has not looked for, because of its
// package or its operator, is kept unchanged if its file exists. The result is never nil.
func (e *Engine) Relocate(earlier []result.Mutant, roots result.Roots) []result.Mutant {
	operators, _ := schemata.ParseOperators(e.options.Operators) // The query has checked them.
	today, isRead := map[string]*result.Mutant{}, map[string]bool{}
	for _, pkg := range e.code.project.Packages {
		if analysis := e.analyses[pkg.Path]; analysis.code == e.code.cache.PackageCode(pkg) {
			isRead[pkg.Path] = true
			for i := range analysis.Mutants {
				today[analysis.Mutants[i].ID] = &analysis.Mutants[i]
			}
		}
	}
	kept, exists := []result.Mutant{}, map[string]bool{}
	for _, m := range earlier {
		if now := today[m.ID]; now != nil {
			kept = append(kept, *now)
			if now.Status == "" && m.Status != result.Ignored {
				kept[len(kept)-1].Verdict = m.Verdict
			} else if now.Status == "" { // Its ignore comment has gone, and it has never been judged.
				kept = kept[:len(kept)-1]
			}
			continue
		}
		path := roots.Abs(&m)
		if _, isKnown := exists[path]; !isKnown {
			_, err := os.Stat(path)
			exists[path] = err == nil
		}
		if exists[path] && (!isRead[m.Package] || !slices.Contains(operators, schemata.Operator(m.Operator))) {
			kept = append(kept, m)
		}
	}
	return kept
}

// InheritScope serves a query that names one mutant ID and no packages. If the ID belongs to the last run's packages, the
// options take that run's directory, packages and test flags, so that the same tests judge the mutant again.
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

// couldHold reports whether an ID belongs to one of a run's packages or mutants. The mutants alone would not do, since that run
// may itself have been a query for a single ID.
func couldHold(run *store.Run, id string) bool {
	return slices.ContainsFunc(run.Scope.Packages, func(path string) bool { return strings.HasPrefix(id, schemata.IDPrefix(path)) }) ||
		slices.ContainsFunc(run.Report.Mutants, func(m result.Mutant) bool { return m.ID == id })
}
