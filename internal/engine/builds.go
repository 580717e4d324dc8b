package engine

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/gomut/gomut/internal/engine/schedule"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
)

// This file builds suites with schemata. A suite that must be probed is built at the start of the pass. One whose profile comes
// from the store is built only when a trial needs it, so an edit costs nothing in the suites that it leaves as they were.
//
// Suites are built in batches, since one go command for many suites wastes the least work. The batches run one after another, since
// otherwise each would compile the packages that they share.

// firstBatch is how many suites the first build of a pass is for.
const firstBatch = 4

// builds are the actions that build a pass's binaries.
type builds struct {
	of      map[*suite]*schedule.Action
	last    []*schedule.Action // what the next batch must wait for
	batches int
	open    *demand // the batch that takes the next suite which a trial needs, or nil
}

// A demand is a batch of suites that trials are waiting for. It grows until its turn comes.
type demand struct {
	suites []*suite
	built  *schedule.Action
}

// A buildFunc returns the binaries of some suites.
type buildFunc func(context.Context) (map[*project.Suite]string, error)

// planBinaries settles what the binaries of some suites hold. It gives them those that the engine has kept or has begun to build,
// and returns the suites that are left without one.
func (p *pass) planBinaries(suites []*suite, wanted instructions) (unbuilt []*suite) {
	for _, s := range suites {
		s.binary = ""
		switch kept := p.binaries[s.Path]; {
		case p.method == judge.ByRebuild && len(s.Holds) == 0:
		case kept.code == p.code.cache.SuiteCode(s.Suite.Suite) && kept.Holds.cover(s.Holds):
			s.binary, s.contents = kept.path, kept.contents
		default:
			unbuilt = append(unbuilt, s)
		}
	}
	if ahead, begun := p.takeHeadStart(unbuilt, wanted); ahead != nil {
		wanted = ahead.wanted // With the same flags, the later builds find the packages that it has compiled.
		p.addBatch(begun, ahead.await)
	}
	for _, s := range unbuilt {
		s.builtBy, s.contents = wanted, contents{wanted.within(s.Suite.Suite), p.code.builder.Tracked(s.Suite.Suite, wanted)}
	}
	return slices.DeleteFunc(unbuilt, func(s *suite) bool { return p.builds.of[s] != nil })
}

// addBuilds builds suites that have the same instructions. The first binaries should be ready soon, so the batches start small,
// and each is twice the size of the one before.
func (p *pass) addBuilds(suites []*suite) {
	for len(suites) > 0 {
		batch := suites[:min(firstBatch<<p.builds.batches, len(suites))]
		p.addBatch(batch, p.buildOf(batch))
		suites = suites[len(batch):]
	}
}

// addBatch adds a build that follows the earlier ones.
func (p *pass) addBatch(suites []*suite, build buildFunc) {
	action := p.addBuild(suites, build, p.builds.last)
	for _, s := range suites {
		p.builds.of[s] = action
	}
	p.builds.last = []*schedule.Action{action}
	p.builds.batches++
}

// awaitBinary returns the actions that must end before a suite's trials can run, which are none once it has its binary. It adds
// the build if that is the first such need.
func (p *pass) awaitBinary(judged *judge.Suite) []*schedule.Action {
	if !judged.Profile.Schemata || judged.Profile.Binary != "" {
		return nil
	}
	s := p.code.suites[judged.Suite]
	if p.builds.of[s] == nil {
		if d := p.builds.open; d == nil || !maps.Equal(d.suites[0].builtBy, s.builtBy) {
			p.openDemand()
		}
		p.builds.open.suites, p.builds.of[s] = append(p.builds.open.suites, s), p.builds.open.built
	}
	return []*schedule.Action{p.builds.of[s]}
}

func (p *pass) openDemand() {
	d := &demand{built: &schedule.Action{Priority: priorityOfBookkeeping()}}
	p.scheduler.Add(&schedule.Action{Deps: p.builds.last, Priority: priorityOfBuild(0), Done: func() {
		if p.builds.open == d {
			p.builds.open = nil
		}
		d.built.Deps = []*schedule.Action{p.addBuild(d.suites, p.buildOf(d.suites), nil)}
		p.scheduler.Add(d.built)
	}})
	p.builds.open, p.builds.last = d, []*schedule.Action{d.built}
}

func (p *pass) buildOf(suites []*suite) buildFunc {
	batch, wanted := projectSuites(suites), suites[0].builtBy
	return func(ctx context.Context) (map[*project.Suite]string, error) {
		return p.code.builder.Schemata(ctx, batch, wanted)
	}
}

// addBuild adds the action that gives some suites their binaries.
func (p *pass) addBuild(suites []*suite, build buildFunc, deps []*schedule.Action) *schedule.Action {
	p.enter(building)
	var (
		code, batch = p.code, projectSuites(suites)
		built       map[*project.Suite]string
		isStale     bool
	)
	return p.scheduler.Add(&schedule.Action{
		Deps: slices.Clone(deps), Priority: priorityOfBuild(p.builds.batches), Needs: needsOfBuild(),
		Run: func(ctx context.Context, _ schedule.Grant) (err error) {
			built, err = build(ctx)
			isStale = code.cache.SourcesChanged(batch)
			return err
		},
		Done: func() {
			p.noteStale(isStale)
			for i, s := range suites {
				p.takeBinary(s, built[batch[i]])
			}
		},
	})
}

// takeBinary gives a suite the binary that was built for it, and keeps that for later queries. The path is empty if the suite
// builds only without schemata.
func (p *pass) takeBinary(s *suite, path string) {
	removeBinary(p.binaries[s.Path].path)
	delete(p.binaries, s.Path)
	if !p.code.isStale {
		p.binaries[s.Path] = binary{path, p.code.cache.SuiteCode(s.Suite.Suite), s.contents}
	}
	switch s.binary = path; {
	case !s.isProbed():
	case path == "":
		p.scheduler.Fail(fmt.Errorf("the tests of %s no longer build with schemata, as they did in an earlier run; run again, with --fresh if this recurs", s.Path))
	default:
		s.Profile = s.Profile.With(s.Suite.Suite, path)
	}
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
