package judge

import (
	"cmp"
	"slices"
)

// This file carries a stored footing across a [Drift].

// renumber translates an earlier footing to the present numbers of its functions. If the footing is of no use any more, why is the
// sentence that says so.
//
// A kill's footing lists all that its tests ran up to the failure, so what they would run after it does not matter. A survivor's
// footing loses the tests that have changed, and holds for the others.
func (d *Drift) renumber(earlier Footing, isKill bool) (now Footing, why string) {
	if slices.ContainsFunc(earlier.Entered, func(old int32) bool { return int(old) >= len(d.numbers) }) {
		return now, "the stored verdict does not fit the stored code"
	}
	// A killer that has changed may no longer run, without the mutant, what it ran before.
	if isKill && slices.ContainsFunc(earlier.Entered, func(old int32) bool { return d.ofChanged[d.numbers[old]] }) {
		earlier.Strays = earlier.Entered
	}
	now.Leaks, now.Strays = earlier.Leaks, slices.Clone(d.unseen)
	for _, old := range earlier.Entered {
		_, isStray := slices.BinarySearch(earlier.Strays, old)
		switch number, key := d.numbers[old], d.before[old]; {
		case number == changedFunction:
			return now, key.Name() + ", which its tests ran, has changed"
		// Where a mutant leaks, its survival may have depended on a test that undid the leak, and that is gone now.
		case number == changedTest && (isKill || earlier.Leaks):
			why = cmp.Or(why, key.Name()+", or what other tests leave behind for it, has changed")
		case number == changedTest, d.ofChanged[number] && !isKill:
		case isStray:
			now.Strays = append(now.Strays, number)
		default: // What the profile no longer lists for a test, the footing must.
			now.Entered, now.Strays = append(now.Entered, number), append(now.Strays, d.missed[number]...)
		}
	}
	now.Entered, now.Strays = setOf(append(now.Entered, now.Strays...)), setOf(now.Strays)
	for _, stray := range now.Strays {
		if key := d.present[stray]; d.readsChanged(key) {
			return now, key.Name() + ", which its tests ran, may use what a changed test leaves behind"
		}
	}
	return now, why
}

// hasRun reports whether a renumbered footing shows that a test, in its present form, has run with the mutant.
func (d *Drift) hasRun(footing Footing, test int) bool {
	return len(d.ownNumbers[test]) > 0 && !slices.ContainsFunc(d.ownNumbers[test], func(number int32) bool {
		_, found := slices.BinarySearch(footing.Entered, number)
		return !found
	})
}
