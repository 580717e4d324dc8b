package engine

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/cli/progress"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/schemata"
)

// Judge is Open, Run and Close. An interrupted run has both a result and an error.
func Judge(ctx context.Context, o Options, db *store.Store, reporter *progress.Reporter) (*store.Run, error) {
	if err := o.inheritScope(db); err != nil {
		return nil, err
	}
	session, err := Open(ctx, o, reporter)
	if err != nil {
		return nil, err
	}
	var report *result.Report
	if o.ListOnly {
		report = session.List()
	} else {
		report, err = session.Run(ctx, db)
	}
	if err = cmp.Or(err, session.Close()); report == nil {
		return nil, err
	}
	scope := store.Scope{
		Dir: o.Dir, Patterns: o.Patterns, TestPatterns: o.TestPatterns, TestFlags: o.TestFlags, OwnTests: o.OwnTests, Roots: session.Project.Roots,
	}
	for _, pkg := range session.Project.Packages {
		scope.Packages = append(scope.Packages, pkg.Path)
	}
	return &store.Run{Report: report, Scope: scope}, err
}

// inheritScope lets a bare ID from the last run's packages mean that mutant, judged by the same tests.
func (o *Options) inheritScope(db *store.Store) error {
	if len(o.Selection.IDs) != 1 || len(o.Patterns) > 0 {
		return nil
	}
	last, err := db.LastRun(store.HomeOf(o.Dir))
	if last == nil || !couldHold(last, o.Selection.IDs[0]) {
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
