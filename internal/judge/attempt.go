package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// An attempt is the work of finding out whether one plan detects a mutant. It takes one trial if the tests pass, and more if a
// failure must be confirmed. Its trials are those in the history that have its suite, purpose and plan.
type attempt struct {
	suite   *Suite
	purpose Purpose
	plan    probe.Plan
	build   *Build // the rebuilt mutant, or nil if its schema is used
	// earlier holds the failures, in another plan, that this attempt is to confirm. They count towards a kill if this attempt
	// fails in the same test.
	earlier []Record
}

// maxTrials bounds the trials of one attempt. maxErratic bounds the runs that fail outside the tests, in a suite that sometimes
// does so without any mutant. Past either bound, the mutant is undecided.
const (
	maxTrials  = 60
	maxErratic = 20
)

// recordsOf returns the trials of an attempt that still count. These do not:
//   - A failure from an earlier epoch of the suite's [Trust], such as from before a test was excluded.
//   - A timeout under limits that came from a partial profile, once the complete profile is there.
//   - Any trial that found its port taken by another trial.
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

// try returns the next step of an attempt. If that is nil, the attempt has not detected the mutant. Pass is then the outcome of a
// trial that passed, or is nil if the plan failed in a way that proves nothing, as when it also fails unmutated. An attempt with
// the whole suite never ends in that second way.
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
		// A failure outside the tests says nothing if the suite does that without any mutant too.
		case outcome.Culprit() != "" || !s.Trust.erratic:
			failures = append(failures, record)
		}
	}
	switch {
	// The mutant gets through if it has passed as often as it has failed, or if its last pass was a second try with more time.
	case len(passes) > 0 && (len(passes) >= len(failures) || passes[len(passes)-1].Prolonged):
		return r.checkAfterLapse(a, failures), passes[0].Outcome
	case len(records)-len(passes)-len(failures) >= maxErratic:
		return undecided(result.Flaky, "%s fails outside its tests with it, but now and then also without any mutant", s.Path), nil
	case len(records) >= maxTrials:
		return undecided(result.Flaky, "the tests of %s keep failing at random", s.Path), nil
	case len(failures) == 0:
		first := r.mutated(a, false)
		// If the failure to be confirmed may be one of timing, this trial must have a processor free.
		first.Calm = len(a.earlier) > 0 && hasWaited(a.earlier[0].Outcome)
		return first, nil
	}
	return r.confirm(a, failures, len(passes)), nil
}

// canChoose reports whether a trial of a suite can be narrowed to some tests. A plain binary has only -test.run for that, which
// would override the user's own -run flag.
func (r *rules) canChoose(s *Suite) bool { return s.Profile.Schemata || !r.UsesRunFlag }
