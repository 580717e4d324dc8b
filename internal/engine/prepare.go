package engine

import (
	"context"
	"os"
	"slices"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
)

// prepare adds the actions that build and probe suites, unless an earlier pass has done that.
func (p *pass) prepare(wanted instructions) {
	var toBuild []*suite
	for _, s := range p.suites {
		kept := p.binaries[s.Path]
		switch {
		case s.isProbed():
			p.pool.Relearn(s.Profile.Suite, s.Profile.Footprints)
			p.events.notify(s.Trust.Notices()...)
		case p.method == judge.ByRebuild && len(s.holds) == 0:
			p.addProbe(s, new("")) // With no path of a binary, the probe builds a plain one.
		case kept.code == p.code.cache.SuiteCode(s.Suite.Suite) && kept.holds.cover(s.holds):
			s.holds = kept.holds
			p.addProbe(s, &kept.path)
		default:
			toBuild = append(toBuild, s)
		}
	}
	// One go command for many suites wastes the least, but the first should be ready soon. So the batches grow.
	// They run one after another, or each would compile the packages that they share.
	var before []*schedule.Action
	for batch, size := 0, 4; len(toBuild) > 0; batch, size = batch+1, 2*size {
		size = min(size, len(toBuild))
		before = []*schedule.Action{p.addBuild(toBuild[:size], wanted, priorityOfBuild(batch), before)}
		toBuild = toBuild[size:]
	}
	for _, s := range p.suites {
		if s.isProbed() {
			p.becomeReady(s)
		}
	}
}

func (p *pass) addBuild(suites []*suite, wanted instructions, priority schedule.Priority, deps []*schedule.Action) *schedule.Action {
	p.enter(building)
	code, batch := p.code, projectSuites(suites)
	paths := make([]string, len(suites)) // empty for a suite that builds only without schemata
	isStale := false
	action := p.scheduler.Add(&schedule.Action{
		Deps: deps, Priority: priority, Needs: needsOfBuild(),
		Run: func(ctx context.Context, _ schedule.Grant) error {
			built, err := code.builder.Schemata(ctx, batch, wanted)
			for i, s := range batch {
				paths[i] = built[s]
			}
			isStale = code.cache.SourcesChanged(batch)
			return err
		},
		Done: func() {
			p.noteStale(isStale)
			for i, s := range suites {
				_ = os.Remove(p.binaries[s.Path].path) // There may be none, and what stays goes with the sandbox.
				delete(p.binaries, s.Path)
				if !code.isStale {
					p.binaries[s.Path] = binary{paths[i], code.cache.SuiteCode(batch[i]), wanted.within(batch[i])}
				}
			}
		},
	})
	for i, s := range suites {
		p.addProbe(s, &paths[i], action)
	}
	return action
}

func (p *pass) noteStale(isStale bool) {
	if isStale {
		p.code.isStale = true
		p.events.notify(result.Noticef(result.CodeSourceChanged, "a source file was saved while gomut was building, so these verdicts are not stored"))
	}
}

// addProbe gives a suite its profile: from the store, or else by probing. The binary's path is known once deps are done.
func (p *pass) addProbe(s *suite, path *string, deps ...*schedule.Action) {
	var (
		profile *probe.Profile
		stored  *storedProfile
		isStale bool
	)
	s.Profile, s.Trust, s.Sharing = nil, nil, nil // An interrupted pass may have left a partial one.
	prober := p.prober(s.holds)
	job := probe.Job{Setup: probe.Setup{Suite: s.Suite.Suite}, Pending: s.pending, Early: func(early *probe.Profile) {
		p.scheduler.Post(func() {
			s.Profile, s.Trust = early, judge.NewTrust(early, p.pool.Size())
			p.release(p.waiting[s])
		})
	}}
	p.probes[&s.Suite] = p.scheduler.Add(&schedule.Action{
		Deps: deps, Priority: schedule.Priority{Class: bookkeepingClass},
		Run: func(ctx context.Context, _ schedule.Grant) (err error) {
			p.scheduler.Post(func() { p.enter(probing) })
			job.Setup.Binary = *path
			if stored, err = p.loadProfile(s, *path); stored != nil || err != nil {
				return err
			}
			profile, err = prober.Probe(ctx, job)
			isStale = *path == "" && p.code.cache.SourcesChanged([]*project.Suite{job.Setup.Suite})
			return err
		},
		Done: func() {
			p.noteStale(isStale)
			if stored != nil {
				p.pool.Relearn(stored.Profile.Suite, stored.Profile.Footprints)
				p.adopt(&s.Suite, stored.Profile, &stored.Experience)
			} else {
				p.adopt(&s.Suite, profile, s.earlier)
				p.storeNewProfile(s)
			}
			p.becomeReady(s)
		},
	})
}

// prober returns one for binaries that hold some mutants.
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

// adopt gives a suite its profile, and what is known of its tests from elsewhere.
func (p *pass) adopt(s *judge.Suite, profile *probe.Profile, experience *judge.Experience) {
	s.Profile, s.Trust = profile, judge.NewTrust(profile, p.pool.Size())
	p.apply(s, s.Trust.Start())
	if experience != nil {
		p.apply(s, s.Trust.Adopt(*experience))
	}
}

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
	if !slices.ContainsFunc(p.suites, func(other *suite) bool { return !other.isProbed() }) && !p.hasForecast {
		p.hasForecast = true
		p.warnOfServices()
		p.forecast()
	}
}
