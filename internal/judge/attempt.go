package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// An attempt is a mutant's meeting with some tests. It takes one trial if they pass, and more if a failure must be confirmed.
type attempt struct {
	suite   *Suite
	purpose Purpose
	plan    probe.Plan
	build   *Build // nil for a schema
	// earlier holds the failures in another plan that this attempt is to confirm. They count if it fails in the same test.
	earlier []Record
}

// maxTrials bounds the trials of one attempt, and maxErratic those among them that fail where the unmutated suite does too.
const (
	maxTrials  = 60
	maxErratic = 20
)

// recordsOf returns the trials of an attempt that still count. A failure no longer does once the suite's conditions have changed,
// as when a test is excluded. Nor does a timeout under limits that were only guessed, or any trial that was refused its port.
func (r *rules) recordsOf(a attempt) (records []Record) {
	for _, record := range r.History {
		if record.Suite != a.suite || record.Purpose != a.purpose || !slices.Equal(record.Plan, a.plan) {
			continue
		}
		wasGuessed := record.isEarly && !a.suite.Profile.Partial && record.Outcome.Status() == result.Timeout
		if !lostItsPort(record) && (record.Outcome.Passed() || record.epoch == a.suite.Trust.epoch && !wasGuessed) {
			records = append(records, record)
		}
	}
	return records
}

// try returns the next step of an attempt. If there is none, the mutant has got through: either with the pass that try
// returns, or because the plan's failure proves nothing, which is never so for the whole suite.
func (r *rules) try(a attempt) (next Step, pass *trial.Outcome) {
	s, records := a.suite, r.recordsOf(a)
	var passes, failures []Record
	for _, record := range records {
		switch outcome := record.Outcome; {
		case outcome.RanShort:
			return undecided(result.Error, "it needs more memory or processes than the whole run may use; raise --total-memory"), nil
		case outcome.Passed() && s.Profile.Schemata && !outcome.Activated:
			return undecided(result.Error, "the test binary of %s did not activate it", s.Path), nil
		case outcome.Passed():
			passes = append(passes, record)
		case outcome.Denied != "":
			denied := undecided(result.Sandbox, "it makes the tests of %s write outside the sandbox", s.Path)
			denied.Output = outcome.Output
			return denied, nil
		case outcome.Culprit() != "" || !s.Trust.erratic:
			failures = append(failures, record)
		}
	}
	switch {
	case len(passes) > 0 && (len(passes) >= len(failures) || passes[len(passes)-1].Prolonged):
		return r.examine(a, failures), passes[0].Outcome
	case len(records)-len(passes)-len(failures) >= maxErratic:
		return undecided(result.Flaky, "%s fails outside its tests with it, but now and then also without any mutant", s.Path), nil
	case len(records) >= maxTrials:
		return undecided(result.Flaky, "the tests of %s keep failing at random", s.Path), nil
	case len(failures) == 0:
		first := r.mutated(a, false)
		first.Calm = len(a.earlier) > 0 && hasWaited(a.earlier[0].Outcome)
		return first, nil
	}
	return r.confirm(a, failures, len(passes)), nil
}

// canChoose reports whether a trial of a suite can be narrowed to some tests. A plain binary has only -test.run
// for that, which would override the user's own.
func (r *rules) canChoose(s *Suite) bool { return s.Profile.Schemata || !r.UsesRunFlag }
