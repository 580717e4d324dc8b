package engine

import (
	"context"
	"slices"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/gotool/wrapflag"
	"github.com/gomut/gomut/internal/judge"
)

// A headStart is the first build of a run, begun while the mutants are still being found, recalled and proved. Each of those
// steps keeps only one processor busy, as does most of a build, so running them side by side saves time.
type headStart struct {
	suites []*project.Suite
	wanted instructions
	cancel context.CancelFunc
	ended  chan struct{}

	// These are set when it has ended.
	paths map[*project.Suite]string
	err   error
}

// startAhead begins to build the first few suites that a pass is almost sure to need: the query selects whole files, and the
// store has no verdict for the package as its code is now.
//
// Meanwhile the analysis compiles what the packages import, and the caller calls importsAreBuilt when that is done. If it takes
// longer than patience, the build cache is cold, and the two go commands would compile the same packages. The head start is
// then cancelled, and importsAreBuilt begins it again.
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
		if e.options.Store == nil || q.Fresh || !code.cache.HasCurrentVerdict(e.options.Store, pkg, judges[own], judges) {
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

// dropHeadStart cancels the head start and removes its binaries, unless a pass has taken it.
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

// takeHeadStart hands the head start to a pass, and says which of the given suites it builds. If it builds none of them, or
// lacks some of the wanted mutants, it is dropped and the result is nil.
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

// await is the buildFunc of a head start: it waits for the build that is already under way.
func (h *headStart) await(ctx context.Context) (map[*project.Suite]string, error) {
	defer h.cancel()
	defer context.AfterFunc(ctx, h.cancel)()
	<-h.ended
	return h.paths, h.err
}
