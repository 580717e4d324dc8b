package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/schemata"
)

// This file is the loop that takes one mutant to its verdict. decide asks [judge.Next] what the mutant needs and adds an action
// for it, and the end of that action calls decide again.

// release starts the given jobs. It skips any that has started already, as happens when a partial profile came first.
func (p *pass) release(jobs []*job) {
	for _, j := range jobs {
		if !j.started {
			j.started = true
			p.enter(judging)
			p.decideWhenFree(j, initialClass, j.likelyAccess())
		}
	}
}

// likelyAccess guesses what the job's first trial will need, so that it is not planned long before it can run.
func (j *job) likelyAccess() probe.Access {
	if len(j.Suites) == 1 && j.Suites[0].Trust != nil {
		return j.Suites[0].Trust.Access()
	}
	return probe.Private
}

// decideWhenFree puts off the choice of a job's next step until a trial with the given class and access could start. Every trial
// of another mutant adds to what is known about which tests kill, so a later choice is a better one.
func (p *pass) decideWhenFree(j *job, class int, access probe.Access) {
	p.scheduler.Add(&schedule.Action{
		Priority: priorityOfDecision(j, class),
		Needs:    schedule.Needs{Worker: true, Lease: leaseFor(access)},
		Done:     func() { p.decide(j, class) },
	})
}

// decideAfter chooses a job's next step as soon as some actions are done.
func (p *pass) decideAfter(j *job, deps ...*schedule.Action) {
	p.scheduler.Add(&schedule.Action{Deps: deps, Priority: priorityOfBookkeeping(), Done: func() { p.decide(j, initialClass) }})
}

// decide adds the action that a job needs next, or announces its verdict.
//
// waitedClass is the class of priority in which the job has just waited. If the next trial belongs to a less urgent class, it
// is not added. The job waits again in that class, and then decides afresh with all that has been learnt meanwhile. For
// example, a mutant that has passed its quick tests and needs a slow one chooses it only when no quick trial is left waiting.
func (p *pass) decide(j *job, waitedClass int) {
	switch step := judge.Next(p.rules, &j.Case).(type) {
	case judge.Decision:
		p.announce(j, step)
		j.removeBuilds()
		j.History = nil
	case judge.Trial:
		if build := p.awaitBinary(step.Suite); build != nil {
			p.decideAfter(j, build...)
		} else if class := classOf(step); class > waitedClass {
			p.announceProvisional(j, step)
			p.decideWhenFree(j, class, step.Access)
		} else {
			p.addTrial(j, step)
		}
	case judge.Check:
		if build := p.awaitBinary(step.Suite); build != nil {
			p.decideAfter(j, build...)
		} else {
			p.decideAfter(j, p.addChecks(j, step)...)
		}
	case judge.NeedProfile:
		p.decideAfter(j, p.probes[step.Suite])
	case judge.NeedPlain:
		p.decideAfter(j, p.addPlain(step.Suite))
	case judge.NeedBuild:
		p.decideAfter(j, p.addRebuild(j, step.Suite))
	}
}

func (p *pass) announce(j *job, decision judge.Decision) {
	m := *j.Mutant
	m.Verdict = decision.Verdict
	p.events.emit(Judged{m, &Grounds{
		Package: j.pkg, Suites: j.Suites, Killer: decision.Killer, Inputs: decision.Inputs,
		Outdated: cmp.Or(j.earlier.Outdated, decision.Outdated), footings: decision.Footings, earlier: j.earlier,
	}})
}

// announceProvisional gives a provisional verdict to a mutant that has passed its quick, likely tests and must wait for slower
// ones. The verdict is reported if the run ends first.
func (p *pass) announceProvisional(j *job, next judge.Trial) {
	if verdict, ok := judge.Provisional(&j.Case, next); ok && j.Mutant.Provisional == "" {
		j.Mutant.Provisional = result.Survived
		p.announce(j, judge.Decision{Verdict: verdict})
	}
}

func (p *pass) addTrial(j *job, t judge.Trial) {
	p.addRun(p.runOf(t, priorityOfTrial(t, j)), func(outcome *trial.Outcome) {
		record := judge.Record{Trial: t, Outcome: outcome}
		j.History = append(j.History, record)
		p.events.emit(Tried{activityOf(record), outcome.Wall})
		t.Suite.Odds.Learn(j.Mutant, record)
		p.apply(t.Suite, t.Suite.Trust.LearnFromTrial(record))
		p.decide(j, initialClass)
	})
}

// A checkKey identifies a check by its suite and its tests, so that all mutants which need the same check can share its runs.
type checkKey struct {
	suite *judge.Suite
	plan  string
}

// addChecks returns check.Times unfinished runs of a check for the job to wait for. It shares those that other mutants have
// asked for, and adds only the rest.
func (p *pass) addChecks(j *job, check judge.Check) []*schedule.Action {
	key := checkKey{check.Suite, strings.Join(check.Plan, "\n")}
	for len(p.checks[key]) < check.Times {
		var action *schedule.Action
		action = p.addRun(p.runOf(check.Trial, priorityOfTrial(check.Trial, j)), func(outcome *trial.Outcome) {
			p.checks[key] = slices.DeleteFunc(p.checks[key], func(other *schedule.Action) bool { return other == action })
			record := judge.Record{Trial: check.Trial, Outcome: outcome}
			p.events.emit(Tried{activityOf(record), outcome.Wall})
			p.apply(check.Suite, check.Suite.Trust.LearnFromCheck(record))
		})
		p.checks[key] = append(p.checks[key], action)
	}
	return slices.Clone(p.checks[key][:check.Times])
}

// apply tells the listeners of a change in a suite's [judge.Trust]: its notices, and the verdicts that no longer count.
func (p *pass) apply(s *judge.Suite, change judge.Change) {
	p.events.notify(change.Notices...)
	var distrusted Distrusted
	for _, test := range change.Distrusted {
		distrusted.KillsBy = append(distrusted.KillsBy, judge.TestName(s, test))
	}
	if change.Clashed {
		for _, pkg := range p.code.project.Packages {
			if slices.Contains(p.judgesOf(pkg), s.Suite) {
				distrusted.SurvivorsOf = append(distrusted.SurvivorsOf, schemata.IDPrefix(pkg.Path))
			}
		}
		// The builds with and without schemata run the same tests, so if one clashes, the other does.
		built := &p.code.suites[s.Suite].Suite
		for _, twin := range []*judge.Suite{built, built.Plain} {
			if twin != nil {
				p.apply(twin, twin.Trust.BecomeExclusive())
			}
		}
	}
	if len(distrusted.KillsBy) > 0 {
		p.events.emit(distrusted)
	}
}

// activityOf returns the heading under which a trial is counted in the summary of where the run's time went.
func activityOf(record judge.Record) string {
	switch outcome := record.Outcome; {
	case record.Purpose == judge.Unmutated:
		return record.Purpose.String()
	case record.Again:
		return judge.Confirming.String()
	case outcome.Passed():
		return record.Purpose.String() + " that passed"
	case outcome.Status() == result.Timeout:
		return "timeouts"
	}
	return "kills by " + record.Purpose.String()
}
