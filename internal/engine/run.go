package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/store"
	"github.com/gomut/gomut/internal/trial"
)

// Run gives the selected mutants their verdicts. If it is interrupted, it returns a report of
// what was judged beside the error.
func (s *Session) Run(ctx context.Context, db *store.Store) (*result.Report, error) {
	limited := ctx
	if s.options.MaxTime > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadline(ctx, s.began.Add(s.options.MaxTime))
		defer cancel()
	}
	dockets, err := s.dockets()
	s.warnOfBuilders(dockets)
	if err == nil && !s.options.Fresh {
		err = s.recall(db, dockets)
	}
	if err == nil {
		err = s.judge(limited, db, dockets)
	}
	if err == nil && s.options.Equivalence {
		err = s.findEquivalents(limited)
	}
	switch {
	case ctx.Err() != nil:
		return s.report("the run was interrupted; run it again to go on"), ctx.Err()
	case err != nil && limited.Err() != nil:
		return s.report(fmt.Sprintf("--max-time %s was over; run again to go on", s.options.MaxTime)), nil
	case err != nil:
		return nil, err
	}
	return s.report(""), nil
}

func (s *Session) recall(db *store.Store, dockets []*docket) error {
	for _, d := range dockets {
		recalled, err := s.cache.Recall(db, d.pkg, d.judges)
		if err != nil {
			return err
		}
		before := len(d.pending)
		d.lastKillers = recalled.LastKillers
		d.pending = slices.DeleteFunc(d.pending, func(m *result.Mutant) bool {
			m.Verdict = recalled.Verdicts[m.ID]
			m.Reused = m.Status != ""
			return m.Reused
		})
		if len(d.pending) < before {
			for _, notice := range recalled.Notices {
				s.notify(notice.Code, notice.Text)
			}
		}
	}
	return nil
}

func (s *Session) judge(ctx context.Context, db *store.Store, dockets []*docket) (err error) {
	dockets = slices.DeleteFunc(dockets, func(d *docket) bool { return len(d.pending) == 0 })
	if len(dockets) == 0 {
		return nil
	}
	court, err := s.convene(ctx, dockets)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, court.pool.Close()) }()

	s.progress.Phase("judge")
	forecast := court.forecast()
	s.progress.Start(len(court.cases), forecast.wall)
	if advice := forecast.advice(s.options); advice != "" {
		s.progress.Notice(result.CodeLongRun.Label(advice))
	}
	recorder := s.cache.NewRecorder(db)
	rule := court.judge.Rule
	if s.options.Rebuild {
		rule = court.judge.Rebuild
	}
	err = trial.Each(ctx, court.pool, court.cases, func(ctx context.Context, w *trial.Worker, c listedCase) error {
		ruling, err := rule(ctx, w, c.Case)
		if err != nil {
			return err
		}
		if c.Mutant.Verdict = ruling.Verdict; !court.isStale {
			recorder.Record(c.Case, c.docket.judges, ruling)
		}
		s.progress.Judged(c.Mutant)
		return nil
	})
	for _, path := range court.pool.Restored() {
		s.notify(result.CodeModeRestored, "the mode of "+path+" changed while tests ran, and was put back")
	}
	s.progress.Detail("where the workers' time went:")
	for _, line := range court.judge.Ledger.Lines() {
		s.progress.Detail(line)
	}
	return errors.Join(err, recorder.Close(), db.Prune())
}

// report marks what has no verdict as undecided, for the given cause.
func (s *Session) report(cause string) *result.Report {
	mutants := s.selection.Mutants
	for i := range mutants {
		if mutants[i].Status == "" {
			mutants[i].Verdict = result.Verdict{Status: result.Undecided, Reason: result.Interrupted, Note: cause}
		}
	}
	return &result.Report{
		Schema: result.Schema, Version: s.options.Version, Summary: new(s.selection.Summarize(mutants)),
		Shard: s.selection.Shard, Quick: s.options.Quick, Notices: slices.SortedFunc(slices.Values(s.notices), result.Notice.Compare),
		GeneratedFiles: s.generated, Mutants: mutants,
	}
}
