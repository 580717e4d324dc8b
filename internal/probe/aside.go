package probe

import (
	"context"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/selection/coverprofile"
	"github.com/gomut/gomut/internal/trial"
)

// setAside leaves tests out of all later runs, and reports whether any of them is new.
func (s *Suite) setAside(excuse Excuse, tests []string) (changed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, test := range tests {
		if s.aside[test] == 0 {
			s.aside[test], changed = excuse, true
		}
	}
	if changed { // the other tests may depend on these
		s.wholeRuns = tally{}
		clear(s.orders)
	}
	return changed
}

// probeAside learns what the tests that are set aside reach before they fail.
func (s *Suite) probeAside(ctx context.Context, w trial.Runner) error {
	if !s.Harness {
		return nil
	}
	for _, excuse := range []Excuse{Sensitive, Flaky, Confined} {
		for range 3 { // a flaky test may come further another time
			if err := s.probeExcused(ctx, w, excuse); err != nil {
				return err
			}
		}
	}
	return s.spare(ctx, w)
}

func (s *Suite) probeExcused(ctx context.Context, w trial.Runner, excuse Excuse) error {
	r := s.Request([]*Unit{})
	if r.Plan, r.Skip, r.Probe = s.Aside(excuse), nil, true; len(r.Plan) == 0 {
		return nil
	}
	defer s.Hold()()
	if _, err := s.Unmutated(ctx, w, r); err != nil {
		return err
	}
	cells, reached := w.Block().UsedCells(), map[function]bool{}
	for i, m := range s.cells[:min(len(cells), len(s.cells))] {
		if m != nil && cells[i].Marks() != 0 {
			s.reachOf(m).Marks |= cells[i].Marks()
			reached[functionOf(m)] = true
		}
	}
	for _, m := range s.cells {
		if m != nil && reached[functionOf(m)] {
			s.reachOf(m).Excused = excuse
		}
	}
	return nil
}

// spare finds the mutants that the sensitive tests never run. Their own marks cannot show that,
// since they may stop at their failure, but a cover profile of a run that passes can.
// Where there is none to be had, no mutant is spared.
func (s *Suite) spare(ctx context.Context, w trial.Runner) error {
	tests := s.Aside(Sensitive)
	if len(tests) == 0 {
		return nil
	}
	linked := slices.Collect(maps.Values(s.linkedMutants()))
	copies, packages := make([]result.Mutant, len(linked)), map[string]bool{}
	for i, m := range linked {
		copies[i], packages[m.Package] = *m, true
	}
	r, path := s.Request(nil), w.File("cover.out")
	r.Harness, r.Skip, r.Args = false, nil, []string{"-test.coverprofile=" + path, "-test.run=" + gocmd.Exactly(tests)}
	var err error
	if r.Binary, err = s.prober.Builder.Covered(ctx, s.Suite, slices.Sorted(maps.Keys(packages))); err != nil {
		return ctx.Err()
	}
	defer s.Hold()()
	if outcome, err := w.Run(ctx, r); err != nil || !outcome.Passed() {
		return err
	}
	if profile, err := coverprofile.Read(path); err != nil || profile.Mark(copies, s.prober.Project.Roots) != nil {
		return nil //nolint:nilerr // all are rebuilt, then
	}
	s.spared = map[*result.Mutant]bool{}
	for i, m := range linked {
		s.spared[m] = copies[i].Status == result.NotCovered
	}
	return nil
}

// NeedsPlain reports whether a test that passes only without schemata may detect a mutant.
func (s *Suite) NeedsPlain(m *result.Mutant) bool {
	return s.Links[m.Package] != nil && len(s.Aside(Sensitive)) > 0 && !s.spared[m]
}

// RunsPlain reports whether such a test is known to run the mutant's code, though it may fail before it can leave marks.
func (s *Suite) RunsPlain(m *result.Mutant) bool { return s.spared != nil && s.NeedsPlain(m) }

// Plain returns the same suite built without schemata, which it establishes on first use.
func (s *Suite) Plain(ctx context.Context, w trial.Runner) (*Suite, error) {
	if !s.Harness {
		return s, nil
	}
	s.plainOnce.Do(func() {
		s.plain = s.prober.newSuite(s.Suite, "")
		s.plain.room, s.plain.sharesFiles, s.plain.RunsGo = s.room, s.sharesFiles, s.RunsGo
		s.plain.serial.Store(s.serial.Load())
		s.plain.setAside(Flaky, s.Aside(Flaky))
		s.plain.setAside(Confined, s.Aside(Confined))
		s.plainErr = s.plain.establish(ctx, w)
	})
	return s.plain, s.plainErr
}
