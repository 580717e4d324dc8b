package judge

import (
	"slices"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
)

// A test that does not infect a mutant does what it does without the mutant, and so passes, unless an infecting test before it
// has left something different behind: a package-level variable, a held lock, a goroutine, a file. This file spares a survivor
// such tests, that is, it does not run them, where snapshots of the process show that nothing different was left. Where snapshots
// cannot show that, the tests are run.

// tryNeeded runs the suite without the tests that can be spared. If it returns no step, isSettled says whether the mutant has
// survived the suite. If it has not, the caller must run the whole suite.
func (r *rules) tryNeeded(s *Suite) (next Step, isSettled bool) {
	plan, step := r.neededTests(s)
	if plan == nil {
		return step, false
	}
	step, pass := r.try(attempt{suite: s, purpose: NeededTests, plan: plan})
	if step != nil || pass == nil || r.Quick {
		return step, pass != nil
	}
	// The pass is enough if each infecting test that comes before a spared test has left behind just what it leaves unmutated.
	// For a test that leaves something, it takes an unmutated run of the same plan to compare with.
	for _, test := range r.testsToWatch(s, plan) {
		mutated := pass.Leftovers.Of(test.Name)
		switch known, isKnown := s.Trust.plans[keyOf(plan)]; {
		case mutated.None() && test.State.IsClean():
		case !mutated.Known() || test.State.IsClean():
			return nil, false
		case !isKnown:
			check := r.firstCheck(s, plan)
			check.Request.Leftovers = true
			return check, false
		case !mutated.Same(known.leftovers.Of(test.Name)):
			return nil, false
		}
	}
	return nil, true
}

// neededTests returns the plan of the suite without the tests that can be spared, or nil if none can be or it would save little.
// If it needs a check to know which tests those are, it returns that check as first.
func (r *rules) neededTests(s *Suite) (plan probe.Plan, first Step) {
	const leastSaving = 50 * time.Millisecond
	p, site := s.Profile, s.Profile.Sites[r.Mutant.ID]
	if r.WholeSuite || p.Partial || site.Unattributed || len(site.MayInfect()) == 0 || r.Quick && site.Varies || r.hasTried(s, WholeSuite) {
		return nil, nil
	}
	infecting := site.MayInfect()
	if r.Quick {
		return namesOf(p, func(index int32) bool { return slices.Contains(infecting, index) }), nil
	}
	if p.Whole.Wall < leastSaving || len(s.Trust.excluded) > 0 {
		return nil, nil
	}
	spared, saving := sparable(p, infecting)
	if saving < max(leastSaving, p.Whole.Wall/4) {
		return nil, nil
	}
	// A spared test may have set something up for a later infecting test. It is run after all if there is any sign of that: the
	// infecting test fails or takes other paths when it runs alone, or mayAffect says so.
	firstSetter := slices.IndexFunc(p.Tests, func(t probe.Test) bool { return spared[t.Name] && !t.State.IsClean() })
	for _, index := range infecting {
		if firstSetter < 0 || int(index) < firstSetter {
			continue
		}
		alone := probe.Plan{p.Tests[index].Name}
		known, isKnown := s.Trust.plans[keyOf(alone)]
		if !isKnown {
			return nil, r.firstCheck(s, alone)
		}
		dependsOnOthers := !known.passes || len(known.paths.Other)+len(known.paths.Fewer) > 0
		for _, test := range p.Tests[:index] {
			if spared[test.Name] && !test.State.IsClean() && (dependsOnOthers || mayAffect(p, test, stateIn(known, p.Tests[index]))) {
				spared[test.Name], saving = false, saving-test.Cost.Wall
			}
		}
	}
	if saving < max(leastSaving, p.Whole.Wall/4) {
		return nil, nil
	}
	return namesOf(p, func(index int32) bool { return !spared[p.Tests[index].Name] }), nil
}

// sparable returns the tests that may be spared, and the time that this saves. They do not infect the mutant, and they come
// before the first infecting test whose leftovers snapshots cannot see. A quick test that leaves something behind is not spared,
// since later tests may build on that and it costs little.
func sparable(p *probe.Profile, infecting []int32) (spared map[string]bool, saving time.Duration) {
	spared = map[string]bool{}
	for i, test := range p.Tests {
		switch infects := slices.Contains(infecting, int32(i)); {
		case infects && !test.State.IsVisible:
			// No test that runs after this one can be spared. That includes the earlier parallel tests, since those run last.
			for _, earlier := range p.Tests[:i] {
				if earlier.Parallel && spared[earlier.Name] {
					spared[earlier.Name], saving = false, saving-earlier.Cost.Wall
				}
			}
			return spared, saving
		case !infects && (test.State.IsClean() || !isQuick(test)):
			spared[test.Name], saving = true, saving+test.Cost.Wall
		}
	}
	return spared, saving
}

// testsToWatch returns the infecting tests whose leftovers matter: those that, in the whole suite, run before some test that the
// plan leaves out.
func (r *rules) testsToWatch(s *Suite, plan probe.Plan) (tests []probe.Test) {
	p, lastSpared := s.Profile, -1
	for i, test := range p.Tests {
		switch {
		case slices.Contains(plan, test.Name):
		case test.Parallel:
			lastSpared = len(p.Tests)
		default:
			lastSpared = max(lastSpared, i)
		}
	}
	for _, index := range p.Sites[r.Mutant.ID].MayInfect() {
		if int(index) < lastSpared {
			tests = append(tests, p.Tests[index])
		}
	}
	return tests
}

func (r *rules) hasTried(s *Suite, purpose Purpose) bool {
	return slices.ContainsFunc(r.History, func(record Record) bool { return record.Suite == s && record.Purpose == purpose })
}

// namesOf returns the wanted tests in written order.
func namesOf(p *probe.Profile, wanted func(index int32) bool) (plan probe.Plan) {
	for i, test := range p.Tests {
		if wanted(int32(i)) {
			plan = append(plan, test.Name)
		}
	}
	return plan
}

// watchLeftovers makes a trial take only the snapshots that will be looked at. A trial that spares tests takes one after each
// test. Two other kinds compare just the start with the end: a trial that may be a survivor's last, for [Footing.Leaks], and a
// batch of possible killers, for readBatch.
func (r *rules) watchLeftovers(request *trial.Request, a attempt) {
	request.Leftovers = a.purpose == NeededTests && !r.Quick && len(r.testsToWatch(a.suite, a.plan)) > 0
	isWanted := !r.Quick && a.purpose.mayBeLast() || a.purpose == AllKillers && len(a.plan) > 1
	canTell := a.build == nil && slices.ContainsFunc(a.suite.Profile.Tests, func(test probe.Test) bool { return test.State.IsListed })
	if !request.Leftovers && isWanted && canTell {
		request.Leftovers, request.Together = true, true
	}
}
