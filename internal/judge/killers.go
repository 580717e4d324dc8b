package judge

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// This file serves --all-killers: it finds every test that kills a mutant when it runs alone. A process for each test would be
// expensive, so tests that share no state run in batches, several to a process. A test's result in a batch counts only if no
// earlier test can have brought it about. Otherwise the test is "doubtful", and gets a process of its own.

// addKillers completes the decision on a detected mutant, or returns the step that it needs for that.
func (r *rules) addKillers(d Decision) Step {
	for _, s := range r.suites {
		if step := r.awaitProfile(s); step != nil {
			return step
		}
		failures := map[string]*trial.Outcome{}
		if step := r.findKillersBySchema(s, r.killAtStart(s, d), failures); step != nil {
			return step
		}
		if step := r.findKillersByPatch(s, failures); step != nil {
			return step
		}
		for test, failure := range failures {
			addKiller(&d.Verdict, s, test, failure)
		}
	}
	// The kill may take several tests together, or a test that does not pass alone.
	if len(d.Killers) == 0 {
		d.Killers, d.KilledTogether = []string{d.KilledBy}, true
	}
	slices.Sort(d.Killers)
	slices.Sort(d.Crashed)
	slices.Sort(d.KillingSubtests)
	return d
}

// addKiller adds a test that failed, and its failing subtests, to the verdict's lists.
func addKiller(v *result.Verdict, s *Suite, test string, failure *trial.Outcome) {
	v.Killers = append(v.Killers, TestName(s, test))
	last := ""
	for _, subtest := range failure.FailedSubtests {
		if strings.HasPrefix(subtest, test+"/") {
			v.KillingSubtests, last = append(v.KillingSubtests, TestName(s, subtest)), subtest
		}
	}
	// A crash ends the process, so it lies in the last subtest that is reported.
	if failure.Failure != result.TestFailed && failure.Failure != result.Race {
		v.Crashed = append(v.Crashed, TestName(s, test))
		if last != "" {
			v.Crashed = append(v.Crashed, TestName(s, last))
		}
	}
}

// killAtStart returns the outcome behind a kill if the process failed before the suite's first test began, and else nil. That
// failure has passed all checks, and would happen before any test, so it counts for every test without another trial. If it is a
// hang, seeing it again for each test would take minutes.
func (r *rules) killAtStart(s *Suite, d Decision) *trial.Outcome {
	isItsTrial := func(record Record) bool {
		return record.Suite == s && record.Outcome == d.failure && record.Request.Mutant != ""
	}
	if slices.ContainsFunc(r.History, isItsTrial) && failedAtStart(d.failure) {
		return d.failure
	}
	return nil
}

// findKillersBySchema adds to failures each test that kills the mutant's schema, with its outcome, or returns the step that it
// needs for that. AtStart is the result of killAtStart.
func (r *rules) findKillersBySchema(s *Suite, atStart *trial.Outcome, failures map[string]*trial.Outcome) Step {
	if !mayDetect(s, r.Mutant) {
		return nil
	}
	p, site := s.Profile, s.Profile.Sites[r.Mutant.ID]
	waiting := slices.Repeat([]bool{site.Unattributed}, len(p.Tests))
	for _, index := range site.MayInfect() {
		waiting[index] = true
	}
	for i := 0; atStart != nil && i < len(p.Tests); i++ {
		waiting[i], failures[p.Tests[i].Name] = false, atStart
	}
	var doubtful []string
	for _, record := range r.History {
		if record.Suite == s && record.Purpose == AllKillers {
			for _, test := range settledBy(record) {
				waiting[s.Trust.indexOf[test]] = false
			}
			doubtful = append(doubtful, r.readBatch(record, failures)...)
		}
	}
	if batch := nextBatch(s, waiting); len(batch) > 0 {
		return r.mutated(attempt{suite: s, purpose: AllKillers, plan: batch}, false)
	}
	for _, test := range p.Tests {
		// A failure in a batch has been seen only once. It counts if the test passes alone unmutated, is steady, and is not
		// suspect (see repeat.go). If only the last two are in question, the test is tried alone.
		if failures[test.Name] == nil {
			continue
		}
		switch alone, isKnown := s.Trust.plans[planKey(test.Name)]; {
		case !isKnown:
			return r.firstCheck(s, probe.Plan{test.Name})
		case !alone.passes || s.Trust.excluded[test.Name] != 0:
			delete(failures, test.Name)
		case atStart != nil:
		case s.Trust.passesOf(test.Name) < probe.SteadyRuns, !failedAtStart(failures[test.Name]) && r.isSuspect(s, test.Name, failures[test.Name]):
			delete(failures, test.Name)
			doubtful = append(doubtful, test.Name)
		}
	}
	return r.tryEachAlone(attempt{suite: s}, doubtful, failures)
}

