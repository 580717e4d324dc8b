package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/result"
)

// This file lets a verdict from before an edit stand. A test does what it did before, with a mutant as without, as long as no
// function that it ran has changed, nor anything that other tests leave behind for it. So a kill stands if that is true of the
// test that killed, as far as its failure. A survivor need only pass the tests that are new, or of which that is not true.

// An Earlier is a mutant's stored verdict, from code that has been edited since.
type Earlier struct {
	Verdict result.Verdict
	// Footings and Versions are by the suite's import path.
	Footings map[string]Footing
	Versions map[string]*Version
}

// tryEarlier returns the earlier kill if that still stands. For an earlier survivor, it runs the new tests, and adds the suite to
// r.standing once they have passed, so that the later stages skip it.
func (r *rules) tryEarlier(s *Suite) Step {
	if r.Earlier == nil {
		return nil
	}
	earlier, ok := r.Earlier.Footings[s.Path]
	switch {
	case !ok && r.Earlier.Verdict.Status.Detected(): // The kill was by another suite.
		return nil
	case !ok:
		return r.outdate("the tests of " + s.Path + " have not met it")
	case s.Profile == nil || s.Profile.Partial:
		return NeedProfile{s}
	}
	drift := s.Drifts[r.Earlier.Versions[s.Path]]
	switch {
	case drift == nil || !s.Profile.Schemata || s.Profile.Links(r.Mutant) && !s.Profile.Holds(r.Mutant):
		return r.outdate("the tests of " + s.Path + " must now be rebuilt for it")
	case s.Trust.hasClashed():
		return r.outdate("the tests of " + s.Path + " disturb each other")
	case drift.everything != "":
		return r.outdate(drift.everything + " has changed")
	case drift.changed[outline.KeyOf(r.Mutant.Package, r.Mutant.Function)]:
		return r.outdate(r.Mutant.Function + ", in which it lies, has changed")
	}
	isKill := r.Earlier.Verdict.Status.Detected()
	footing, why := drift.renumber(earlier, isKill)
	switch {
	case why != "":
		return r.outdate(why)
	case !isKill:
		return r.tryNewTests(s, drift, footing)
	case footing.Leaks && slices.Contains(drift.hasChanged, true):
		return r.outdate("its kill rests on what one test leaves for another, and the tests have changed")
	}
	killer := strings.TrimPrefix(r.Earlier.Verdict.KilledBy, s.Path+".")
	switch index, listed := s.Trust.indexOf[killer]; {
	case s.Trust.excluded[killer] != 0 || !listed && s.Trust.erratic:
		return r.outdate(killer + " is no longer trusted")
	case listed && drift.hasChanged[index] && isLimit(r.Earlier.Verdict.Reason):
		return r.outdate(killer + " runs code that has changed, and its limits may have changed with that")
	}
	r.standing[s] = footing
	return Decision{Verdict: r.Earlier.Verdict, Killer: s}
}

// outdate notes why the earlier verdict cannot simply stand. It returns no step, so that the mutant goes on to the next stage.
func (r *rules) outdate(why string) Step {
	r.outdated = cmp.Or(r.outdated, why)
	return nil
}

// tryNewTests runs the tests that may notice an earlier survivor, and that have not passed with it in their present form.
func (r *rules) tryNewTests(s *Suite, drift *Drift, footing Footing) Step {
	p, site := s.Profile, s.Profile.Sites[r.Mutant.ID]
	if !mayDetect(s, r.Mutant) {
		r.standing[s] = Footing{}
		return nil
	}
	// A test is exposed to the mutant if it infects it, or may see what an infecting test leaves behind.
	exposed := slices.Repeat([]bool{site.Unattributed || footing.Leaks || r.WholeSuite}, len(p.Tests))
	infecting := site.MayInfect()
	for _, index := range infecting {
		exposed[index] = true
	}
	if !r.Quick {
		s.Sharing.addReaders(exposed)
	}
	// An exposed test must run unless the footing shows that it has passed already. A test that does not infect the mutant itself
	// must run only if it has changed.
	needed, setsState := make([]bool, len(p.Tests)), false
	for i := range needed {
		infects := site.Unattributed || slices.Contains(infecting, int32(i))
		needed[i] = exposed[i] && (drift.hasChanged[i] || infects) && !drift.hasRun(footing, i) && s.Trust.excluded[p.Tests[i].Name] == 0
		setsState = setsState || needed[i] && infects && s.Sharing.maySet(s.Code, i)
	}
	first := slices.Index(needed, true)
	if first < 0 {
		r.standing[s] = footing
		return nil
	}
	r.outdate(p.Tests[first].Name + " may notice it, and is new or runs code that has changed")
	// Running just the new tests is not enough here, so the later stages judge the mutant anew. With the mutant, a test that sets a
	// variable may set it to another value, and a later test may read that by way of a pointer, without naming the variable.
	if footing.Leaks || r.WholeSuite || setsState && !r.Quick {
		return nil
	}
	if !r.Quick {
		s.Sharing.addReaders(needed)
		s.Sharing.AddWriters(needed)
	}
	plan := namesOf(p, func(index int32) bool { return needed[index] })
	step, pass := r.try(attempt{suite: s, purpose: NewTests, plan: plan})
	if step == nil && pass != nil && r.isSelfContained(s, plan, pass) {
		r.standing[s] = footing
	}
	return step
}

// isReused reports whether a decision is the earlier verdict over again, reached without any trial.
func (r *rules) isReused(d Decision) bool {
	return r.Earlier != nil && r.outdated == "" && len(r.History) == 0 && d.Status == r.Earlier.Verdict.Status
}
