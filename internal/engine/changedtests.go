package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/judge"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/schemata"
)

// This file carries out --diff-tests. A test that was weakened may no longer even reach the mutants that it used to kill,
// so the code from before the change is probed too, by a second engine. A mutant has the same ID in both.

// reachedByChangedTests returns the IDs of the mutants that a changed test reaches, either before or after the change. The map
// before holds the old text of each changed file.
func (e *Engine) reachedByChangedTests(ctx context.Context, before map[string][]byte, operators []schemata.Operator, q Query) (_ map[string]bool, err error) {
	o := e.options
	o.Store, o.files = nil, e.asLoaded(before)
	old, err := Open(o, func(Event) {})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, old.Close()) }()
	reached := map[string]bool{}
	err = old.refresh(ctx)
	if err == nil {
		err = old.addReached(ctx, e, operators, q, reached)
	}
	switch {
	case err == nil:
		return reached, e.addReached(ctx, old, operators, q, reached)
	case !fault.HasCode(err) || ctx.Err() != nil:
		return nil, err
	}
	// The old tests do not build or pass, as can happen when go.mod has changed too. What they reached is then unknown, so
	// every mutant that a changed suite links counts as reached.
	e.events.notify(result.Noticef(result.CodeOldTestsUnknown,
		"the tests from before the change do not build or pass here, so --diff-tests takes all mutants that the changed suites link"))
	for _, suite := range e.code.project.Suites {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(o.files)), suite.IsTestFile) {
			continue
		}
		linked := slices.DeleteFunc(slices.Clone(e.code.project.Packages), func(pkg *project.Package) bool { return suite.Links[pkg.Path] == nil })
		if err := e.analyse(ctx, linked, operators); err != nil {
			return nil, err
		}
		for _, pkg := range linked {
			for _, m := range e.analyses[pkg.Path].Mutants {
				reached[m.ID] = true
			}
		}
	}
	return reached, nil
}

// addReached finds the tests of this engine that the other engine lacks or has in another form, and adds the mutants that they
// reach to reached.
func (e *Engine) addReached(ctx context.Context, other *Engine, operators []schemata.Operator, q Query, reached map[string]bool) error {
	changes, linked := map[*project.Suite]map[outline.Key]bool{}, []*project.Package{}
	for _, suite := range e.code.project.Suites {
		var theirs *outline.Outline
		if i := slices.IndexFunc(other.code.project.Suites, func(s *project.Suite) bool { return s.Path == suite.Path }); i >= 0 {
			theirs = other.code.cache.Outline(other.code.project.Suites[i])
		}
		if changed := e.code.cache.Outline(suite).ChangedInTests(theirs); len(changed) > 0 {
			changes[suite] = changed
		}
	}
	for _, pkg := range e.code.project.Packages {
		if slices.ContainsFunc(e.code.project.SuitesFor(pkg, e.options.OwnTests), func(s *project.Suite) bool { return changes[s] != nil }) {
			linked = append(linked, pkg)
		}
	}
	if len(linked) == 0 {
		return nil
	}
	if err := e.analyse(ctx, linked, operators); err != nil {
		return err
	}
	var mutants []result.Mutant
	for _, pkg := range linked {
		mutants = append(mutants, e.analyses[pkg.Path].Mutants...)
	}
	suites, err := e.runSurvey(ctx, newVerdicts(mutants).pending(), &survey{wants: func(s *project.Suite) bool { return changes[s] != nil }}, q)
	if err != nil {
		return err
	}
	for _, s := range suites {
		p, changed := s.Profile, changes[s.Suite.Suite]
		tests := changedTests(s.Suite, changed)
		// Where the profile cannot show what the changed tests reach, a mutant counts as reached. That is so if no functions
		// were recorded, if a changed test is excluded, if the binary has no schema for the mutant, or if the tests run the go
		// command and so may build its code into another program.
		isUntraceable := len(p.Functions) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(p.Excluded)), func(test string) bool {
			return slices.ContainsFunc(p.KeysOf(test), func(key outline.Key) bool { return changed[key] })
		})
		for i := range mutants {
			m := &mutants[i]
			isUnseen := p.Links(m) && (isUntraceable || !p.Holds(m)) || p.RunsGo && !p.Links(m)
			if isUnseen || slices.ContainsFunc(tests, func(test probe.Test) bool { return p.Reaches(test, m) }) {
				reached[m.ID] = true
			}
		}
	}
	return nil
}

// changedTests returns the tests that run changed functions, and those whose leftovers they may check.
func changedTests(s *judge.Suite, changed map[outline.Key]bool) (tests []probe.Test) {
	p := s.Profile
	isChanged := func(function int32) bool { return changed[p.Functions[function]] }
	// A changed function that ran outside any test, such as a helper of TestMain or of an initialiser, may affect every test.
	// The exception is a function that belongs to a parallel test: it is recorded as outside only because several tests ran at
	// once.
	all := slices.ContainsFunc(p.Outside, func(function int32) bool {
		return isChanged(function) && !slices.ContainsFunc(p.Tests, func(test probe.Test) bool {
			return test.Parallel && slices.Contains(p.KeysOf(test.Name), p.Functions[function])
		})
	})
	chosen := make([]bool, len(p.Tests))
	for i, test := range p.Tests {
		chosen[i] = all || slices.ContainsFunc(test.Entered, isChanged)
	}
	s.Sharing.AddWriters(chosen)
	for i, test := range p.Tests {
		if chosen[i] {
			tests = append(tests, test)
		}
	}
	return tests
}
