package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/tools/suggest"
)

// A Search says how to look for tests.
type Search struct {
	Budget time.Duration
	// Say is called with a progress message for each step of the search. Any judging that must come first is over by then.
	Say func(string)
}

// Suggest looks for tests that kill the query's mutants which the last run left undetected. If there is no last run, or it
// holds none of the query's mutants, Suggest judges them first.
func (s *Session) Suggest(ctx context.Context, q engine.Query, search Search) (*suggest.Found, *suggest.Answer, error) {
	defer s.begin()()
	listed, err := s.engine.List(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	last, err := s.db.LastRun(s.home)
	if err == nil && (last == nil || !sharesMutants(listed, last.Report) && len(listed.Mutants) > 0) {
		last, err = s.replace(ctx, q)
	}
	if err != nil {
		return nil, nil, err
	}
	// The code may have moved since the last run, so the mutants are taken from the present source, and only their verdicts
	// from that run.
	judged := last.Report.MutantsByID()
	for i := range listed.Mutants {
		if m := &listed.Mutants[i]; m.Status == "" && judged[m.ID] != nil {
			m.Verdict = judged[m.ID].Verdict
		}
	}
	writer := report.Writer{Roots: s.engine.Roots(), Dir: s.dir}
	findings := writer.Findings(listed)
	found, err := suggest.Suggest(ctx, suggest.Options{
		Builder: s.engine.Builder(), Report: listed, Findings: findings, Earlier: last.Report.Suggestions,
		Budget: search.Budget, Seed: q.Selection.Seed, Workers: s.engine.Workers(), Say: search.Say,
	})
	if err != nil {
		return nil, nil, err
	}
	var patch strings.Builder
	for _, file := range found.Files {
		patch.WriteString(report.Diff(writer.RepoPath(file.Module, file.Name), file.Before, file.After))
	}
	return found, found.Answer(findings, patch.String()), s.db.ChangeRun(s.home, func(last *store.Run) *store.Run {
		if last != nil { // Another process may have replaced the run meanwhile.
			last.KeepSuggestions(found.Merge(last.Report.Suggestions))
		}
		return last
	})
}

func sharesMutants(a, b *result.Report) bool {
	byID := b.MutantsByID()
	return slices.ContainsFunc(a.Mutants, func(m result.Mutant) bool { return byID[m.ID] != nil })
}
