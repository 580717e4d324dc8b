package probe

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// remedy changes one thing that may let the suite pass, or returns the error that ends the run.
func (s *Suite) remedy(ctx context.Context, w trial.Runner, failure *trial.Outcome) error {
	if healed, err := s.retry(ctx, w, failure); healed || err != nil {
		return err
	}
	if found, err := s.findRoom(ctx, w, failure); found || err != nil {
		return err
	}
	if s.Harness {
		if passesPlain, err := s.blameSchemata(ctx, w, failure); passesPlain || err != nil {
			return err
		}
	}
	if failure.Denied != "" && s.setAside(Confined, failure.Failed) {
		s.notify(result.CodeSandboxDenied, "left out %s, which the sandbox does not let write to %s; --allow-write permits that, to mutants as well",
			s.name(failure.Failed), failure.Denied)
		return nil
	}
	if len(s.Aside(Flaky))+len(s.Aside(Confined)) > 0 && s.setAside(Flaky, failure.Failed) {
		s.notify(result.CodeNeedsSkippedTest, "left out %s, which cannot pass without a test that is left out", s.name(failure.Failed))
		return nil
	}
	advice := "fix them, or leave them out with -- -skip=" + cmp.Or(failure.Culprit(), "NAME") +
		". If they pass under go test, they notice the scratch copy or the sandbox (see docs/safety.md)"
	if failure.Denied != "" {
		advice = "the sandbox does not let them write to " + failure.Denied + ", which --allow-write permits"
	}
	return fault.Baseline(result.CodeTestsFail, "the tests of %s fail without any mutant; %s:\n%s", s.Path, advice, failure.Output)
}

// retry runs the suite again, alone if that may matter, and reports whether the failure went away.
func (s *Suite) retry(ctx context.Context, w trial.Runner, failure *trial.Outcome) (bool, error) {
	const tries, patience = 4, 10 * time.Second
	wasSerial := s.serial.Swap(true)
	for try, spent := 0, time.Duration(0); try < tries && spent < patience; try++ {
		outcome, err := s.baseline(ctx, w, s.room)
		if err != nil {
			return false, err
		}
		spent += outcome.Wall
		if !outcome.Passed() && (len(failure.Failed) == 0 || containsAll(outcome.Failed, failure.Failed)) {
			continue
		}
		s.serial.Store(wasSerial)
		flaky := *failure
		flaky.Failed = slices.DeleteFunc(slices.Clone(failure.Failed), func(test string) bool { return slices.Contains(outcome.Failed, test) })
		s.distrust(&flaky, s.isSerial())
		return true, nil
	}
	s.serial.Store(wasSerial)
	return false, nil
}

func containsAll(set, items []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(set, item) })
}

// findRoom tries the rooms that the failure points to, the narrowest first, and keeps the first that helps.
func (s *Suite) findRoom(ctx context.Context, w trial.Runner, failure *trial.Outcome) (bool, error) {
	for _, room := range s.roomsToTry(failure) {
		outcome, err := s.baseline(ctx, w, room)
		if err != nil {
			return false, err
		}
		if !outcome.Passed() && (len(outcome.Failed) == 0 || len(outcome.Failed) >= len(failure.Failed)) {
			continue
		}
		if s.room = room; room.Temp != trial.NoTemp {
			s.sharesFiles, s.Stateful = true, true
		}
		if room.Temp == trial.WholeTemp && s.prober.Pool.CodeIsInTemp() {
			s.notify(result.CodeTempHoldsCode, "the tests of %s write to the system's temporary directory, which also holds your code; "+
				"a mutant that names your files by their absolute path can change them", s.Path)
		}
		return true, nil
	}
	return false, nil
}

func (s *Suite) roomsToTry(failure *trial.Outcome) (rooms []trial.Room) {
	if !sandbox.CanConfine() {
		return nil
	}
	touched := func(dirs ...string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool {
			for input := range failure.Inputs {
				if fspath.Within(input.Name, dir) && !fspath.Within(input.Name, s.Module.Dir) {
					return true
				}
			}
			return fspath.Within(failure.Denied, dir) && !fspath.Within(failure.Denied, s.Module.Dir)
		})
	}
	temps := []trial.TempAccess{s.room.Temp}
	if touched(trial.SystemTemp()...) {
		if temps = append(temps, trial.WholeTemp); s.prober.Pool.CodeIsInTemp() {
			temps = slices.Insert(temps, 1, trial.BesideCode)
		}
	}
	homes := []bool{s.room.Home}
	if home, err := os.UserHomeDir(); err == nil && (touched(home) || failure.Inputs.Has(trial.Variable, "HOME")) {
		homes = append(homes, true)
	}
	for _, temp := range temps {
		for _, home := range homes {
			rooms = append(rooms, trial.Room{Home: home, Temp: max(temp, s.room.Temp), InPlace: s.room.InPlace})
		}
	}
	rooms = append(rooms, trial.Room{Home: s.room.Home, Temp: s.room.Temp, InPlace: true})
	return slices.DeleteFunc(slices.Compact(rooms), func(room trial.Room) bool { return room == s.room })
}

// blameSchemata reports whether some of what failed passes in a plain build, and then leaves that to the rebuild back end.
func (s *Suite) blameSchemata(ctx context.Context, w trial.Runner, failure *trial.Outcome) (bool, error) {
	binary, err := s.prober.Builder.Plain(ctx, s.Suite)
	if err != nil {
		return false, err
	}
	r := s.Request(nil)
	r.Binary, r.Harness = binary, false
	r.Skip = slices.Concat(s.Aside(Flaky), s.Aside(Confined))
	release := s.Hold()
	plain, err := w.Run(ctx, r)
	release()
	if err != nil {
		return false, err
	}
	sensitive := slices.DeleteFunc(slices.Clone(failure.Failed), func(test string) bool { return slices.Contains(plain.Failed, test) })
	switch {
	case !plain.Passed() && (len(plain.Failed) == 0 || len(sensitive) == 0):
		return false, nil
	case s.setAside(Sensitive, sensitive):
		s.notify(result.CodeSchemataSensitive, "%s passes only without schemata (it may count allocations), so the mutants that it could detect are rebuilt", s.name(sensitive))
	default:
		s.binary, s.Harness = binary, false
		for _, test := range s.Aside(Sensitive) {
			delete(s.aside, test)
		}
		s.notify(result.CodeSuiteNeedsRebuild, "the tests of %s pass only without schemata, so they judge by rebuilding", s.Path)
	}
	return true, nil
}
