package engine

import (
	"context"
	"sync"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge/equivalence"
	"github.com/gomut/gomut/internal/result"
)

// findEquivalents gives the verdict equivalent to the survivors that compile to the original's code.
// A failure to compare costs only a notice, as the verdict survived still holds.
func (e *Engine) findEquivalents(ctx context.Context, mutants []result.Mutant) error {
	survivors, total := map[string][]result.Mutant{}, 0
	for _, m := range mutants {
		if m.Status == result.Survived {
			survivors[m.Package] = append(survivors[m.Package], m)
			total++
		}
	}
	if total == 0 {
		return nil
	}
	e.events.emit(Began{"equivalence"})
	e.events.emit(Planned{total})
	err := schedule.Run(ctx, e.newBudget(), func(s *schedule.Scheduler) {
		for _, pkg := range e.code.project.Packages {
			if len(survivors[pkg.Path]) > 0 {
				e.addComparisons(ctx, s, pkg, survivors[pkg.Path])
			}
		}
	})
	if err != nil {
		e.events.notify(result.Noticef(result.CodeEquivalenceIncomplete, "--equivalence was cut short, so more of the survivors may be equivalent"))
	}
	return err
}

// addComparisons adds an action for each of a package's survivors, and one that then removes what they built.
func (e *Engine) addComparisons(ctx context.Context, s *schedule.Scheduler, pkg *project.Package, survivors []result.Mutant) {
	open := sync.OnceValues(func() (*equivalence.Checker, error) {
		return equivalence.Open(ctx, equivalence.Options{Project: e.code.project, Self: e.self, TempDir: e.box.Dir}, pkg)
	})
	var (
		comparisons []*schedule.Action
		complain    sync.Once
	)
	for _, m := range survivors {
		comparisons = append(comparisons, s.Add(&schedule.Action{
			Priority: priorityOfComparison(), Needs: needsOfBuild(),
			Run: func(ctx context.Context, _ schedule.Grant) error {
				same := false
				checker, err := open()
				if err == nil {
					same, err = checker.SameCode(ctx, &m)
				}
				switch {
				case ctx.Err() != nil:
				case err != nil:
					complain.Do(func() {
						e.events.notify(result.Noticef(result.CodeEquivalenceIncomplete, "--equivalence could not compare all survivors of %s: %v", pkg.Path, err))
					})
				case same:
					m.Verdict = result.Verdict{Status: result.Equivalent, Reason: result.SameCode, Reused: m.Reused}
				}
				return ctx.Err()
			},
			Done: func() { e.events.emit(Judged{Mutant: m}) },
		}))
	}
	s.Add(&schedule.Action{Deps: comparisons, Priority: priorityOfBookkeeping(), Done: func() {
		if checker, err := open(); err == nil {
			_ = checker.Close() // Any files that remain are removed with the sandbox.
		}
	}})
}
