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
	formers                      map[string]reuse.Former // the verdicts of earlier runs, by mutant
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
	waiting     map[*suite][]*job // the jobs that may start when the suite has a profile
	probes      map[*judge.Suite]*schedule.Action
	plains      map[*judge.Suite]*schedule.Action
	checks      map[checkKey][]*schedule.Action // that have not ended
	versions    map[string]*judge.Version       // by their keys in the store
	phase       int
	workersMade *schedule.Action // nil if they are made as the trials need them
	// hasForecast says that all suites have been probed, and the user has been told what that means.
	hasForecast bool
}

// A job is the work on one mutant.
type job struct {
	judge.Case
	pkg     *project.Package
	former  reuse.Former // the zero value if there is none
	rank    int          // its place in the order of work
	started bool
	// removals delete the binaries that were built for it.
	removals []func()
}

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

// makeJobs makes a job for each mutant, and returns the suites that they need, those with the most mutants of their own first.
func (p *pass) makeJobs(pending map[string][]*result.Mutant, wanted instructions) (suites []*suite) {
	project := p.code.project
	for _, pkg := range project.Packages {
		if len(pending[pkg.Path]) == 0 {
			continue
		}
		var judges []*judge.Suite
		var first *suite // nil if no suite judges the package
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
			former := p.formers[m.ID]
			j := &job{pkg: pkg, former: former, Case: judge.Case{
				Mutant: m, Suites: judges, Method: p.method, InProgram: project.InProgram(pkg),
				LastKiller: former.Verdict.KilledBy, PassedLikely: m.Provisional != "", Earlier: p.earlierOf(former, judges),
			}}
			for _, s := range judges {
				if j.Earlier == nil {
					p.code.suites[s.Suite].pending++
				}
			}
			p.jobs, p.waiting[first] = append(p.jobs, j), append(p.waiting[first], j)
		}
	}
	slices.SortFunc(p.jobs, compareJobs)
	for i, j := range p.jobs {
		j.rank = i
	}
	slices.SortStableFunc(suites, func(a, b *suite) int { return len(pending[b.Path]) - len(pending[a.Path]) })
	return suites
}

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
