package emi

import (
	"context"
	"errors"
	"slices"

	"github.com/gomut/gomut/internal/tools/emi/prune"
	"github.com/gomut/gomut/internal/trial"
)

// A variant is a subject with some of its statements deleted.
type variant struct {
	*subject
	deleted prune.Set
}

// check builds and runs a variant under each configuration, and adds what came of it to the subject's figures.
func (v variant) check(ctx context.Context, w *trial.Worker) error {
	var rejected *rejection
	for _, r := range v.testers {
		differences, err := r.try(ctx, w, v.deleted)
		if err == nil && len(differences) > 0 {
			err = r.investigate(ctx, w, v.deleted, differences)
		}
		if why, ok := errors.AsType[*rejection](err); ok {
			rejected = why
		} else if err != nil {
			return err
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.figures.Variants++
	if rejected != nil {
		// Only the first variant of a subject that does not compile gets a note.
		if v.figures.Variants-v.figures.Built == 1 {
			v.note("a variant of " + v.suite.Path + " does not compile:\n" + clip(rejected.output))
		}
		return nil
	}
	v.figures.Built++
	v.figures.Deleted += v.program.Count(v.deleted)
	return nil
}

// investigate decides what a variant's differences mean. They are another case of a known defect, if the variant makes all of
// that defect's deletions; or they are dismissed and counted; or they are confirmed, reduced and written as a new defect. A
// subject has one investigation at a time, so that a fault which many variants show is reduced only once.
func (r *tester) investigate(ctx context.Context, w *trial.Worker, set prune.Set, seen []Difference) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	deletes := func(j int) bool {
		return slices.ContainsFunc(set, func(i int) bool { return r.program.Contains(i, j) })
	}
	for i, known := range r.defects {
		if slices.ContainsFunc(seen, known.isLike) && !slices.ContainsFunc(known.set, func(j int) bool { return !deletes(j) }) {
			r.defects[i].Variants++
			return nil
		}
	}
	if seen[0].Aspect != Crash && slices.ContainsFunc(r.seenToRun, deletes) {
		r.figures.RunsAtTimes++
		return nil
	}
	difference, dismissal, err := r.confirm(ctx, w, set, seen)
	switch {
	case err != nil:
		return err
	case dismissal == unrepeated:
		r.figures.Unrepeated++
		return nil
	case dismissal == runsAtTimes:
		r.figures.RunsAtTimes++
		return nil
	}
	r.progress.Notice("a variant of " + r.suite.Path + " differs (" + r.configuration.name + "); reducing it")
	if set, difference, err = r.shrink(ctx, w, set, difference); err != nil {
		return err
	}
	if i := slices.IndexFunc(r.defects, func(f Defect) bool { return slices.Equal(f.set, set) }); i >= 0 {
		r.defects[i].Variants++
		return nil
	}
	defect, err := r.writeDefect(set, difference)
	if err == nil {
		r.defects = append(r.defects, defect)
	}
	return err
}

// shrink reduces a confirmed difference. If the reduced set cannot be confirmed in its turn, the whole set is kept.
func (r *tester) shrink(ctx context.Context, w *trial.Worker, set prune.Set, d Difference) (prune.Set, Difference, error) {
	reduced, err := reduce(r.program, set, func(smaller prune.Set) (bool, error) {
		differences, err := r.try(ctx, w, smaller)
		if _, isRejected := errors.AsType[*rejection](err); isRejected || errors.Is(err, prune.ErrNotEquivalent) {
			return false, nil
		}
		return slices.ContainsFunc(differences, d.isLike), err
	})
	if err != nil || slices.Equal(reduced, set) {
		return set, d, err
	}
	again, dismissal, err := r.confirm(ctx, w, reduced, []Difference{d})
	if err != nil || dismissal != confirmed {
		return set, d, err
	}
	return reduced, again, nil
}