// nextBatch returns the next batch of the waiting tests, chosen so that none of them may see what another leaves behind.
func nextBatch(s *Suite, waiting []bool) (batch probe.Plan) {
	var writers []int
	for i, test := range s.Sharing.tests {
		sees := func(writer int) bool { return s.Sharing.follows(i, writer) || s.Sharing.follows(writer, i) }
		if waiting[i] && isUsable(s, test.Name) && !slices.ContainsFunc(writers, sees) {
			if batch = append(batch, test.Name); !test.State.IsClean() {
				writers = append(writers, i)
			}
		}
	}
	return batch
}

// settledBy returns the tests of a batch that need no further batch: those that began, or all if the process failed before the
// first.
func settledBy(batch Record) probe.Plan {
	if batch.Outcome.Started == 0 {
		return batch.Plan
	}
	return batch.Plan[:min(batch.Outcome.Started, len(batch.Plan))]
}

// failedAtStart reports whether an initialiser or TestMain has failed, as it would before any test.
func failedAtStart(outcome *trial.Outcome) bool { return outcome.Started == 0 && !outcome.Passed() }

// readBatch adds the failures that a batch has shown beyond doubt, and returns the tests that it has left in doubt.
func (r *rules) readBatch(batch Record, failures map[string]*trial.Outcome) (doubtful []string) {
	s, outcome := batch.Suite, batch.Outcome
	begun := settledBy(batch)
	// A sound batch is one whose failures cannot be due to the machine, the sandbox or another trial.
	isSound := !outcome.RanShort && outcome.Denied == "" && outcome.Failure != result.Clock && !lostItsPort(batch) && s.Trust.access == probe.Private
	hasEnded := outcome.Ended && (outcome.Passed() || len(outcome.Failed) > 0)
	// The tests may leave these behind, since nextBatch made sure that no other test of the batch reads them.
	var unshared []string
	for _, test := range begun {
		unshared = append(unshared, s.Sharing.tests[s.Trust.indexOf[test]].State.Touches...)
	}
	leftNothing := hasEnded && s.Sharing.leavesOnly(r.Mutant, outcome.Leftovers, unshared)
	hasAnyFailed := false
	for i, test := range begun {
		failed := slices.Contains(outcome.Failed, test) || failedAtStart(outcome)
		isAsIfAlone := len(begun) == 1 || leftNothing || failedAtStart(outcome)
		// Even if the process crashed, the tests that ran to their end before its first failure are known to have passed.
		passedFirst := !hasEnded && !hasAnyFailed && i < len(begun)-1 && !s.Profile.Tests[s.Trust.indexOf[test]].Parallel
		switch {
		case !failed && (outcome.Passed() || isSound && hasEnded) && isAsIfAlone, !failed && isSound && passedFirst:
		case failed && isSound && isAsIfAlone && !hasWaited(outcome):
			failures[test] = outcome
		default:
			doubtful = append(doubtful, test)
		}
		hasAnyFailed = hasAnyFailed || failed
	}
	return doubtful
}

// findKillersByPatch is findKillersBySchema for the tests that can judge only a rebuilt mutant.
func (r *rules) findKillersByPatch(s *Suite, failures map[string]*trial.Outcome) Step {
	if rebuildReason(s, r.Case) == "" {
		return nil
	}
	plain, build, step := r.rebuilt(s)
	if _, doesNotBuild := step.(Decision); doesNotBuild || step == nil && !r.canChoose(plain) {
		return nil
	} else if step != nil {
		return step
	}
	tests := s.Profile.Excluded.Tests(probe.Sensitive)
	switch {
	case !s.Profile.Schemata:
		tests = s.TestNames()
	case !s.Profile.Holds(r.Mutant) || s.Profile.RunsGo && r.InProgram:
		tests = append(tests, namesOf(s.Profile, func(index int32) bool { return failures[s.Profile.Tests[index].Name] == nil })...)
	}
	return r.tryEachAlone(attempt{suite: plain, build: &build}, tests, failures)
}

// tryEachAlone runs each of the given tests in a process of its own, with all the checks that make a failure a kill. It adds the
// tests that kill to failures.
func (r *rules) tryEachAlone(a attempt, tests []string, failures map[string]*trial.Outcome) Step {
	// Each attempt gets only its own part of the history, or looking through it would take longer than the trials.
	histories, current := map[string][]Record{}, ""
	for _, record := range r.History {
		if record.Suite == a.suite && record.Purpose == Alone {
			current = record.Plan[0]
		}
		if record.Suite == a.suite && (record.Purpose == Alone || record.Purpose == Unmutated) {
			histories[current] = append(histories[current], record)
		}
	}
	for _, test := range tests {
		if !isUsable(a.suite, test) {
			continue
		}
		own := *r
		own.Case = &Case{Mutant: r.Mutant, History: histories[test]}
		a.purpose, a.plan = Alone, probe.Plan{test}
		step, _ := own.try(a)
		if decision, isDecision := step.(Decision); isDecision && decision.failure != nil {
			failures[test] = decision.failure
		} else if step != nil && !isDecision {
			return step
		}
	}
	return nil
}
