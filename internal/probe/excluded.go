package probe

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// probeExcluded learns what the excluded tests reach, so that no mutant is called not covered just because they are left out.
func (d *draft) probeExcluded(ctx context.Context, first *trace) error {
	for _, reason := range []Exclusion{Sensitive, Flaky, Confined} {
		for _, test := range d.Excluded.Tests(reason) {
			passed, err := d.probeUntilPass(ctx, first, test, reason)
			if err != nil {
				return err
			}
			// It does not matter if a sensitive test stops early here, since it runs to its end against the rebuilt mutants.
			if !passed && reason != Sensitive {
				d.Unfinished = reason
			}
		}
	}
	return d.coverSensitive(ctx)
}

// probeUntilPass runs one excluded test, and notes which functions it reaches. A flaky test gets more tries, since only a run
// that passes shows all that it reaches.
func (d *draft) probeUntilPass(ctx context.Context, first *trace, test string, reason Exclusion) (passed bool, err error) {
	const fewest, most, patience = 5, 20, 3 * time.Second
	r := d.request(Plan{test})
	r.Skip = nil
	var spent time.Duration
	for try := 1; ; try++ {
		outcome, err := d.run(ctx, r, d.Access)
		if err != nil {
			return false, err
		}
		reached := d.addMarks(first, outcome, func(_ int, marks wire.Marks) bool { return marks != 0 })
		d.updateFunctions(reached, func(site *Site) { site.ReachedBy = reason })
		spent += outcome.Wall
		if outcome.Passed() || reason != Flaky || try == most || try >= fewest && spent > patience {
			return outcome.Passed(), nil
		}
	}
}

// coverSensitive finds the mutants that the sensitive tests never run, and that therefore need no rebuild. The tests' marks
// cannot show that: marks need schemata, with which these tests fail and may stop early. A cover profile can, since it comes from
// a build without schemata, in which they pass.
func (d *draft) coverSensitive(ctx context.Context) error {
	tests := d.Excluded.Tests(Sensitive)
	if len(tests) == 0 {
		return nil
	}
	var copies []result.Mutant
	packages := map[string]bool{}
	for _, m := range d.mutants {
		copies, packages[m.Package] = append(copies, *m), true
	}
	plain := d.Profile
	plain.Schemata = false
	r := plain.Request(tests, nil)
	r.Limits = d.Limits
	counts, err := d.Runner.Cover(ctx, Task{Request: r, Access: d.Access}, slices.Sorted(maps.Keys(packages)))
	if counts == nil {
		return err
	}
	fits := counts.Mark(copies, d.Roots) == nil
	for _, m := range copies {
		if fits && m.Status == result.NotCovered {
			site := d.Sites[m.ID]
			site.NotRunBySensitive = true
			d.Sites[m.ID] = site
		}
	}
	return nil
}
