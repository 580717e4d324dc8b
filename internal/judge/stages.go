package judge

import (
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// mayDetect reports whether a suite could notice the mutant when its schema is active: the suite infects it, or its marks vary.
// It is false until the suite has a profile.
func mayDetect(s *Suite, m *result.Mutant) bool {
	if s.Profile == nil || !s.Profile.Holds(m) {
		return false
	}
	site := s.Profile.Sites[m.ID]
	return site.Marks&wire.Infected != 0 || site.Varies
}

// needsTrials reports whether a suite could notice the mutant, and no earlier verdict that still stands says that it does not.
func (r *rules) needsTrials(s *Suite) bool {
	_, stands := r.standing[s]
	return !stands && mayDetect(s, r.Mutant)
}

// awaitProfile is the stage that waits until the suite has a complete profile.
func (*rules) awaitProfile(s *Suite) Step {
	if s.Profile == nil || s.Profile.Partial {
		return NeedProfile{s}
	}
	return nil
}

// tryLikely runs the few quick tests that are most likely to fail soon, where that is expected to save time.
func (r *rules) tryLikely(s *Suite) Step {
	return r.tryChosen(s, LikelyTests, func() probe.Plan {
		return cheapestPlan(s, r.candidates(s, isQuick), 0)
	})
}

// tryQuickTests runs the other quick tests that may notice the mutant, so that a kill by one of them need not wait for a slow
// suite. They may take a quarter of the whole suite's time, and are not worth a process if starting it takes more than that.
func (r *rules) tryQuickTests(s *Suite) Step {
	return r.tryChosen(s, QuickTests, func() probe.Plan {
		p, passed := s.Profile, r.passedTests(s)
		if p.Whole.Wall-p.Startup.Wall < slowSuite || p.Startup.Wall > p.Whole.Wall/4 {
			return nil
		}
		site, budget := p.Sites[r.Mutant.ID], p.Whole.Wall/4
		infecting := site.MayInfect()
		return namesOf(p, func(index int32) bool {
			test := p.Tests[index]
			// A parallel test is measured only if the probe gave it a process of its own, which also sets its Breadth.
			isCostKnown := !test.Parallel || test.Breadth > 0
			// If the site is infected outside any single test, as by an initialiser, then any test may notice the mutant.
			isWanted := site.Unattributed && isCostKnown || slices.Contains(infecting, index)
			if !isWanted || !isQuick(test) || test.Cost.Wall > budget || passed[test.Name] || !isUsable(s, test.Name) {
				return false
			}
			budget -= test.Cost.Wall
			return true
		})
	})
}

// trySlowTests runs the most promising slow tests, where that is expected to be sooner than waiting for their turn in the suite.
func (r *rules) trySlowTests(s *Suite) Step {
	return r.tryChosen(s, SlowTests, func() probe.Plan {
		return cheapestPlan(s, r.candidates(s, func(t probe.Test) bool { return !isQuick(t) }), len(r.passedTests(s)))
	})
}

// tryChosen carries out one of the rounds whose tests are chosen by their odds. If the history has a trial of this round, it goes
// on with that trial's plan: the odds change with every trial of any mutant, so choose might not return the same plan again.
// Otherwise it calls choose, unless a later round has begun already.
func (r *rules) tryChosen(s *Suite, round Purpose, choose func() probe.Plan) Step {
	if !r.needsTrials(s) || r.PassedLikely && round != SlowTests {
		return nil
	}
	var plan probe.Plan
	isOver := false
	for _, record := range r.History {
		switch {
		case record.Suite != s || record.Purpose > WholeSuite:
		case record.Purpose == round:
			plan = record.Plan
		case record.Purpose > round:
			isOver = true
		}
	}
	if plan == nil && !isOver {
		plan = choose()
	}
	if len(plan) == 0 {
		return nil
	}
	step, _ := r.try(attempt{suite: s, purpose: round, plan: plan})
	return step
}

// tryRest runs what is needed to call the mutant a survivor of the suite: the tests that cannot be spared (see spare.go), or else
// the whole suite. It skips a slow suite for which the mutant must be rebuilt anyway, since the rebuilt mutant meets all of it.
func (r *rules) tryRest(s *Suite) Step {
	if !r.needsTrials(s) || s.Profile.Whole.Wall >= slowSuite && rebuildReason(s, r.Case) != "" {
		return nil
	}
	if step, isSettled := r.tryNeeded(s); step != nil || isSettled {
		return step
	}
	step, _ := r.try(attempt{suite: s, purpose: WholeSuite})
	return step
}

// tryLeftOut runs the whole suite, if the marks say that none of it can notice the mutant.
func (r *rules) tryLeftOut(s *Suite) Step {
	if !r.isLeftOut(s) {
		return nil
	}
	step, _ := r.try(attempt{suite: s, purpose: WholeSuite})
	return step
}

// isLeftOut reports whether the suite holds the mutant's schema, but [BySchema] never activates it there.
func (r *rules) isLeftOut(s *Suite) bool { return s.Profile.Holds(r.Mutant) && !mayDetect(s, r.Mutant) }

// tryExcluded takes the flaky and the confined tests into account. They cannot kill, but a mutant that they may detect is no
// survivor either: it is undecided, unless it is seen to pass them.
func (r *rules) tryExcluded(s *Suite) Step {
	switch {
	case s.Profile.Sites[r.Mutant.ID].ReachedBy == probe.Confined:
		return undecidedIfConfined(s)
	case mayDetect(s, r.Mutant):
		return r.tryFlaky(attempt{suite: s})
	}
	return nil
}

// undecidedIfConfined returns an undecided verdict if the suite has a test that cannot run in the sandbox, and else nil.
func undecidedIfConfined(s *Suite) Step {
	tests := s.Trust.excluded.Tests(probe.Confined)
	if len(tests) == 0 {
		return nil
	}
	return undecided(result.Sandbox, "%s.%s may detect it, but cannot run in the sandbox; see --allow-write", s.Path, tests[0])
}

// tryFlaky leaves the mutant undecided, unless the flaky tests pass with it at least once. It tries at least 5 times, and goes on
// for up to 20 tries or 3 s.
func (r *rules) tryFlaky(a attempt) Step {
	const fewest, most, patience = 5, 20, 3 * time.Second
	s := a.suite
	flaky := s.Trust.excluded.Tests(probe.Flaky)
	if len(flaky) == 0 {
		return nil
	}
	a.purpose = FlakyTests
	if s.Profile.Whole.Wall >= slowSuite && r.canChoose(s) {
		a.plan = withPreparers(s, flaky)
	}
	var spent time.Duration
	records := r.recordsOf(a)
	for _, record := range records {
		if record.Outcome.Passed() && record.epoch == s.Trust.epoch {
			return nil
		}
		spent += record.Outcome.Wall
	}
	if len(records) >= most || len(records) >= fewest && spent >= patience {
		return undecided(result.Flaky, "only the flaky %s.%s fails with it", s.Path, strings.Join(flaky, ", "))
	}
	t := r.mutated(a, true)
	t.Request.Skip = s.Trust.excluded.Tests(probe.Sensitive, probe.Confined)
	// What the flaky tests cost is not known, so only the limit for the whole suite can serve.
	limits := &t.Request.Limits
	limits.Clock, limits.Computing, limits.TestClocks, limits.Work = r.limits(s, nil, true).Clock, 0, nil, nil
	return t
}

// withPreparers returns a plan of some tests that begins with those that may prepare for them. A test may have proved flaky only
// for want of those, and its lucky pass must not make a survivor of a mutant that it kills in the whole suite.
func withPreparers(s *Suite, tests []string) probe.Plan {
	var preparers []string
	for _, test := range tests {
		preparers = append(preparers, s.Trust.mayPrepare(test)...)
	}
	return append(namesOf(s.Profile, func(index int32) bool { return slices.Contains(preparers, s.Profile.Tests[index].Name) }), tests...)
}
