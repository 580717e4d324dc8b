package search

import (
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file judges a whole test. A case that says little does no harm as one more row, but nobody wants a test that has no other.

// isWorthATest reports whether the cases on one topic, with the kills that are assigned to them, earn a test of their own.
func (g *generator) isWorthATest(cases []*Case) bool {
	const enoughKills = 3
	kills := 0
	for _, c := range cases {
		if kills += len(c.Kills) - c.doubts; c.doubts == 0 && !g.saysLittle(c) && !g.repeatsATest(c) {
			return true
		}
	}
	return kills >= enoughKills
}

// saysLittle reports whether a case expects nothing but empty results, or that a callback is called. An empty result does say
// something if it is for a chosen input, and the mutants lie in the very function that gives it, as with a price that is
// waived from some sum on.
func (g *generator) saysLittle(c *Case) bool {
	isDirect := slices.ContainsFunc(slotsOf(g.Catalog, &c.Program, slot{}), func(s slot) bool { return s.Kind == executor.Literal }) &&
		!slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Declaration != g.subjectOf(c) })
	return !slices.ContainsFunc(c.Checks, func(o executor.Observation) bool {
		isCount := o.Aspect == executor.Calls && o.Value.Type == executor.IntType
		return !isCount && (isDirect || !isBlank(o))
	})
}

// repeatsATest reports whether the package's tests seem to make a case's call already, and only check less: they call its function,
// pass its values, and infect its mutants. Such a test wants one more check, and not a twin.
func (g *generator) repeatsATest(c *Case) bool {
	isNew := func(s slot) bool {
		return s.Kind == executor.Literal && !g.isExample(s) && !s.isTakenForGranted() && !IsPlaceholder(s.Text, s.name)
	}
	return g.calledByTests[g.subjectOf(c).Syntax.Name.Name] && !slices.ContainsFunc(slotsOf(g.Catalog, &c.Program, slot{}), isNew) &&
		!slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Reason != result.NotCaught })
}
