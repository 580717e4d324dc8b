package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge/equivalence"
	"github.com/gomut/gomut/internal/result"
)

// findEquivalents gives the verdict equivalent to the survivors that compile to the original's code.
// A failure to compare costs only a notice, as the verdict survived still holds.
func (s *Session) findEquivalents(ctx context.Context) error {
	survivors, total := map[string][]*result.Mutant{}, 0
	for i := range s.selection.Mutants {
		if m := &s.selection.Mutants[i]; m.Status == result.Survived {
			survivors[m.Package] = append(survivors[m.Package], m)
			total++
		}
	}
	if total == 0 {
		return nil
	}
	s.progress.Phase("equivalence")
	s.progress.Start(total, 0)
	var group errgroup.Group
	group.SetLimit(s.workers())
	for _, pkg := range s.Project.Packages {
		s.compareSurvivors(ctx, &group, pkg, survivors[pkg.Path])
	}
	err := group.Wait()
	if err != nil {
		s.notify(result.CodeEquivalenceIncomplete, "--equivalence was cut short, so more of the survivors may be equivalent")
	}
	return err
}

// compareSurvivors adds one task for each mutant. The last to end removes what they built.
func (s *Session) compareSurvivors(ctx context.Context, group *errgroup.Group, pkg *project.Package, mutants []*result.Mutant) {
	open := sync.OnceValues(func() (*equivalence.Checker, error) {
		return equivalence.Open(ctx, equivalence.Options{Project: s.Project, Self: s.self, TempDir: s.sandbox.Dir}, pkg)
	})
	var done atomic.Int64
	var complain sync.Once
	for _, m := range mutants {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err() // the session removes what is left
			}
			same := false
			checker, err := open()
			if err == nil {
				same, err = checker.SameCode(ctx, m)
				if done.Add(1) == int64(len(mutants)) {
					defer checker.Close()
				}
			}
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case err != nil:
				complain.Do(func() {
					s.notify(result.CodeEquivalenceIncomplete, "--equivalence could not compare all survivors of "+pkg.Path+": "+err.Error())
				})
			case same:
				m.Verdict = result.Verdict{Status: result.Equivalent, Reason: result.SameCode, Reused: m.Reused}
			}
			counted := *m
			counted.Reused = true // or the display would announce the survivor a second time
			s.progress.Judged(&counted)
			return nil
		})
	}
}
