package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/gomut/gomut/internal/store/reuse"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// passOptions are what a query adds to the engine's options.
type passOptions struct {
	method                       judge.Method
	isNarrow                     bool // the query names mutants or lines, and so is likely to be one of many small ones
	loadsProfiles, savesProfiles bool
	earlierVerdicts              map[string]reuse.Earlier // the stored verdicts that did not hold as they were, by mutant ID
	// At most one of these is set, for a pass that is not about mutants.
	edit   *edit
	survey *survey
}

// A pass is one run of the scheduler, which gives some mutants their verdicts. Its graph grows like this:
//
//	build -> probe -> decide -> trial -> decide -> check -> decide -> ... -> verdict
//
// where "decide" asks [judge.Next] what a mutant needs, and adds the action for that. The fields that change
// are only touched by the scheduler's Done functions, which run one at a time.
type pass struct {
	*Engine
	passOptions
	scheduler *schedule.Scheduler
	budget    schedule.Budget
	pool      *trial.Pool
	rules     judge.Options

	suites      []*suite
	jobs        []*job
	waiting     map[*suite][]*job                 // the jobs that start when a suite has a profile; under nil, those that need none
	probes      map[*judge.Suite]*schedule.Action // the action that gives each suite its profile
	plains      map[*judge.Suite]*schedule.Action // the same for its plain build, once a mutant has needed that
	checks      map[checkKey][]*schedule.Action   // the runs of each check that have not ended
	versions    map[string]*judge.Version         // those read so far, by their keys in the store
	phase       int                               // the latest that has been announced
	workersMade []*schedule.Action                // makes the first workers; empty if each is made when a trial needs it
	builds      builds
	// hasForecast says that all suites have been probed, and the user has been told what that means.
	hasForecast bool
}

// A job is the work on one mutant.
type job struct {
	judge.Case
	pkg     *project.Package
	earlier reuse.Earlier // the stored verdict, or the zero value; Case.Earlier is its decoded form, if it may still hold
	rank    int           // its place in the order of work; see rankJobs
	started bool
	// removals delete the binaries that were built for it.
	removals []func()
}

// runPass judges the pending mutants, which it gets by import path. It announces each verdict as a [Judged] event.
func (e *Engine) runPass(ctx context.Context, pending map[string][]*result.Mutant, o passOptions) (err error) {
	flags := &e.code.project.Go.Flags
	p := &pass{
		Engine: e, passOptions: o, budget: e.newBudget(),
		rules: judge.Options{
			AllKillers: e.options.AllKillers, Quick: e.options.Quick, WholeSuite: e.options.WholeSuite, Timeout: e.options.Timeout, Memory: e.options.Memory,
			UsesRunFlag: flags.Run != "", Unmutated: trial.Limits{Clock: flags.Timeout, Memory: e.options.Memory},
		},
		versions: map[string]*judge.Version{}, waiting: map[*suite][]*job{}, checks: map[checkKey][]*schedule.Action{},
		probes: map[*judge.Suite]*schedule.Action{}, plains: map[*judge.Suite]*schedule.Action{},
		builds: builds{of: map[*suite]*schedule.Action{}},
	}
	wanted := p.instructions(pending)
	p.suites = p.makeJobs(pending, wanted)
	if p.survey != nil {
		p.keepToSurvey()
	}

	// The workers have a sandbox of their own, since their copies of the tree end with the pass, and the binaries do not.
	box, err := sandbox.Open(e.self)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	if p.pool, err = trial.NewPool(box, e.code.project, projectSuites(p.suites), p.budget.LeaseWorkers, e.options.AllowWrite); err != nil {
		return err
	}
	err = schedule.Run(ctx, p.budget, func(s *schedule.Scheduler) {
		p.scheduler = s
		s.LimitWorkers(p.pool.MaxWorkers())
		p.warnOfSystem()
		p.prepare(wanted)
		p.release(p.waiting[nil])
	})
	for _, path := range p.pool.Restored() {
		e.events.notify(result.Noticef(result.CodeModeRestored, "the mode of %s changed while tests ran, and was put back", path))
	}
	for _, j := range p.jobs {
		j.removeBuilds()
	}
	for _, s := range p.suites {
		err = errors.Join(err, p.saveProfile(s))
	}
	return errors.Join(err, p.pool.Close())
}

// makeJobs makes a job for each mutant, and returns the suites that the jobs need, in the order in which to build them.
func (p *pass) makeJobs(pending map[string][]*result.Mutant, wanted instructions) (suites []*suite) {
	project := p.code.project
	for _, pkg := range project.Packages {
		if len(pending[pkg.Path]) == 0 {
			continue
		}
		var judges []*judge.Suite
		var first *suite // the suite that the jobs wait for: the package's own if it has one, and nil if no suite judges it
		for _, s := range p.judgesOf(pkg) {
			known := p.suiteFor(s, wanted)
			if !slices.Contains(suites, known) {
				suites, known.pending, known.Drifts = append(suites, known), 0, nil
			}
			judges = append(judges, &known.Suite)
			if first == nil || s.Path == pkg.Path {
				first = known
			}
		}
		for _, m := range pending[pkg.Path] {
			earlier := p.earlierVerdicts[m.ID]
			j := &job{pkg: pkg, earlier: earlier, Case: judge.Case{
				Mutant: m, Suites: judges, Method: p.method, InProgram: project.InProgram(pkg),
				LastKiller: earlier.Verdict.KilledBy, PassedLikely: m.Provisional != "", Earlier: p.earlierOf(earlier, judges),
			}}
			for _, s := range judges {
				if j.Earlier == nil {
					p.code.suites[s.Suite].pending++
				}
			}
			p.jobs, p.waiting[first] = append(p.jobs, j), append(p.waiting[first], j)
		}
	}
	rankJobs(p.jobs)
	sortSuites(suites, pending)
	return suites
}

// judgesOf returns the suites whose tests judge the mutants of a package.
func (p *pass) judgesOf(pkg *project.Package) []*project.Suite {
	if p.edit != nil {
		return p.edit.suites
	}
	return p.code.project.SuitesFor(pkg, p.options.OwnTests)
}

// The phases of a pass.
const (
	building = iota + 1
	probing
	judging
)

// enter announces a phase, unless the pass has reached it already.
func (p *pass) enter(phase int) {
	if phase <= p.phase {
		return
	}
	p.phase = phase
	p.events.emit(Began{[...]string{building: "build", probing: "probe", judging: "judge"}[phase]})
	if phase == judging {
		p.events.emit(Planned{len(p.jobs)})
	}
}
