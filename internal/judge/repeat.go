package judge

import (
	"cmp"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// checkChance asks for more runs, with or without the mutant, until the failure is too unlikely to be the test's own.
func (r *rules) checkChance(f failure) Step {
	// Repeats that cost no more than this are not worth weighing against anything.
	const cheap = 100 * time.Millisecond
	// Against a single pass it takes 37 failures, and past 15 of them each adds next to nothing.
	const mostFailures = 15
	s, last := f.suite, f.records[len(f.records)-1]
	owed := f.owesRepeat() || len(f.records) < suspectFailures && r.isSuspect(s, f.test, last.Outcome)
	failures := len(f.records)
	if owed {
		failures++
	}
	passes := s.Trust.passesOf(f.test)
	missing := passesNeeded(failures, f.passes) - passes
	if missing <= 0 && !owed {
		return nil
	}
	if len(f.records) >= maxTrials {
		return undecided(result.Flaky, "the tests of %s fail with it, but never in a way that rules out chance", s.Path)
	}
	// Runs of the whole suite settle the matter for all tests, so they are bought once the piecemeal ones have cost as much.
	if runs := probe.SteadyRuns - s.Trust.passesOf(""); missing > 0 && runs > 0 && effort(s.Profile, s.Profile.Whole.Wall)*time.Duration(runs) <= s.Trust.piecemeal {
		return Check{r.unmutated(s, nil), runs}
	}
	check := r.steadinessCheck(f, missing)
	// The passes serve every later kill by this test, and a repeat only this one. So they are bought once the repeats have cost as much.
	budget := cheap + s.Trust.repeated[f.test] + effort(s.Profile, last.Outcome.Wall)
	areRepeatsFutile := passes < 2 || failures >= mostFailures
	if missing > 0 && (areRepeatsFutile || effort(s.Profile, check.Expected)*time.Duration(missing) <= budget) {
		return check
	}
	return r.repeat(f)
}

// owesRepeat reports whether the failure must be seen again, however steady the test.
func (f failure) owesRepeat() bool {
	isInDoubt := func(record Record) bool {
		return record.Outcome.Failure == result.Clock && !record.hadLongLimits() || hasWaited(record.Outcome) && !record.Calm
	}
	return !slices.ContainsFunc(f.records, func(record Record) bool { return !isInDoubt(record) }) ||
		f.suite.Trust.access != probe.Private && len(f.records) <= 1+len(f.earlier)
}

// suspectFailures is how often a suspect failure must be seen, however steady the test has been.
const suspectFailures = 3

// isSuspect reports whether a failure is of the kind that chance gives. The bound on chance holds for each mutant, but hundreds of survivors
// meet every test, so one that fails once in a hundred runs would still kill a few. Such a test seldom has anything to do with the mutant,
// and it tends to sleep.
func (r *rules) isSuspect(s *Suite, test string, failure *trial.Outcome) bool {
	const shortestSleep = time.Millisecond
	index, listed := s.Trust.indexOf[test]
	if !listed || wasStopped(failure) {
		return false
	}
	p := s.Profile
	maySleep := (p.MostlyWaits() || len(s.Trust.excluded.Tests(probe.Flaky)) > 0) && p.Tests[index].Cost.Wall >= shortestSleep
	return maySleep || !slices.Contains(p.Sites[r.Mutant.ID].Infecting, int32(index))
}

func wasStopped(outcome *trial.Outcome) bool {
	return slices.Contains([]result.Reason{result.Steps, result.Clock, result.Memory, result.Disk}, outcome.Failure)
}

// hasWaited reports whether a failure may be one of timing: the process spent a good while asleep, or waiting for a processor.
// That is no concern for a process which gomut has stopped, since its limits allow for a busy machine.
func hasWaited(outcome *trial.Outcome) bool {
	const noticeable = 20 * time.Millisecond
	return !wasStopped(outcome) && (outcome.Wall-outcome.CPU > noticeable+outcome.CPU/4 || outcome.Starved > noticeable+outcome.Wall/4)
}

// repeat runs the mutant again: on the failing test alone if that is much quicker, and as long as it fails that way too.
func (r *rules) repeat(f failure) Step {
	a, s := f.attempt, f.suite
	alone := f.alone()
	known, isKnown := s.Trust.plans[keyOf(f.alone().plan)]
	didNotFail := func(record Record) bool {
		return record.Outcome.Passed() || record.Outcome.RanShort || record.Outcome.Culprit() != f.test
	}
	// The test alone must be checked unmutated first, so it pays only if it saves twice its own time and then some.
	isMuchQuicker := f.records[0].Outcome.Wall > 2*expectedWall(s, f.alone().plan)+slowTest
	if f.test != "" && f.purpose != Alone && r.canChoose(s) && isMuchQuicker && !slices.ContainsFunc(r.recordsOf(alone), didNotFail) {
		if !isKnown {
			return r.firstCheck(s, f.alone().plan)
		}
		if known.passes {
			a = alone
		}
	}
	hasTimedOut := slices.ContainsFunc(f.records, func(record Record) bool { return record.Outcome.Failure == result.Clock })
	t := r.mutated(a, hasTimedOut)
	t.Again, t.Repeats, t.Calm = true, f.test, slices.ContainsFunc(f.records, func(record Record) bool { return hasWaited(record.Outcome) })
	return t
}

// steadinessCheck returns the cheapest unmutated runs that add to the passes of what failed.
// A run that adds to those of many other tests as well is worth a few times the cost.
func (r *rules) steadinessCheck(f failure, times int) Check {
	s := f.suite
	plans := []probe.Plan{f.alone().plan}
	switch whole := s.Profile.Whole.Wall; {
	case f.test == "" || !r.canChoose(s) || whole <= 4*expectedWall(s, f.alone().plan) && whole < slowSuite:
		plans = nil
	case slices.Contains(s.Trust.tiny, f.test):
		plans = []probe.Plan{s.Trust.tiny, f.alone().plan}
	}
	for _, plan := range plans {
		switch known, isKnown := s.Trust.plans[keyOf(plan)]; {
		case !isKnown:
			return r.firstCheck(s, plan)
		case known.passes:
			return Check{r.unmutated(s, plan), times}
		}
	}
	return Check{r.unmutated(s, nil), times}
}

// tinyTests returns the cheapest tests, as many as take three times what it costs to start the binary.
func tinyTests(p *probe.Profile) probe.Plan {
	byCost := slices.SortedStableFunc(slices.Values(p.Tests), func(a, b probe.Test) int { return cmp.Compare(a.Cost.Wall, b.Cost.Wall) })
	isTiny, left := map[string]bool{}, 3*p.Startup.Wall
	for _, test := range byCost {
		if !test.Parallel && test.Cost.Wall <= left && p.Excluded[test.Name] == 0 {
			isTiny[test.Name], left = true, left-test.Cost.Wall
		}
	}
	return namesOf(p, func(index int32) bool { return isTiny[p.Tests[index].Name] })
}

// examine follows a failure that did not recur. Either the mutant or the test depends on chance, and if it is the test,
// its other kills must fall. Each such failure allows more time to find out.
func (r *rules) examine(a attempt, failures []Record) Step {
	const allowedEach = 10 * time.Second
	failures = slices.DeleteFunc(slices.Clone(failures), func(record Record) bool { return record.Outcome.Failure == result.Clock })
	if len(failures) == 0 {
		return nil
	}
	trust, f := a.suite.Trust, r.commonest(a, failures, 0)
	if known, ok := trust.plans[keyOf(nil)]; ok && !known.passes {
		return nil
	}
	affordable := allowedEach * time.Duration(trust.lapses[f.test]) / max(effort(a.suite.Profile, expectedWall(a.suite, f.alone().plan)), 1)
	missing := int(min(affordable, probe.SteadyRuns)) - trust.passesOf(f.test)
	if missing <= 0 {
		return nil
	}
	return r.steadinessCheck(f, missing)
}
