package search

import (
	"go/types"
	"regexp"
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file judges a whole test. A case that says little does no harm as one more row, but nobody wants a test that has no other.

// isWorthATest reports whether the cases on one topic, with the kills that are assigned to them, earn a test of their own.
func (g *generator) isWorthATest(cases []*Case) bool {
	const enoughLines = 3
	if !slices.ContainsFunc(cases, func(c *Case) bool { return !g.onlyRestates(c) }) {
		return false
	}
	var kills []Target
	doubts := 0
	for _, c := range cases {
		// Two answers that say little by themselves, such as yes and no, say something together.
		hasContrast := slices.ContainsFunc(cases, func(other *Case) bool {
			return other.doubts == 0 && slices.ContainsFunc(other.Checks, func(o executor.Observation) bool { return !isBlank(o) }) &&
				slices.ContainsFunc(c.Checks, func(o executor.Observation) bool { return !has(other.Observations, o) })
		})
		if c.doubts == 0 && (hasContrast || !g.saysLittle(c)) && !g.repeatsATest(c) && (len(cases) > 1 || g.standsAlone(c)) {
			return true
		}
		kills, doubts = append(kills, c.Kills...), doubts+c.doubts
	}
	// The tests that are least likely to be wanted must kill twice as much: those that expect no value at all, or what unusual texts
	// happen to give, and those that have only cases which say little or repeat a test.
	isPoor := func(c *Case) bool { return c.OnlyReturns() || c.isUnusual }
	hasNews := func(c *Case) bool { return !g.saysLittle(c) && !g.repeatsATest(c) }
	if slices.ContainsFunc(cases, isPoor) || !slices.ContainsFunc(cases, hasNews) {
		doubts += enoughLines
	}
	return linesOf(kills)-doubts >= enoughLines
}

// standsAlone reports whether a case can be the only one of its test. It must not be for an error that is tested already. If it
// kills on one line only, a reader must see at once what it is for, and its mutants must not lie far below a function that has tests.
func (g *generator) standsAlone(c *Case) bool {
	isInProgram := func(kill Target) bool {
		return kill.Declaration == nil || slices.ContainsFunc(functionsOf(c.Program), func(f int) bool {
			d := g.Funcs[f].Declaration
			return d != nil && (d == kill.Declaration || slices.Contains(d.Callees, kill.Declaration))
		})
	}
	return !g.provokesAgain(c) && (linesOf(c.Kills) > 1 || g.isPlainToSee(c) && (!g.isTested(c) || slices.ContainsFunc(c.Kills, isInProgram)))
}

// isTested reports whether the package's tests call a case's function already.
func (g *generator) isTested(c *Case) bool { return g.calledByTests[g.subjectOf(c).Syntax.Name.Name] }

// onlyRestates reports whether a case would only spell out again what its function does, which is to return a field or a literal.
func (g *generator) onlyRestates(c *Case) bool {
	subject := g.subjectOf(c)
	return subject.OnlyStates && !slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Declaration == nil || !kill.Declaration.OnlyStates })
}

// saysLittle reports whether a case expects nothing but empty results, or that callbacks are called. An empty result is enough at
// the edge of a function whose usual inputs are tested, as with a price that is waived from some sum on. The case then has a chosen
// number, and its mutants lie in that very function, which the tests run.
func (g *generator) saysLittle(c *Case) bool {
	isNumber := func(s slot) bool { return s.Kind == executor.Literal && g.Types[s.Type].Is(types.IsNumeric) }
	isEdge := slices.ContainsFunc(slotsOf(g.Catalog, &c.Program, slot{}), isNumber) &&
		!slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Declaration != g.subjectOf(c) }) &&
		slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Status == result.Survived })
	return !slices.ContainsFunc(c.Checks, func(o executor.Observation) bool {
		isCount := o.Aspect == executor.Calls && o.Value.Type == executor.IntType
		// That a function says no is worth knowing only if some test has it say yes.
		isAnswer := o.Aspect == executor.Equals && o.Value.Type == executor.BoolType && !slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Status == result.NotCovered })
		return !isCount && (isEdge || isAnswer || !isBlank(o) && !g.isNoValue(o.Value))
	})
}

