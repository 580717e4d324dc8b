package search

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/wire"
)

// This file chooses the next program to try for a mutant.

// aimAt returns a program that may bring a hunt further. It is nil if the one that was made is not worth running.
func (s *searcher) aimAt(h *hunt) *specimen {
	const oddest = 260
	program, ok := s.programFor(h)
	if !ok || !s.setbacks.afford(s.generator, program) || !s.unexported && !IsExported(s.Options.Catalog, program) {
		return nil
	}
	callDirectly(s.Options.Catalog, &program)
	// No mark shows which programs a mutant of an initialiser should meet, so it gets those made for it even if they have run before.
	key := xxhash.Sum64String(keyOf(program))
	if h.AtStart {
		key += uint64(h.Cell)
	}
	if s.tried[key] {
		return nil
	}
	s.tried[key] = true
	// In the first phase, half of the calls that can refuse their input are assumed to, which lets malformed texts through.
	doubts := s.doubtsOfInput(program, true)
	if s.phase == ordinaryInput && (doubts > 0 || (!s.mayRefuse(program) || s.oneIn(2)) && s.doubtsOfInput(program, false) > 0) {
		return nil
	}
	// A program that is not sensible cannot become a test. A few are run all the same, since varying them may lead to a sensible
	// one, and they may reveal a panic.
	made := &specimen{program: program, doubts: doubts, isSensible: s.isSensible(program)}
	if !made.isSensible && (!s.oneIn(6) || !s.hasValidRequests(program)) {
		return nil
	}
	if made.oddness = s.oddness(program); made.oddness > oddest {
		return nil
	}
	return made
}

// programFor makes a program for a hunt. It starts from those that have come closest to the mutant.
func (s *searcher) programFor(h *hunt) (program value, ok bool) {
	s.near, s.unexported = h.constants, s.phase == unexportedCalls && !h.AtStart && !s.isReachedFromOutside(h)
	if h.Declaration == nil || s.oneIn(3) {
		s.near = h.beside
	}
	// The parent is the program to vary. A case that does not apply passes its share of the ten chances on to the next.
	var parent *specimen
	switch n := s.IntN(10); {
	case n < 3 && h.found != nil:
		parent = &specimen{program: h.found.Program}
	case n < 2 && len(h.infecting) > 0:
		parent = cmp.Or(s.killerNearby(h), pick(s.generator, h.infecting))
	case n < 4 && len(h.infecting) == 0 && h.closest != nil:
		parent = h.closest
	case n < 4 && len(h.simplest) > 0:
		parent = pick(s.generator, h.simplest) // In a short program, a change is likely to fall on the part that matters.
	case n < 6 && len(h.infecting) > 0:
		parent = pick(s.generator, h.infecting)
	case n < 7 && len(h.reaching) > 0:
		parent = pick(s.generator, h.reaching)
	case n < 7 && !h.AtStart:
		parent = s.nearest(h)
	case n < 8 && (!h.AtStart || s.oneIn(4)) || len(h.entries) == 0:
		parent, _ = pickWhere(s.generator, s.corpus, func(*specimen) bool { return true })
	}
	switch {
	case parent == nil || !s.unexported && !IsExported(s.Options.Catalog, parent.program):
		return s.fresh(h)
	case parent == h.closest && len(h.infecting) == 0:
		program = s.steer(parent.program, h.closestAt)
	case len(parent.comparisons) > 0 && s.oneIn(4):
		c, _ := pickWhere(s.generator, parent.comparisons, func(c executor.Comparison) bool { return c.Cell == h.Cell })
		program = s.steer(parent.program, c)
	case s.oneIn(4):
		program = s.cross(parent.program)
		if s.oneIn(2) {
			program = s.nudge(program)
		}
	case s.phase == ordinaryInput && s.oneIn(2):
		program = s.nudge(parent.program)
	default:
		program = s.vary(parent.program)
	}
	return program, true
}

// isReachedFromOutside reports whether a program that uses only the exported API has reached a mutant. If such programs show no
// difference, a direct call of an unexported function would show one only for arguments that no real caller passes.
func (s *searcher) isReachedFromOutside(h *hunt) bool {
	return slices.ContainsFunc(slices.Concat(h.infecting, h.reaching), func(found *specimen) bool { return IsExported(s.Options.Catalog, found.program) })
}

// nearest returns a program that reaches another site in the mutant's function, preferably a close one, or nil.
func (s *searcher) nearest(h *hunt) *specimen {
	for _, cell := range h.Near {
		if holder := s.holders[mark{cell, pick(s.generator, []wire.Marks{wire.Reached, wire.Reached | wire.Infected})}]; holder != nil && s.oneIn(3) {
			return holder
		}
	}
	return nil
}

// killerNearby returns a program that kills another mutant of the same function, preferably a close one, or nil. What happens at
// that site shows in such a program's results, so what happens at this one may too.
func (s *searcher) killerNearby(h *hunt) *specimen {
	for _, cell := range h.Near {
		if other := s.byCell[cell]; other != nil && other.found != nil && s.oneIn(3) {
			return &specimen{program: other.found.Program}
		}
	}
	return nil
}

// fresh returns a new call of a function that leads to the hunt's mutant, preferably a near one. If there is no such function, it
// calls any of the package's.
func (s *searcher) fresh(h *hunt) (value, bool) {
	entries := slices.DeleteFunc(slices.Clone(h.entries), func(f *catalog.Func) bool { return !s.mayCall(f) })
	f, ok := pickWhere(s.generator, s.Funcs, func(f *catalog.Func) bool { return f.Declaration != nil && s.mayCall(f) })
	if len(entries) > 0 {
		f, ok = entries[s.IntN(s.IntN(len(entries))+1)], true
	}
	if !ok {
		return value{}, false
	}
	program := s.call(f, 0, 0)
	if s.oneIn(2) {
		program = s.use(program)
	}
	if s.oneIn(3) || h.AtStart && s.oneIn(2) {
		program = pick(s.generator, []func(value) value{s.vary, s.nudge})(program)
	}
	return program, true
}
