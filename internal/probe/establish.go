package probe

import (
	"context"
	"maps"
	"path/filepath"
	"strings"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/trial/scratch"
)

// establish finds the conditions under which the suite passes, and reads the trace of such a run.
func (s *Suite) establish(ctx context.Context, w trial.Runner) (err error) {
	if !s.Harness {
		if s.binary, err = s.prober.Builder.Plain(ctx, s.Suite); err != nil {
			return err
		}
	}
	if err := s.presumeState(); err != nil {
		return err
	}
	for {
		outcome, err := s.baseline(ctx, w, s.room)
		switch {
		case err != nil:
			return err
		case s.copyMore(outcome.Inputs):
		case !outcome.Passed():
			if err := s.remedy(ctx, w, outcome); err != nil {
				return err
			}
		default:
			s.adopt(w, outcome)
			return s.probeAside(ctx, w)
		}
	}
}

func (s *Suite) baseline(ctx context.Context, w trial.Runner, room trial.Room) (*trial.Outcome, error) {
	defer s.Hold()()
	r := s.Request(nil)
	r.Room, r.Probe, r.Trace = room, s.Harness, s.Harness
	return s.Unmutated(ctx, w, r)
}

// copyMore replaces the links that the tests have followed within their module by copies, and reports whether there were any.
// A walk does not enter a link, so the tests could pass without seeing their data.
func (s *Suite) copyMore(inputs trial.Inputs) (grew bool) {
	layout := s.prober.Layout
	for input := range inputs {
		if input.Kind == trial.Open && strings.TrimSuffix(filepath.Base(input.Name), ".exe") == "go" && !s.RunsGo {
			if s.RunsGo = true; !s.Standard {
				layout.Add(s.Module.Dir, scratch.Budget{Files: 100_000, Bytes: 1 << 30, FileSize: scratch.Usual().FileSize})
				grew = true
			}
		}
		if dir, ok := layout.LinkedDir(input.Name); ok && input.Kind != trial.Variable && fspath.Within(dir, s.Module.Dir) {
			layout.Add(dir, scratch.Usual())
			grew = true
		}
	}
	return grew
}

// adopt takes a passing run as the measure of all others.
func (s *Suite) adopt(w trial.Runner, outcome *trial.Outcome) {
	s.first, s.Whole = *outcome, Cost{outcome.Wall, w.Block().Steps}
	s.wholeRuns.add(outcome.Wall)
	s.sharesFiles = s.sharesFiles || !sandbox.CanConfine() && s.touchesSharedFiles(outcome.Inputs)
	s.network = trial.Network{Private: len(s.aside) == 0, Ports: maps.Clone(outcome.Network.Ports)}
	s.noteNetwork(outcome)
	s.reviewState()
	if !s.Harness {
		return
	}
	if skipped := s.readTrace(w.Block()); len(skipped) > 0 {
		s.notify(result.CodeTestsSkipped, "%d of %d tests of %s skipped themselves, and judge no mutant: %s", len(skipped), len(s.Tests), s.Path, abridge(skipped))
	}
	if s.RunsNoTest() {
		s.notify(result.CodeNoTestRan, "no test of %s ran; check its TestMain, and any -run or -skip", s.Path)
	}
}

// name qualifies the first of some tests.
func (s *Suite) name(tests []string) string { return s.Path + "." + abridge(tests) }

func abridge(names []string) string {
	const shown = 5
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}
