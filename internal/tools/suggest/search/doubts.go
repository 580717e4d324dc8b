package search

import (
	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A doubt is a sign that a maintainer may not want a case, although it is sound: its input is unlike any that the tests pass,
// say, so what it expects may be an accident. The search first looks for cases without any. A case with doubts is written
// only if it kills mutants on more lines than it has doubts, and so is worth reading all the same. Lines count, and not mutants,
// since one odd input often kills all the mutants of a line.

// The weights of a sign, in doubts.
const (
	slight  = 1
	serious = 2
)

// isWorthReading reports whether a case earns its place by killing some mutants which no other case does.
func (c *Case) isWorthReading(kills []Target) bool { return linesOf(kills) > c.doubts }

// linesOf counts the lines on which some mutants lie.
func linesOf(targets []Target) int {
	type line struct {
		file   string
		number int
	}
	lines := map[line]bool{}
	for _, target := range targets {
		lines[line{target.File, target.Line}] = true
	}
	return len(lines)
}

// doubtsOf counts all the doubts that a case raises, once its checks are chosen.
func (g *generator) doubtsOf(c *Case) int {
	isRefused := g.isRefused(c)
	// A malformed text is excused if the point is that it is refused. If the mutant refuses it too, the point is which fault is found
	// first, or how the message quotes it, so one doubt remains.
	doubts := g.doubtsOfInput(c.Program, isRefused)
	if c.hasOtherFault {
		doubts = min(doubts+slight, g.doubtsOfInput(c.Program, false))
	}
	if !isRefused {
		doubts += g.doubtsOfChecks(c, doubts > 0)
	}
	if c.isRoundabout || c.onlyRequotes {
		doubts += serious
	}
	return doubts
}

// doubtsOfInput counts the doubts that a program's calls and arguments raise. If isRefused is set, the last call is taken to
// refuse its arguments, so malformed texts among them are excused.
func (g *generator) doubtsOfInput(program value, isRefused bool) (doubts int) {
	const ordinarySteps = 5
	// A method that takes the text from which its receiver was derived is meant for such receivers.
	isAskedAgain, isSameText := g.asksOfSource(program)
	if isAskedAgain && !isSameText {
		doubts += 2 * serious
	}
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		switch t := g.Types[s.Type]; {
		case s.Kind == executor.Literal && t.IsText():
			doubts += g.doubtsOfText(s, isRefused && s.isOfLastCall)
		case s.Kind == executor.Literal && t.IsTime() && isRemote(s.Text):
			doubts += 2 * serious
		case s.Kind == executor.Call && g.isOddMaker(s), g.isGuessedInternal(s), g.repeatsAnOption(s):
			doubts += serious
		case g.skipsConstructor(s), g.isDerived(s) && !isAskedAgain, s.isEmptyReceiver(t), g.isNeedlessNil(s), s.isIdleStep(),
			g.isUntriedSetting(s), g.imitatesAPreset(s), g.isStrayFile(s):
			doubts += slight
		}
	}
	for _, index := range functionsOf(program) {
		// The search's fake clock waits for such a goroutine. A real test would race with it.
		if d := g.Funcs[index].Declaration; d != nil && d.StartsGoroutine {
			doubts += serious
		}
	}
	return doubts + slight*g.strayPathsIn(program) + max(g.stepsIn(program)-ordinarySteps, 0) + g.doubtsOfLastCall(program)
}

// stepsIn counts what a reader has to follow in a program: its calls of the module's functions, its calls of any method, and its
// callbacks.
func (g *generator) stepsIn(program value) (steps int) {
	isStep := func(f *catalog.Func) bool {
		return f.Form == catalog.Method || f.Form == catalog.Function && g.IsInModule(f.Object.Pkg())
	}
	program.Walk(func(v *value) {
		if v.Kind == executor.Callback || v.Kind == executor.Call && isStep(g.Funcs[v.Func]) {
			steps++
		}
	})
	return steps
}

// doubtsOfLastCall counts the doubts about testing the package's internals directly. An internal function may rely on its callers
// to validate its arguments, so made-up arguments may be ones that it never gets.
func (g *generator) doubtsOfLastCall(program value) int {
	switch last := g.Funcs[program.Func]; {
	case last.Declaration == nil:
		return 0
	case !IsExported(g.Catalog, program) && last.Declaration.ServesExported:
		return serious
	case last.Form == catalog.Method && last.Object.Exported() && !g.Types[last.Params[0]].Exported:
		return slight // An exported method of an unexported type is meant to be called through an interface.
	}
	return 0
}

// isRemote reports whether a time in RFC 3339 lies outside the years that programs usually deal with.
func isRemote(instant string) bool { return instant < "1970" || instant >= "2101" }
