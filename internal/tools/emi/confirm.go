package emi

import (
	"context"
	"slices"

	"github.com/gomut/gomut/internal/tools/emi/prune"
	"github.com/gomut/gomut/internal/trial"
)

const (
	repeats         = 5 // more runs of a variant, each of which must show the difference
	probesPerRepeat = 4 // for each of those, runs of the original with probes at the deleted statements
)

// A dismissal is the reason why a difference does not count as a defect.
type dismissal int

const (
	confirmed   dismissal = iota // there is no reason: the difference counts
	unrepeated                   // the variant did not show it every time, or the original showed it too
	runsAtTimes                  // a deleted statement runs now and then
)

// confirm runs a variant and the original several more times. It returns a difference that the variant shows every time and the
// original never does, or the reason why there is none. It also probes the deleted statements, since one that runs even once
// explains the difference.
func (r *tester) confirm(ctx context.Context, w *trial.Worker, set prune.Set, seen []Difference) (Difference, dismissal, error) {
	if seen[0].Aspect == Crash {
		return r.confirmCrash(ctx, set)
	}
	variant, crash, err := r.buildVariant(ctx, set)
	if err != nil || crash != nil {
		return Difference{}, unrepeated, err
	}
	defer variant.remove()
	probe, notes, err := r.buildProbe(ctx, set)
	if err != nil {
		return Difference{}, unrepeated, err
	}
	defer probe.remove()
	// The runs take turns, so that whatever changes with time affects both sides.
	for range repeats {
		for _, b := range append(slices.Repeat([]binary{probe}, probesPerRepeat), r.original) {
			o, _, err := r.run(ctx, w, b)
			if err != nil {
				return Difference{}, unrepeated, err
			}
			if o.failure == "" {
				r.expected.narrow(o)
			} else if b == r.original {
				seen = slices.DeleteFunc(seen, func(d Difference) bool { return slices.ContainsFunc(r.expected.compare(o), d.isLike) })
			}
		}
		if reached, err := prune.Reached(notes); err != nil || len(reached) > 0 {
			r.seenToRun = append(r.seenToRun, reached...)
			return Difference{}, runsAtTimes, err
		}
		o, _, err := r.run(ctx, w, variant)
		if err != nil {
			return Difference{}, unrepeated, err
		}
		seen = slices.DeleteFunc(r.expected.compare(o), func(d Difference) bool { return !slices.ContainsFunc(seen, d.isLike) })
		if len(seen) == 0 {
			return Difference{}, unrepeated, nil
		}
	}
	return seen[0], confirmed, nil
}

// confirmCrash checks that a build crashes every time. It needs no probes, because no program may crash
// a compiler, whichever of its statements run.
func (r *tester) confirmCrash(ctx context.Context, set prune.Set) (Difference, dismissal, error) {
	var crash []Difference
	for range 2 {
		var b binary
		var err error
		if b, crash, err = r.buildVariant(ctx, set); err != nil || crash == nil {
			b.remove()
			return Difference{}, unrepeated, err
		}
	}
	return crash[0], confirmed, nil
}