var noValueName = regexp.MustCompile(`^(Invalid|Unknown|Undefined|Unspecified)|(Invalid|Unknown|Undefined|Unspecified)$`)

// isNoValue reports whether a value is the constant by which an enumeration says that it has none.
func (g *generator) isNoValue(v value) bool {
	return slices.ContainsFunc(g.Types[v.Type].ConstantsFor(v.Text), func(c *types.Const) bool { return noValueName.MatchString(c.Name()) })
}

// isPlainToSee reports whether a case's calls, numbers and texts are so few and simple that a reader sees at once what it is for.
func (g *generator) isPlainToSee(c *Case) bool {
	const oddest, mostSteps = 14, 4
	total := 0
	for _, s := range slotsOf(g.Catalog, &c.Program, slot{}) {
		if s.Kind == executor.Literal {
			total += g.oddnessOf(s)
		}
	}
	return total <= oddest && g.stepsIn(c.Program) <= mostSteps
}

// repeatsATest reports whether the package's tests seem to make a case's call already, and only check less: they call its function,
// pass its values, and infect its mutants. Such a test wants one more check, and not a twin.
func (g *generator) repeatsATest(c *Case) bool {
	isNew := func(s slot) bool {
		return s.Kind == executor.Literal && !g.isExample(s) && !s.isTakenForGranted() && !IsPlaceholder(s.Text, s.name)
	}
	return g.breaksNoNewGround(c) && !slices.ContainsFunc(slotsOf(g.Catalog, &c.Program, slot{}), isNew)
}

// breaksNoNewGround reports whether the package's tests call a case's function already, and infect each of its mutants.
func (g *generator) breaksNoNewGround(c *Case) bool {
	return g.isTested(c) && !slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Reason != result.NotCaught })
}

// provokesAgain reports whether a case expects an error that the tests of its function provoke already, if with another input.
func (g *generator) provokesAgain(c *Case) bool {
	return c.Fails(ErrorSubject(g.Catalog, c.Program)) && g.breaksNoNewGround(c)
}

// onlyRewords reports whether all that a case adds to the tests of its function is how an error is worded or declared. That belongs in
// the test which provokes the error, if its author cares for it at all.
func (g *generator) onlyRewords(c *Case) bool {
	if !c.Fails(ErrorSubject(g.Catalog, c.Program)) || !g.isTested(c) || linesOf(c.Kills) > 1 {
		return false
	}
	isInDeclaration := !slices.ContainsFunc(c.Kills, func(kill Target) bool { return kill.Declaration != nil })
	return isInDeclaration || g.repeatsATest(c) && !slices.ContainsFunc(c.Kills, func(kill Target) bool {
		changed := c.differences[kill.ID].in
		return len(changed) == 0 || slices.ContainsFunc(changed, func(o executor.Observation) bool { return !isWording(o) })
	})
}

// isAnAside reports whether a case stands out in its test, and so takes more reading than a plain row does, without killing more.
// It may be much odder than most of the others, and kill on one line. It may have a long set-up that it shares with none, and kill
// on no more lines than that has extra steps. Or it may take several steps more than half of the cases, and kill on at most two
// lines for each.
func (g *generator) isAnAside(c *Case, test []*Case) bool {
	const longestPlain = 3
	if len(test) == 1 {
		return false
	}
	calls, oddness, steps, lines := functionsOf(c.Program), g.oddness(c.Program), g.stepsIn(c.Program), linesOf(c.Kills)
	muchPlainer := slices.DeleteFunc(slices.Clone(test), func(other *Case) bool { return 2*g.oddness(other.Program) > oddness })
	isShared := slices.ContainsFunc(test, func(other *Case) bool { return other != c && slices.Equal(functionsOf(other.Program), calls) })
	var allSteps []int
	for _, other := range test {
		allSteps = append(allSteps, g.stepsIn(other.Program))
	}
	slices.Sort(allSteps)
	beyondUsual := steps - allSteps[(len(test)-1)/2]
	return lines <= 1 && len(muchPlainer) > len(test)/2 || !isShared && max(lines, 1) <= steps-longestPlain || beyondUsual > 1 && lines <= 2*beyondUsual
}
