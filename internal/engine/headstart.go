package engine

import (
	"context"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/judge"
)

// A headStart is the first build of a run, begun while the mutants are still being found, recalled and proved.
// Each of those steps keeps only one processor busy, as does most of a build.
type headStart struct {
	suites []*project.Suite
	wanted instructions
	cancel context.CancelFunc
	ended  chan struct{}

	// These are set when it has ended.
	paths map[*project.Suite]string
	err   error
}

// startAhead builds the suites of some packages that the store has never seen as they are now, if the query
// wants all mutants of those packages. It is then next to certain that a pass will need those very binaries.
//
// The analysis compiles what the packages import. If that takes long, the build cache is cold, and the two go commands would
// do the same work. The build is then stopped, and begun again by the function that startAhead returns.
func (e *Engine) startAhead(ctx context.Context, q Query, packages []*project.Package) (importsAreBuilt func()) {
	const patience = time.Second
	if e.ahead = e.newHeadStart(ctx, q, packages); e.ahead == nil {
		return func() {}
	}
	giveUp := time.AfterFunc(patience, e.ahead.cancel)
	return func() {
		if !giveUp.Stop() {
			e.dropHeadStart()
			e.ahead = e.newHeadStart(ctx, q, packages)
		}
	}
}

func (e *Engine) newHeadStart(ctx context.Context, q Query, packages []*project.Package) *headStart {
	if e.options.Method != judge.BySchema || q.Selection.WholeFiles() == nil {
		return nil
	}
	code, h := e.code, &headStart{wanted: instructions{}, ended: make(chan struct{})}
	for _, pkg := range packages {
		h.wanted[pkg.Path] = wrapflag.Instruction{Operators: e.options.operators()}
		judges := code.project.SuitesFor(pkg, e.options.OwnTests)
		own := slices.IndexFunc(judges, func(s *project.Suite) bool { return s.Path == pkg.Path })
		if own < 0 || len(h.suites) == firstBatch || e.binaries[pkg.Path].code == code.cache.SuiteCode(judges[own]) {
			continue
		}
		if e.options.Store == nil || q.Fresh || !code.cache.HasMet(e.options.Store, pkg, judges[own], judges) {
			h.suites = append(h.suites, judges[own])
		}
	}
	if len(h.suites) == 0 {
		return nil
	}
	ctx, h.cancel = context.WithCancel(ctx)
	go func() {
		defer close(h.ended)
		h.paths, h.err = code.builder.Schemata(ctx, h.suites, h.wanted)
	}()
	return h
}

// dropHeadStart ends the one that no pass has taken, if there is any.
func (e *Engine) dropHeadStart() {
	if h := e.ahead; h != nil {
		e.ahead = nil
		h.cancel()
		<-h.ended
		for _, path := range h.paths {
			removeBinary(path)
		}
	}
}

// takeHeadStart returns the head start with those of some suites that it builds, unless it is of no use to them.
func (e *Engine) takeHeadStart(suites []*suite, wanted instructions) (h *headStart, covered []*suite) {
	if h = e.ahead; h != nil && h.wanted.cover(wanted) {
		covered = slices.DeleteFunc(slices.Clone(suites), func(s *suite) bool { return !slices.Contains(h.suites, s.Suite.Suite) })
	}
	if len(covered) == 0 {
		e.dropHeadStart()
		return nil, nil
	}
	e.ahead = nil
	return h, covered
}

// await stands in for a build.
func (h *headStart) await(ctx context.Context) (map[*project.Suite]string, error) {
	defer h.cancel()
	defer context.AfterFunc(ctx, h.cancel)()
	<-h.ended
	return h.paths, h.err
}
