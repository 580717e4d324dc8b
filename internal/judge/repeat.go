package judge

import (
	"cmp"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// This file rules out that a failure was chance. The evidence is of two kinds: unmutated passes of the test, and repeats of the
// failure with the mutant. The more there is of one, the less is needed of the other (see chance.go), so the code here asks for
// whichever is cheaper. A test with enough passes is called steady.

// checkChance asks for more runs, with or without the mutant, until it is too unlikely that the test failed at random.
func (r *rules) checkChance(f failure) Step {
	// Unmutated runs that cost no more than this in all are always preferred to a repeat.
	const cheap = 100 * time.Millisecond
	// Repeats cannot make up for any lack of passes. Against a single pass it would take 37 failures, and past 15 failures each
	// further one adds next to nothing.
	const mostFailures = 15
	s, last := f.suite, f.records[len(f.records)-1]
	mustRepeat := f.needsRepeat() || len(f.records) < suspectFailures && r.isSuspect(s, f.test, last.Outcome)
	failures := len(f.records)
	if mustRepeat {
		failures++
	}
	passes := s.Trust.passesOf(f.test)
	missing := passesNeeded(failures, f.passes) - passes
	if missing <= 0 && !mustRepeat {
		return nil
	}
	if len(f.records) >= maxTrials {
		return undecided(result.Flaky, "the tests of %s fail with it, but never in a way that rules out chance", s.Path)
	}
	// Enough passes of the whole suite make all its tests steady at once. They are asked for as soon as the runs for single tests
	// have cost as much as they would.
	if runs := probe.SteadyRuns - s.Trust.passesOf(""); missing > 0 && runs > 0 && effort(s.Profile, s.Profile.Whole.Wall)*time.Duration(runs) <= s.Trust.piecemeal {
		return Check{r.unmutated(s, nil), runs}
	}
	check := r.steadinessCheck(f, missing)
	// Unmutated passes serve every later kill by this test, while a repeat serves only this kill. So the passes are asked for as
	// soon as this test's repeats, counting the next one, cost as much as they would.
	budget := cheap + s.Trust.repeated[f.test] + effort(s.Profile, last.Outcome.Wall)
	areRepeatsFutile := passes < 2 || failures >= mostFailures
	if missing > 0 && (areRepeatsFutile || effort(s.Profile, check.Expected)*time.Duration(missing) <= budget) {
		return check
	}
	return r.repeat(f)
}

// needsRepeat reports whether the failure must be seen again, however steady the test. That is so in two cases:
//   - A busy machine could explain every failure so far: each ran out of time on a first try, or waited in a trial that was not
//     calm.
//   - The suite shares state with other processes, and this attempt has failed only once.
func (f failure) needsRepeat() bool {
	isInDoubt := func(record Record) bool {
		return record.Outcome.Failure == result.Clock && !record.hadLongLimits() || hasWaited(record.Outcome) && !record.Calm
	}
	return !slices.ContainsFunc(f.records, func(record Record) bool { return !isInDoubt(record) }) ||
		f.suite.Trust.access != probe.Private && len(f.records) <= 1+len(f.earlier)
}

// suspectFailures is how often a suspect failure must be seen, however steady the test has been.
const suspectFailures = 3

// isSuspect reports whether a failure looks like a rare flake: the test does not infect the mutant, or it may sleep.
//
// Such a failure needs more evidence than maxChance asks for. That bound holds for each mutant, but hundreds of survivors meet
// every test, so a test that fails once in a hundred runs would still kill a few of them.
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

// wasStopped reports whether gomut ended the process because it passed a limit.
func wasStopped(outcome *trial.Outcome) bool { return isLimit(outcome.Failure) }

func isLimit(reason result.Reason) bool {
	return slices.Contains([]result.Reason{result.Steps, result.Clock, result.Memory, result.Disk}, reason)
}

// hasWaited reports whether a failure may be one of timing: the process spent a good while asleep, or waiting for a processor.
// That is no concern for a process which gomut has stopped, since its limits allow for a busy machine.
func hasWaited(outcome *trial.Outcome) bool {
	const noticeable = 20 * time.Millisecond
	return !wasStopped(outcome) && (outcome.Wall-outcome.CPU > noticeable+outcome.CPU/4 || outcome.Starved > noticeable+outcome.Wall/4)
}

// repeat returns another trial of the mutant. It runs the failing test alone if that is much quicker, unless the test has been
// tried alone and did not fail. Otherwise it runs the same plan again.
func (r *rules) repeat(f failure) Step {
	a, s := f.attempt, f.suite
	alone := f.alone()
	known, isKnown := s.Trust.plans[keyOf(f.alone().plan)]
	didNotFail := func(record Record) bool {
		return record.Outcome.Passed() || record.Outcome.RanShort || record.Outcome.Culprit() != f.test
	}
	// Running the test alone takes two processes, as it must first pass alone unmutated. So it pays only if the failed trial took
	// clearly more than twice as long as the test does.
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
	t.Again, t.FailedTest, t.Calm = true, f.test, slices.ContainsFunc(f.records, func(record Record) bool { return hasWaited(record.Outcome) })
	return t
}

// steadinessCheck returns the cheapest check that adds to the unmutated passes of the test that failed, to be run so many times.
// A run that adds to the passes of many other tests too is worth a few times the cost. So it prefers the whole suite if that is
// not much slower than the test, and else the tiny tests together if the test is one of them.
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

// tinyTests returns the cheapest tests, as many as together take at most three times what it costs to start the binary.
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

// checkAfterLapse follows up a failure that did not recur, by running the test unmutated. Either the mutant or the test depends
// on chance, and if it is the test, its other kills must be taken back. Each such lapse of the test allows 10 s more of these
// runs, until the test is steady. A first try that ran out of time needs no follow-up.
func (r *rules) checkAfterLapse(a attempt, failures []Record) Step {
	const allowedEach = 10 * time.Second
	failures = slices.DeleteFunc(slices.Clone(failures), func(record Record) bool { return record.Outcome.Failure == result.Clock })
	if len(failures) == 0 {
		return nil
	}
	trust, f := a.suite.Trust, r.mostFrequentFailure(a, failures, 0)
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
