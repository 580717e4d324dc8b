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
)

// release starts those of the jobs that have not started.
func (p *pass) release(jobs []*job) {
	for _, j := range jobs {
		if !j.started {
			j.started = true
			p.enter(judging)
			p.decideInTurn(j, cheapestClass, j.likelyAccess())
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

// decideInTurn puts off the choice of a job's next step until a trial of that class could start.
// Each trial teaches which tests kill, so the later the choice, the better.
func (p *pass) decideInTurn(j *job, class int, access probe.Access) {
	p.scheduler.Add(&schedule.Action{
		Priority: schedule.Priority{Class: class, Rank: j.rank},
		Needs:    schedule.Needs{Worker: true, Lease: leaseFor(access)},
		Done:     func() { p.decide(j, class) },
	})
}

// decideAfter chooses a job's next step as soon as some actions are done.
func (p *pass) decideAfter(j *job, deps ...*schedule.Action) {
	p.scheduler.Add(&schedule.Action{Deps: deps, Priority: schedule.Priority{Class: bookkeepingClass}, Done: func() { p.decide(j, cheapestClass) }})
}

// decide adds the action that a job needs next, or ends the job. Admitted is the class of priority that the job has
// already waited for, and a trial of a later class must first wait its turn.
func (p *pass) decide(j *job, admitted int) {
	switch step := judge.Next(p.rules, &j.Case).(type) {
	case judge.Decision:
		p.announce(j, step)
		j.removeBuilds()
		j.History = nil
	case judge.Trial:
		if class := classOf(step); class > admitted {
			p.announceProvisional(j, step)
			p.decideInTurn(j, class, step.Access)
		} else {
			p.addTrial(j, step)
		}
	case judge.Check:
		p.decideAfter(j, p.addChecks(j, step)...)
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
	p.events.emit(Judged{m, &Basis{
		Package: j.pkg, Suites: j.Suites, Killer: decision.Killer, Inputs: decision.Inputs,
		Outdated: cmp.Or(j.former.Outdated, decision.Outdated), footings: decision.Footings, former: j.former,
	}})
}

// announceProvisional says so if a mutant that must now wait is likely to survive.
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
		p.decide(j, cheapestClass)
	})
}

// A checkKey identifies the unmutated runs that any mutant may wait for.
type checkKey struct {
	suite *judge.Suite
	plan  string
}

// addChecks returns as many runs of a check as are wanted, counting those that other mutants have asked for.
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

// apply announces a loss of trust in a suite.
func (p *pass) apply(s *judge.Suite, change judge.Change) {
	p.events.notify(change.Notices...)
	var tests []string
	for _, test := range change.Distrusted {
		tests = append(tests, judge.TestName(s, test))
	}
	if len(tests) > 0 {
		p.events.emit(Distrusted{tests})
	}
}

// activityOf names a trial for the account of where the time went.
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
