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
	p.addBuilds(toBuild, wanted)
	for _, s := range p.suites {
		if s.isProbed() {
			p.becomeReady(s)
		}
	}
}

// firstBatch is how many suites the first build of a pass is for.
const firstBatch = 4

// addBuilds builds suites in batches. One go command for many suites wastes the least work, but the first binaries should be
// ready soon, so each batch is twice the size of the one before. The batches run one after another, since otherwise each would
// compile the packages that they share.
func (p *pass) addBuilds(suites []*suite, wanted instructions) {
	var before []*schedule.Action
	batch := 0
	if len(suites) > 0 && len(suites) == len(p.suites) { // No trial can start before the first build ends, so make workers meanwhile.
		p.workersMade = p.scheduler.Add(&schedule.Action{Priority: priorityOfBookkeeping(), Run: func(context.Context, schedule.Grant) error {
			p.pool.Prepare(p.budget.Processors)
			return nil
		}})
	}
	if ahead, covered := p.takeHeadStart(suites, wanted); ahead != nil {
		wanted = ahead.wanted // With the same flags, the later builds find the packages that it has compiled.
		before, batch = []*schedule.Action{p.addBuild(covered, wanted, ahead.await, priorityOfBuild(0), nil)}, 1
		suites = slices.DeleteFunc(suites, func(s *suite) bool { return slices.Contains(covered, s) })
	}
	for ; len(suites) > 0; batch++ {
		next := suites[:min(firstBatch<<batch, len(suites))]
		build := func(ctx context.Context) (map[*project.Suite]string, error) {
			return p.code.builder.Schemata(ctx, projectSuites(next), wanted)
		}
		before, suites = []*schedule.Action{p.addBuild(next, wanted, build, priorityOfBuild(batch), before)}, suites[len(next):]
	}
}

// A buildFunc returns the binaries of some suites.
type buildFunc func(context.Context) (map[*project.Suite]string, error)

// addBuild adds the action that builds one batch of suites and, to follow it, a probe for each of them.
func (p *pass) addBuild(suites []*suite, wanted instructions, build buildFunc, priority schedule.Priority, deps []*schedule.Action) *schedule.Action {
	p.enter(building)
	code, batch := p.code, projectSuites(suites)
	paths := make([]string, len(suites)) // empty for a suite that builds only without schemata
	isStale := false
	action := p.scheduler.Add(&schedule.Action{
		Deps: deps, Priority: priority, Needs: needsOfBuild(),
		Run: func(ctx context.Context, _ schedule.Grant) error {
			built, err := build(ctx)
			for i, s := range batch {
				paths[i] = built[s]
			}
			isStale = code.cache.SourcesChanged(batch)
			return err
		},
		Done: func() {
			p.noteStale(isStale)
			for i, s := range suites {
				removeBinary(p.binaries[s.Path].path)
				delete(p.binaries, s.Path)
				if !code.isStale {
					p.binaries[s.Path] = binary{paths[i], code.cache.SuiteCode(batch[i]), wanted.within(batch[i])}
				}
			}
		},
	})
	for i, s := range suites {
		s.holds = wanted.within(batch[i])
		p.addProbe(s, &paths[i], action)
	}
	return action
}

// removeBinary accepts an empty path. It ignores errors, since a file that remains is removed with the sandbox.
func removeBinary(path string) { _ = os.Remove(path) }

// noteStale records that a source file was saved during a build, if isStale says so; see loadedCode.isStale.
func (p *pass) noteStale(isStale bool) {
	if isStale {
		p.code.isStale = true
		p.events.notify(result.Noticef(result.CodeSourceChanged, "a source file was saved while gomut was building, so these verdicts are not stored"))
	}
}

// addProbe adds the action that gives a suite its profile, from the store or else by probing. The binary's path is a pointer
// because it is known only once deps are done. The action holds no worker: it only waits for the trials that the prober adds
// through [probeRunner].
func (p *pass) addProbe(s *suite, path *string, deps ...*schedule.Action) {
	var (
		profile *probe.Profile
		stored  *storedProfile
		isStale bool
	)
	if p.workersMade != nil {
		deps = append(deps, p.workersMade)
	}
	s.Profile, s.Trust, s.Sharing = nil, nil, nil // An interrupted pass may have left a partial one.
	prober := p.prober(s.holds)
	options := probe.Options{Setup: probe.Setup{Suite: s.Suite.Suite}, Pending: s.pending, Early: func(early *probe.Profile) {
		p.scheduler.Post(func() {
			s.Profile, s.Trust = early, judge.NewTrust(early, p.pool.Size())
			p.release(p.waiting[s])
		})
	}}
	p.probes[&s.Suite] = p.scheduler.Add(&schedule.Action{
		Deps: deps, Priority: priorityOfBookkeeping(),
		Run: func(ctx context.Context, _ schedule.Grant) (err error) {
			p.scheduler.Post(func() { p.enter(probing) })
			options.Setup.Binary = *path
			if stored, err = p.loadProfile(s, *path); stored != nil || err != nil {
				return err
			}
			profile, err = prober.Probe(ctx, options)
			isStale = *path == "" && p.code.cache.SourcesChanged([]*project.Suite{options.Setup.Suite})
			return err
		},
		Done: func() {
			p.noteStale(isStale)
			if stored != nil {
				p.pool.Relearn(stored.Profile.Suite, stored.Profile.Footprints)
				p.adopt(&s.Suite, stored.Profile, &stored.Experience)
			} else {
				p.adopt(&s.Suite, profile, s.experience)
				p.storeNewProfile(s)
			}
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
	if !slices.ContainsFunc(p.suites, func(other *suite) bool { return !other.isProbed() }) && !p.hasForecast {
		p.hasForecast = true
		p.warnOfServices()
		p.forecast()
	}
}
