// Package judge holds the rules by which a mutant gets its verdict.
//
// The right verdict is the one that go test would give on the patched program. A few chosen tests may show a kill sooner, and the
// probe's marks may show that no test can notice the mutant, but each such short cut must rest on what some run has seen.
//
// The package starts no process and waits for nothing. [Next] looks at what is known of a mutant, and returns either its verdict
// or the one thing that is missing, such as a trial. The engine gets that thing, adds it to the [Case], and asks again.
//
// Next takes the mutant through a list of stages (stages.go). A stage chooses a plan, and makes an attempt with it (attempt.go).
// If a test fails, confirm.go rules out the other causes of that failure before it counts as a kill. Most of these functions
// return a [Step], where nil means that they need nothing more and have decided nothing, so that the caller goes on.
package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/gotool/outline"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// Options are the user's choices that bear on verdicts.
type Options struct {
	Quick       bool          // call a mutant a survivor once the tests that infect it have passed
	WholeSuite  bool          // never spare a survivor any test; see spare.go
	AllKillers  bool          // find every test that kills a mutant; see killers.go
	Timeout     time.Duration // unless zero, the time limit of a mutant's first try, in place of those in limits.go
	Memory      uint64        // unless zero, a trial's memory limit in bytes, in place of that in limits.go
	UsesRunFlag bool          // the user has narrowed the tests with -run
	// Unmutated are the limits of an unmutated run of a whole suite.
	Unmutated trial.Limits
}

// A Suite is what is known so far of one test binary.
type Suite struct {
	*project.Suite
	// Profile and Trust are nil until the probe has given a profile, which may at first be a partial one.
	Profile *probe.Profile
	Trust   *Trust
	// Code is the outline of the source that the binary is built from.
	Code *outline.Outline
	// Sharing and Drifts are nil until the profile is complete. Drifts says how the suite has changed since each version that an
	// [Earlier] names.
	Sharing *Sharing
	Drifts  map[*Version]*Drift
	// Odds serves to choose tests, and never decides a verdict.
	Odds Odds
	// Plain is the same suite built without schemata, with a profile and a Trust of its own. The trials of rebuilt mutants are
	// compared with it. It is nil until a mutant needs it.
	Plain *Suite
}

// A Method is a way to judge a mutant.
type Method int

// The methods.
const (
	// BySchema activates the mutant in the suites' own binaries, and rebuilds it only where those cannot settle it.
	BySchema Method = iota
	// ByRebuild compiles the mutant's patch, and runs whole suites.
	ByRebuild
	// Crosscheck runs the suites that BySchema skips because their marks show that they cannot notice the mutant. With it, gomut
	// verify tests whether the marks are right. Its verdict has no status if there is no such suite.
	Crosscheck
)

// A Case is a mutant, the suites that judge it, and all that has been tried with it.
type Case struct {
	Mutant    *result.Mutant
	Suites    []*Suite
	Method    Method
	InProgram bool // a main package holds the mutant, so a test may build and run it
	// LastKiller and PassedLikely are hints from an earlier run, which only guide the choice of tests. LastKiller names the test
	// that killed the mutant then. PassedLikely says that the run ended after the mutant had passed its likely tests.
	LastKiller   string
	PassedLikely bool
	// Earlier is nil unless a stored verdict may still stand.
	Earlier *Earlier

	History []Record         // the mutant's trials so far, oldest first
	Builds  map[*Suite]Build // the mutant's rebuilds so far
}

// A Build is what came of compiling the mutant's patch into a suite.
type Build struct {
	Binary string
	Patch  map[string][]byte // the changed files
	// Failure is the verdict that follows from the build, if there is no binary.
	Failure result.Verdict
}

// A Record is a trial of a Case with its outcome.
type Record struct {
	Trial
	Outcome *trial.Outcome
}

// hadLongLimits reports whether a trial had the longer time limits of a second try, either from its start or because it was still
// computing when its first limits ran out.
func (r Record) hadLongLimits() bool { return r.Prolonged || r.Outcome.WentOn }

// A Step is what comes next for a Case: a [Decision], a [Trial], a [Check], a [NeedProfile], a [NeedPlain] or a [NeedBuild].
type Step interface{ isStep() }

