package engine

import (
	"context"
	"regexp"
	"slices"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

// A Surveyed is a suite that has been probed to learn about its tests, and not to judge mutants.
type Surveyed struct {
	*judge.Suite
	Subtests []string // the full names of the subtests that pass
}

// A survey is a pass that probes some suites and judges nothing.
type survey struct {
	wants         func(*project.Suite) bool
	listsSubtests bool
	found         []*Surveyed // the result, which grows as the suites become ready
}

// Survey probes the suites that judge the mutants of a query, and lists their subtests. A later [Engine.Run] reuses the
// binaries and the profiles.
func (e *Engine) Survey(ctx context.Context, q Query) ([]*Surveyed, error) {
	selected, _, err := e.selectMutants(ctx, q, false)
	if err != nil {
		return nil, err
	}
	sheet := newVerdicts(selected.Mutants)
	if err := e.checkHasTests(sheet); err != nil {
		return nil, err
	}
	return e.runSurvey(ctx, sheet.pending(), &survey{wants: func(*project.Suite) bool { return true }, listsSubtests: true}, q)
}

func (e *Engine) runSurvey(ctx context.Context, mutants map[string][]*result.Mutant, s *survey, q Query) ([]*Surveyed, error) {
	usesStore := e.options.Store != nil
	err := e.runPass(ctx, mutants, passOptions{survey: s, savesProfiles: usesStore, loadsProfiles: usesStore && !q.Fresh})
	return s.found, err
}

// keepToSurvey drops the jobs of a pass, and the suites that its survey does not want.
func (p *pass) keepToSurvey() {
	p.jobs, p.waiting = nil, nil
	p.suites = slices.DeleteFunc(p.suites, func(s *suite) bool { return !p.survey.wants(s.Suite.Suite) })
}

var passedSubtest = regexp.MustCompile(`(?m)^ +--- PASS: (\S+/\S*) \(`)

// addToSurvey adds a probed suite to the survey's result.
func (p *pass) addToSurvey(s *suite) {
	found := &Surveyed{Suite: &s.Suite}
	p.survey.found = append(p.survey.found, found)
	if p.survey.listsSubtests {
		p.scheduler.Add(&schedule.Action{Deps: p.awaitBinary(&s.Suite), Priority: priorityOfBookkeeping(), Done: func() { p.listSubtests(s, found) }})
	}
}

// listSubtests runs a suite once more with -test.v, since the harness does not see subtests.
func (p *pass) listSubtests(s *suite, found *Surveyed) {
	request := s.Profile.Request(nil, s.Trust.Setup().Excluded)
	request.Limits, request.Args = p.rules.Unmutated, []string{"-test.v"}
	run := p.runOf(judge.Trial{Suite: &s.Suite, Request: request, Access: s.Trust.Access()}, priorityOfSubtestListing())
	run.around = func(w *trial.Worker, _ *trial.Request) func() {
		return func() {
			output, _ := w.WholeOutput() // What cannot be read names no subtest.
			found.Subtests = nil
			for _, match := range passedSubtest.FindAllSubmatch(output, -1) {
				found.Subtests = append(found.Subtests, string(match[1]))
			}
		}
	}
	p.addRun(run, func(*trial.Outcome) {})
}
