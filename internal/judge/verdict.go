package judge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

func undecided(reason result.Reason, format string, args ...any) Decision {
	return Decision{Verdict: result.Verdict{Status: result.Undecided, Reason: reason, Note: fmt.Sprintf(format, args...)}}
}

func detected(s *Suite, failure *trial.Outcome) Decision {
	return Decision{Killer: s, failure: failure, Verdict: result.Verdict{
		Status: failure.Status(), Reason: failure.Failure, Output: failure.Output, KilledBy: TestName(s, failure.Culprit()),
	}}
}

// TestName returns a test's name as reports give it. The empty name, which stands for code outside the tests, becomes TestMain.
func TestName(s *Suite, test string) string { return s.Path + "." + cmp.Or(test, "TestMain") }

// undetected returns the verdict of a mutant that has got through every stage. Its marks in all suites together decide between
// not covered, not infected and not caught.
func (r *rules) undetected() Decision {
	if r.Method == Crosscheck && !slices.ContainsFunc(r.suites, r.isLeftOut) {
		return Decision{}
	}
	var marks wire.Marks
	closest := map[wire.Marks][]string{}
	for _, s := range r.suites {
		site := s.Profile.Sites[r.Mutant.ID]
		if s.Profile.RunsNoTest() { // An initialiser may have run the code, but no test has.
			site.Marks = 0
		}
		marks |= site.Marks
		if rebuildReason(s, r.Case) != "" { // The suite may run the code without leaving marks.
			marks |= wire.Reached | wire.Infected
		}
		for _, test := range s.Profile.Closest(site) {
			closest[site.Marks] = append(closest[site.Marks], TestName(s, test))
		}
	}
	const shown = 3
	verdict := result.Verdict{Status: result.Survived, Reason: result.NotCaught, Tests: closest[marks][:min(len(closest[marks]), shown)]}
	switch marks {
	case 0:
		return r.unreached()
	case wire.Reached:
		verdict.Reason = result.NotInfected
	}
	return Decision{Verdict: verdict}
}

// unreached returns the verdict of a mutant that no test was seen to reach. It is "not covered" only if every test was seen to
// run to its end, since an excluded test that stopped early might have reached the mutant later.
func (r *rules) unreached() Decision {
	for _, s := range r.suites {
		if reason := s.Profile.Unfinished; reason != 0 && s.Profile.Links(r.Mutant) {
			return undecided(map[probe.Exclusion]result.Reason{probe.Flaky: result.Flaky, probe.Confined: result.Sandbox}[reason],
				"no other test reaches it, but %s may, which had to be left out", TestName(s, s.Profile.Excluded.Tests(reason)[0]))
		}
	}
	return Decision{Verdict: result.Verdict{Status: result.NotCovered}}
}

// complete adds what every decision carries: whether and why the mutant was rebuilt, which functions its trials ran, what they
// read, and what became of the earlier verdict.
func (r *rules) complete(d Decision) Decision {
	for _, s := range r.suites {
		if _, isBuilt := r.Builds[s]; isBuilt {
			d.Rebuilt = true
			if r.Method == BySchema && d.Status != result.Undecided {
				d.Note = rebuildReason(s, r.Case)
			}
		}
	}
	d.Footings, d.Outdated, d.Reused = r.footings(d), r.outdated, r.isReused(d)
	d.Inputs = trial.Inputs{}
	for _, record := range r.History {
		maps.Copy(d.Inputs, record.Outcome.Inputs)
	}
	return d
}

// Provisional returns the verdict to give a mutant if the run ends before its next trial. There is one only
// if it has passed all the quick tests that were likely to kill it.
func Provisional(c *Case, next Trial) (verdict result.Verdict, ok bool) {
	hasFailed := slices.ContainsFunc(c.History, func(r Record) bool { return !r.Outcome.Passed() })
	isPastQuickTests := SlowTests <= next.Purpose && next.Purpose <= WholeSuite
	hasPassedAny := len(c.History) > 0 || c.PassedLikely
	if !isPastQuickTests || !hasPassedAny || hasFailed {
		return verdict, false
	}
	verdict = result.Verdict{Status: result.Undecided, Reason: result.Interrupted, Provisional: result.Survived}
	for _, test := range next.Suite.Profile.Closest(next.Suite.Profile.Sites[c.Mutant.ID]) {
		verdict.Tests = append(verdict.Tests, TestName(next.Suite, test))
	}
	return verdict, true
}