// A Decision ends a Case.
type Decision struct {
	result.Verdict
	Killer   *Suite             // the suite that detected the mutant, if any
	Inputs   trial.Inputs       // what the mutant's own trials have read
	Footings map[string]Footing // by the suite's import path
	// Outdated says why the [Earlier] verdict did not stand, if there was one.
	Outdated string

	failure *trial.Outcome // the outcome that shows the kill
}

// NeedProfile waits for the probe of a suite to finish.
type NeedProfile struct{ Suite *Suite }

// NeedPlain asks the engine to build and probe a suite without schemata, and to set [Suite.Plain].
type NeedPlain struct{ Suite *Suite }

// NeedBuild asks the engine to compile the mutant's patch into a suite, and to add the result to [Case.Builds].
type NeedBuild struct{ Suite *Suite }

func (Decision) isStep()    {}
func (Trial) isStep()       {}
func (Check) isStep()       {}
func (NeedProfile) isStep() {}
func (NeedPlain) isStep()   {}
func (NeedBuild) isStep()   {}

// A stage is one way to try a mutant against one suite. It returns the step that it needs, or a [Decision], or nil if it does not
// apply or has not detected the mutant.
type stage func(*rules, *Suite) Step

// stages lists the stages of a method, the cheapest first. A mutant goes through each stage in all its suites before the next
// stage.
func stages(method Method) []stage {
	switch method {
	case ByRebuild:
		return []stage{(*rules).awaitProfile, (*rules).tryPatch}
	case Crosscheck:
		return []stage{(*rules).awaitProfile, (*rules).tryLeftOut}
	}
	return []stage{
		(*rules).tryEarlier, (*rules).tryLikely, (*rules).tryQuickTests, (*rules).trySlowTests, (*rules).tryRest,
		(*rules).awaitProfile, (*rules).tryExcluded, (*rules).tryPatchIfNeeded,
	}
}

// rules is the context of one call of Next.
type rules struct {
	Options
	*Case
	suites []*Suite // in the order in which they are tried
	// tryEarlier sets these two. standing has the suites in which the earlier verdict still stands, each with its footing.
	// outdated is the first reason why it does not stand in some suite.
	standing map[*Suite]Footing
	outdated string
}

// Next returns what comes next for a case. It changes nothing, and does not remember how far it came: each call goes through the
// stages from the start, and finds in the history the outcomes that earlier calls asked for. So nothing needs undoing when a test
// turns out to be flaky. The next call simply does not count its failures.
func Next(o Options, c *Case) Step {
	r := &rules{Options: o, Case: c.withoutClashes(), suites: c.suitesInOrder(), standing: map[*Suite]Footing{}}
	var undecided *Decision
	for _, try := range stages(c.Method) {
		for _, suite := range r.suites {
			step := try(r, suite)
			decision, isDecision := step.(Decision)
			switch {
			case isDecision && decision.Status == result.Undecided:
				undecided = &decision // Another suite may yet detect the mutant.
			case isDecision && o.AllKillers && decision.Killer != nil:
				step = r.addKillers(decision)
				if decision, isDecision = step.(Decision); isDecision {
					return r.complete(decision)
				}
				return step
			case isDecision:
				return r.complete(decision)
			case step != nil:
				return step
			}
		}
	}
	if undecided != nil {
		return r.complete(*undecided)
	}
	return r.complete(r.undetected())
}

// suitesInOrder puts first the suite that killed the mutant last time, then its own package's, and then the quickest.
func (c *Case) suitesInOrder() []*Suite {
	if len(c.Suites) < 2 {
		return c.Suites
	}
	rank := func(s *Suite) (int, time.Duration) {
		switch {
		case s.Profile == nil:
			return 3, 0
		case strings.HasPrefix(c.LastKiller, s.Path+"."):
			return 0, 0
		case s.Path == c.Mutant.Package:
			return 1, 0
		}
		return 2, s.Profile.Whole.Wall
	}
	return slices.SortedStableFunc(slices.Values(c.Suites), func(a, b *Suite) int {
		rankA, wallA := rank(a)
		rankB, wallB := rank(b)
		return cmp.Or(rankA-rankB, cmp.Compare(wallA, wallB))
	})
}
