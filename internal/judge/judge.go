// Package judge holds the rules by which a mutant gets its verdict.
//
// The truth is what go test says of the patched program. A few chosen tests may show a kill sooner, and the probe's
// marks may show that no test can notice the mutant, but each short cut must rest on what some run has seen.
//
// The package starts no process and waits for nothing. [Next] looks at what is known of a mutant, and returns either its
// verdict or the one thing that is missing. The engine gets that thing, adds it to the [Case], and asks again.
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
	Quick       bool          // take the infecting tests' word for a survivor
	WholeSuite  bool          // never spare a survivor any test; see spare.go
	AllKillers  bool          // find every test that kills a mutant; see killers.go
	Timeout     time.Duration // a limit for a mutant's first try, in place of the derived ones
	Memory      uint64
	UsesRunFlag bool // the user has narrowed the tests with -run
	// Unmutated are the limits of an unmutated run of a whole suite.
	Unmutated trial.Limits
}

// A Suite is what is known so far of one test binary.
type Suite struct {
	*project.Suite
	// Profile and Trust are nil until the probe has finished.
	Profile *probe.Profile
	Trust   *Trust
	// Code outlines what it is built from. Sharing and Drifts are nil until the profile is complete.
	Code    *outline.Outline
	Sharing *Sharing
	Drifts  map[*Version]*Drift // from each version that an [Earlier] names
	// Odds serves to choose tests, and never decides a verdict.
	Odds Odds
	// Plain is the same suite built without schemata, against which rebuilt mutants are measured. It is nil until one needs it.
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
	// Crosscheck runs the whole suites that BySchema would leave out, in whole or in part, to see whether it was right to.
	// Its verdict has no status if there is no such suite.
	Crosscheck
)

// A Case is a mutant, the suites that judge it, and all that has been tried with it.
type Case struct {
	Mutant    *result.Mutant
	Suites    []*Suite
	Method    Method
	InProgram bool // a main package holds the mutant, so a test may build and run it
	// In an earlier run, LastKiller killed the mutant, or PassedLikely says that it got through its likely tests.
	LastKiller   string
	PassedLikely bool
	// Earlier is nil unless a stored verdict may still stand.
	Earlier *Earlier

	History []Record
	Builds  map[*Suite]Build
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

// hadLongLimits reports whether a trial had those of a second try, from its start or from some moment on.
func (r Record) hadLongLimits() bool { return r.Prolonged || r.Outcome.WentOn }

// A Step is what comes next for a Case: a [Decision], a [Trial], a [Check], or one of the three needs below.
type Step interface{ isStep() }

// A Decision ends a Case.
type Decision struct {
	result.Verdict
	Killer   *Suite             // of a detected mutant
	Inputs   trial.Inputs       // what the mutant's own trials have read
	Footings map[string]Footing // by the suite's import path
	// Outdated says why the [Earlier] verdict did not stand, if there was one.
	Outdated string

	failure *trial.Outcome // that shows the kill
}

// NeedProfile waits for the probe of a suite to finish.
type NeedProfile struct{ Suite *Suite }

// NeedPlain asks for a suite's Plain.
type NeedPlain struct{ Suite *Suite }

// NeedBuild asks for the Case's Build for a suite.
type NeedBuild struct{ Suite *Suite }

func (Decision) isStep()    {}
func (Trial) isStep()       {}
func (Check) isStep()       {}
func (NeedProfile) isStep() {}
func (NeedPlain) isStep()   {}
func (NeedBuild) isStep()   {}

// A stage is one way to try a mutant against one suite. It returns nil if the mutant gets through.
type stage func(*rules, *Suite) Step

// stages lists what a mutant meets, the cheapest first. It meets each stage in every suite before it meets the next.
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
	// These are what tryEarlier has found: the suites in which the earlier verdict stands, and why it does not in another.
	standing map[*Suite]Footing
	outdated string
}

// Next returns what comes next for a case. It changes nothing, and it keeps no place: each call goes through the stages from
// the start, and finds in the history the outcomes that it has asked for before. So if a test has lost its trust meanwhile,
// the failures that rested on it are simply no longer found.
func Next(o Options, c *Case) Step {
	r := &rules{Options: o, Case: c, suites: c.suitesInOrder(), standing: map[*Suite]Footing{}}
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
