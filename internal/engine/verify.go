package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/verify"
	"github.com/gomut/gomut/internal/trial"
)

// Verify judges the selected mutants by schemata and by rebuilding, and compares. It neither reads nor writes the store.
func (s *Session) Verify(ctx context.Context) (_ *verify.Report, err error) {
	report := &verify.Report{}
	dockets, err := s.dockets()
	if err != nil || len(dockets) == 0 {
		return report, err
	}
	court, err := s.convene(ctx, dockets)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, court.pool.Close()) }()
	s.progress.Phase("verify")
	s.progress.Start(len(court.cases), 0)
	var mu sync.Mutex
	err = trial.Each(ctx, court.pool, court.cases, func(ctx context.Context, w *trial.Worker, c listedCase) error {
		check, err := verify.Mutant(verify.Ways{
			Schemata:   func() (judge.Ruling, error) { return court.judge.Rule(ctx, w, c.Case) },
			Rebuild:    func() (judge.Ruling, error) { return court.judge.Rebuild(ctx, w, c.Case) },
			Contradict: func() (judge.Ruling, bool, error) { return court.judge.Contradict(ctx, w, c.Case) },
		})
		if err != nil {
			return err
		}
		c.Mutant.Verdict, check.Mutant = check.Schemata, c.Mutant
		s.progress.Judged(c.Mutant)
		mu.Lock()
		defer mu.Unlock()
		report.Checks = append(report.Checks, check)
		return nil
	})
	slices.SortFunc(report.Checks, func(a, b verify.Check) int { return result.Compare(*a.Mutant, *b.Mutant) })
	return report, err
}
