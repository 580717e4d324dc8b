package engine

import (
	"context"
	"slices"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// prepare sees to it that each suite gets a profile: from an earlier pass, from the store, or else by a build and a probe.
func (p *pass) prepare(wanted instructions) {
	unprobed := slices.DeleteFunc(slices.Clone(p.suites), (*suite).isProbed)
	for _, s := range unprobed {
		s.Profile, s.Trust, s.Sharing = nil, nil, nil // An interrupted pass may have left a partial profile.
	}
	unbuilt := p.planBinaries(unprobed, wanted)
	if err := p.recallProfiles(unprobed); err != nil {
		p.scheduler.Fail(err)
		return
	}
	p.addBuilds(slices.DeleteFunc(unbuilt, (*suite).isProbed))
	awaitsBuild := func(s *suite) bool { return !s.isProbed() && p.builds.of[s] != nil }
	first := slices.IndexFunc(p.suites, awaitsBuild)
	// If no trial can start before the first build ends, the workers are made meanwhile.
	if first >= 0 && !slices.ContainsFunc(p.suites, func(s *suite) bool { return !awaitsBuild(s) }) {
		p.workersMade = append(p.workersMade, p.scheduler.Add(&schedule.Action{Priority: priorityOfBookkeeping(), Run: func(context.Context, schedule.Grant) error {
			p.pool.Prepare(p.budget.Processors)
			return nil
		}}))
	}
	for _, s := range p.suites {
		if !s.isProbed() {
			p.addProbe(s)
			continue
		}
		p.pool.Relearn(s.Profile.Suite, s.Profile.Footprints)
		p.events.notify(s.Trust.Notices()...)
		if first >= 0 { // That build keeps the processors busy, and is the phase that the user should be told of.
			p.releaseAfter(p.builds.of[p.suites[first]], s)
		}
		p.becomeReady(s)
	}
}

// releaseAfter puts off the jobs that wait for a suite until an action is done.
func (p *pass) releaseAfter(action *schedule.Action, s *suite) {
	jobs := p.waiting[s]
	delete(p.waiting, s)
	p.scheduler.Add(&schedule.Action{Deps: []*schedule.Action{action}, Priority: priorityOfBookkeeping(), Done: func() { p.release(jobs) }})
}

// addProbe adds the action that probes a suite, once any build of it has ended. If there is no binary then, the probe makes a plain
// one. The action holds no worker: it only waits for the trials that the prober adds through [probeRunner].
func (p *pass) addProbe(s *suite) {
	var (
		profile *probe.Profile
		isStale bool
	)
	deps := slices.Clone(p.workersMade)
	if build := p.builds.of[s]; build != nil {
		deps = append(deps, build)
	}
	prober := p.prober(s.Holds)
	options := probe.Options{Setup: probe.Setup{Suite: s.Suite.Suite}, Pending: s.pending, Early: func(early *probe.Profile) {
		p.scheduler.Post(func() {
			s.Profile, s.Trust = early, judge.NewTrust(early, p.pool.Size())
			p.release(p.waiting[s])
		})
	}}
	p.probes[&s.Suite] = p.scheduler.Add(&schedule.Action{
		Deps: deps, Priority: priorityOfBookkeeping(),
		Run: func(ctx context.Context, _ schedule.Grant) (err error) {
			p.scheduler.Post(func() {
				p.enter(probing)
				options.Setup.Binary = s.binary
			})
			profile, err = prober.Probe(ctx, options)
			isStale = options.Setup.Binary == "" && p.code.cache.SourcesChanged([]*project.Suite{options.Setup.Suite})
			return err
		},
		Done: func() {
			p.noteStale(isStale)
			p.adopt(&s.Suite, profile, s.experience)
			p.storeNewProfile(s)
			p.becomeReady(s)
		},
	})
}

// prober returns a prober for binaries that were built with the given instructions.
func (p *pass) prober(holds instructions) *probe.Prober {
	mutants := map[string][]*result.Mutant{}
	for path := range holds {
		for i := range p.analyses[path].Mutants {
			mutants[path] = append(mutants[path], &p.analyses[path].Mutants[i])
		}
	}
	return &probe.Prober{
		Runner: probeRunner{p}, Sandbox: p.pool, Roots: p.code.project.Roots, Mutants: mutants,
		Limits: p.rules.Unmutated, EachAlone: p.options.Quick || p.options.AllKillers,
	}
}

// adopt gives a suite its profile and a new Trust. If experience is not nil, the Trust starts with what was learnt of the same
// tests in another binary or an earlier run.
func (p *pass) adopt(s *judge.Suite, profile *probe.Profile, experience *judge.Experience) {
	s.Profile, s.Trust = profile, judge.NewTrust(profile, p.pool.Size())
	p.apply(s, s.Trust.Start())
	if experience != nil {
		p.apply(s, s.Trust.Adopt(*experience))
	}
}

// becomeReady starts the work that has waited for a suite's complete profile. After the last suite, it gives the forecast.
func (p *pass) becomeReady(s *suite) {
	p.scheduler.LimitWorkers(p.pool.MaxWorkers()) // The probe may have made each worker's copy of the tree larger.
	p.warnOfSuite(s)
	p.compareWithVersions(&s.Suite)
	if p.survey != nil {
		p.addToSurvey(s)
		return
	}
	p.release(p.waiting[s])
	delete(p.waiting, s)
	if !slices.ContainsFunc(p.suites, func(other *suite) bool { return other.Sharing == nil }) && !p.hasForecast {
		p.hasForecast = true
		p.warnOfServices()
		p.forecast()
	}
}
