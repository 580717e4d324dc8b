package session

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/engine"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
)

// Update judges the mutants of a query, and merges their verdicts into the last run. The run that it returns holds only the
// query's mutants. If there was a last run, the returned report's Changes field says how the verdicts differ from it.
func (s *Session) Update(ctx context.Context, q engine.Query) (*store.Run, error) {
	defer s.begin()()
	run, err := s.judge(ctx, q)
	if run == nil {
		return nil, err
	}
	var before []result.Mutant
	saveErr := s.db.ChangeRun(s.home, func(last *store.Run) *store.Run {
		if last == nil {
			return run
		}
		before = s.engine.Relocate(last.Report.Mutants, last.Scope.Roots)
		run.InheritSuggestions(last)
		return merge(last, before, run)
	})
	if before != nil {
		run.Report.Changes = s.changes(before, run)
	}
	return run, cmp.Or(err, saveErr)
}

// merge returns the last run with the verdicts of a newer one. Before holds the last run's mutants that still exist. A mutant
// whose judging was interrupted in the newer run keeps its earlier verdict.
func merge(last *store.Run, before []result.Mutant, newer *store.Run) *store.Run {
	mutants, judged, keepsOlder := slices.Clone(newer.Report.Mutants), newer.Report.MutantsByID(), false
	kept := map[string]result.Verdict{}
	for _, m := range before {
		if judged[m.ID] == nil {
			mutants, keepsOlder = append(mutants, m), true
		}
		kept[m.ID] = m.Verdict
	}
	for i := range mutants {
		if verdict, ok := kept[mutants[i].ID]; ok && mutants[i].Reason == result.Interrupted {
			mutants[i].Verdict = verdict
		}
	}
	slices.SortFunc(mutants, result.Compare)
	merged := &store.Run{Scope: newer.Scope, Report: new(*newer.Report)}
	merged.Report.Mutants, merged.Report.Summary = mutants, new(result.Summarize(mutants))
	// Some verdicts come from the last run alone, so the merged run keeps that run's scope and notices.
	if keepsOlder {
		merged.Scope = last.Scope
		merged.Scope.Roots, merged.Scope.Code = union(last.Scope.Roots, newer.Scope.Roots), union(last.Scope.Code, newer.Scope.Code)
		merged.Report.Quick = last.Report.Quick || newer.Report.Quick
		merged.Report.Notices = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(last.Report.Notices, newer.Report.Notices)), result.Notice.Compare))
	}
	merged.InheritSuggestions(last)
	return merged
}

func union[M ~map[string]string](older, newer M) M {
	all := M{}
	maps.Copy(all, older)
	maps.Copy(all, newer)
	return all
}

// changes compares a run with the verdicts from before it. A gap is an undetected mutant. A finding counts as closed only if
// none of its mutants can still be a gap, and as opened only if none of them was a gap before.
func (s *Session) changes(before []result.Mutant, run *store.Run) *result.Changes {
	c := &result.Changes{NewlyKilled: []string{}, NewlyUndetected: []string{}, ClosedFindings: []string{}, OpenedFindings: []string{}}
	was, now := (&result.Report{Mutants: before}).MutantsByID(), run.Report.MutantsByID()
	wasGap := func(id string) bool { return was[id] != nil && was[id].Status.Undetected() }
	mayBeGap := func(id string) bool {
		return now[id] == nil || now[id].Status.Undetected() || now[id].Status == result.Undecided
	}
	files := map[string]bool{} // in which a gap has come or gone
	for _, m := range run.Report.Mutants {
		switch {
		case wasGap(m.ID) && m.Status.Detected():
			c.NewlyKilled = append(c.NewlyKilled, m.ID)
		case !wasGap(m.ID) && m.Status.Undetected():
			c.NewlyUndetected = append(c.NewlyUndetected, m.ID)
		case !wasGap(m.ID) || mayBeGap(m.ID):
			continue
		}
		files[m.File] = true
	}
	findings := func(mutants []result.Mutant) []result.Finding {
		inFiles := slices.DeleteFunc(slices.Clone(mutants), func(m result.Mutant) bool { return !files[m.File] })
		return s.Writer(run, nil).Findings(&result.Report{Mutants: inFiles})
	}
	for _, f := range findings(before) {
		if !slices.ContainsFunc(f.Mutants, mayBeGap) {
			c.ClosedFindings = append(c.ClosedFindings, f.ID)
		}
	}
	for _, f := range findings(run.Report.Mutants) {
		if !slices.ContainsFunc(f.Mutants, wasGap) {
			c.OpenedFindings = append(c.OpenedFindings, f.ID)
		}
	}
	return c
}
