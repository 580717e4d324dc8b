package engine

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/gomut/gomut/internal/judge/proof"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/cores"
)

// Prove takes mutants from [Engine.List], and gives the verdict equivalent to each that package proof can show, from the source
// alone, to behave as the original does. It skips the mutants that are ignored or known to be detected.
func (e *Engine) Prove(ctx context.Context, mutants []result.Mutant) error {
	candidates := map[string][]*result.Mutant{}
	for i := range mutants {
		if m := &mutants[i]; m.Status == "" || m.Status.Undetected() || m.Provisional != "" {
			candidates[m.Package] = append(candidates[m.Package], m)
		}
	}
	var group errgroup.Group
	group.SetLimit(cores.Count())
	for path, mutants := range candidates {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			in, err := e.analyses[path].Input()
			var proofs map[string]string
			if err == nil {
				proofs, err = proof.Find(in, mutants)
			}
			if err != nil { // The mutants are then tried like any others.
				e.events.notify(result.Noticef(result.CodeEquivalenceIncomplete, "no mutant of %s could be proved equivalent: %v", path, err))
			}
			for _, m := range mutants {
				if sentence, ok := proofs[m.ID]; ok {
					m.Verdict = result.Verdict{Status: result.Equivalent, Reason: result.SameBehaviour, Note: sentence}
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// settleProved settles the mutants that are proved equivalent, so that they get no trials. Their verdicts are not stored, as
// they are cheap to find again.
func (e *Engine) settleProved(ctx context.Context, sheet *verdicts) error {
	err := e.Prove(ctx, sheet.mutants)
	for i := range sheet.mutants {
		if m := &sheet.mutants[i]; m.Status == result.Equivalent {
			sheet.set(i, m.Verdict, true)
		}
	}
	return err
}
