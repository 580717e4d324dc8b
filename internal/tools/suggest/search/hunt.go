package search

import (
	"math"
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A specimen is a program with what is known of it. The digests and the comparisons are those of its run without any mutant.
type specimen struct {
	program    value
	oddness    int
	doubts     int // the fewest that a case of this program could raise
	isSensible bool
	digests    []uint32
	// isSettled says that a second run has removed the digests which did not recur, and varies that there were some.
	isSettled, varies bool
	comparisons       []executor.Comparison
}

// A hunt is the search for one target.
type hunt struct {
	Target
	entries []*catalog.Func // the functions that lead to the mutant, the nearest first
	fronts  []*catalog.Func // those of them that are exported, and lead there through no other such function
	// These are the constants of its function, and those of its line.
	constants, beside dictionary
	obstacle          Obstacle
	infections        int // how many programs have infected the site

	// These are samples of the programs that only reach the site, and of those that infect it.
	reaching, infecting reservoir
	// These are samples of the infecting programs that have not yet run with the mutant. The promising ones were made for it, or
	// take a rare route. They are kept apart, since the common ones would crowd them out.
	promising, common reservoir
	// simplest has the least odd of all infecting programs that raise no doubts, in order. It keeps growing once the hunt is over.
	simplest          []*specimen
	misses, nextRound int // how often the mutant has been tried, and the first round in which it may be again
	// closest is the program whose operands lie closest together at the site, if that is a comparison.
	closest   *specimen
	closestAt executor.Comparison
	found     *Case // the case with the fewest doubts so far that kills the mutant, before shrinking
}

// isOver reports whether a hunt has a case that no other could improve on.
func (h *hunt) isOver() bool { return h.found != nil && h.found.doubts == 0 && !h.found.isMakeshift() }

// finalObstacle returns why a mutant has no test, given that none of the chosen cases kills it.
func (h *hunt) finalObstacle() Obstacle {
	varies := func(s *specimen) bool { return s.varies }
	isSteady := func(s *specimen) bool { return s.isSettled && !s.varies }
	switch {
	case h.found != nil:
		return Contrived
	case h.obstacle >= Unsteady || len(h.infecting) == 0:
		return h.obstacle
	case slices.ContainsFunc(h.infecting, varies) && !slices.ContainsFunc(h.infecting, isSteady):
		return Unsteady
	}
	return NoDifference // That some program panicked or waited says little once others have infected the mutant and returned.
}

// bounds returns how poor a hunt's next case may be: it must be better than the one that the hunt has.
func (h *hunt) bounds() bounds {
	if h.found == nil {
		return bounds{math.MaxInt, math.MaxInt, true}
	}
	return bounds{math.MaxInt, max(h.found.doubts-1, 0), h.found.isMakeshift() && h.found.doubts > 0}
}

// offer proposes a program that infects the mutant for the mutant's next run, if it could make a better case than the hunt has.
func (h *hunt) offer(g *generator, s *specimen, isPromising bool) {
	sample := &h.common
	if isPromising {
		sample = &h.promising
	}
	if s.isSensible && s.doubts <= h.bounds().doubts {
		sample.offer(g, s, h.pendingLimit())
	}
}

// pending returns the programs that the mutant is to run next.
func (h *hunt) pending() []*specimen { return slices.Concat(h.promising, h.common) }

// noteMiss ends a run of the mutant in some round. Most mutants that survive the first rounds survive all, so each miss makes a
// mutant wait one round longer.
func (h *hunt) noteMiss(round int) {
	h.promising, h.common, h.misses, h.nextRound = nil, nil, h.misses+1, round+1+h.misses
}

// keepIfSimple adds a program that infects the mutant to the simplest ones, if it is among them.
func (h *hunt) keepIfSimple(s *specimen) {
	const kept = 100
	at, _ := slices.BinarySearchFunc(h.simplest, s.oddness+1, func(other *specimen, oddness int) int { return other.oddness - oddness })
	if s.isSensible && s.doubts == 0 && at < kept {
		h.simplest = slices.Insert(h.simplest[:min(len(h.simplest), kept-1)], at, s)
	}
}

const (
	keptSpecimens     = 12 // the size of a hunt's reaching and infecting samples
	firstPendingLimit = 80 // how many programs of each kind a mutant runs when it is first tried
)

// pendingLimit returns how many programs of each kind a hunt's mutant may run when it is next tried. Starting its process costs as much as a
// hundred programs, so a mutant that keeps surviving is tried less often, with more programs each time.
func (h *hunt) pendingLimit() int {
	if h.AtStart { // No mark tells which programs bear on it, so it needs more.
		return firstPendingLimit * min(4+h.misses, 8)
	}
	return firstPendingLimit * min(1+h.misses, 8)
}

// A reservoir keeps a bounded sample of the specimens that it is offered, with a lean towards the recent ones.
type reservoir []*specimen

// offer adds a specimen. If the reservoir is full, the specimen replaces a random one: always if it is no odder, and otherwise
// one time in four.
func (r *reservoir) offer(g *generator, s *specimen, size int) {
	if len(*r) < size {
		*r = append(*r, s)
	} else if i := g.IntN(size); s.oddness <= (*r)[i].oddness || g.oneIn(4) {
		(*r)[i] = s
	}
}

// offerAsParent offers a specimen to a sample of programs to vary. Once that is full, it seldom takes one whose route is common.
func (r *reservoir) offerAsParent(g *generator, s *specimen, isRare bool) {
	if isRare || len(*r) < keptSpecimens || g.oneIn(16) {
		r.offer(g, s, keptSpecimens)
	}
}
