package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A doubt is a sign that a maintainer may not want a case, although it is sound: its input is unlike any that the tests pass,
// say, so what it expects may be an accident. The search first looks for cases without any. A case with doubts is written
// only if it kills more mutants than it has doubts, and so is worth reading all the same.

// The weights of a sign, in doubts.
const (
	slight  = 1
	serious = 2
)

// isWorthReading reports whether a case earns its place by killing that many mutants which no other case does.
func (c *Case) isWorthReading(kills int) bool { return kills > c.doubts }

// doubtsOf counts all the doubts that a case raises, once its checks are chosen.
func (g *generator) doubtsOf(c *Case) int {
	isRefused := g.isRefused(c)
	doubts := g.doubtsOfInput(c.Program, isRefused)
	if !isRefused {
		doubts += g.doubtsOfChecks(c, doubts > 0)
	}
	return doubts
}

// doubtsOfInput counts the doubts that a program's calls and arguments raise. If isRefused is set, the last call is taken to
// refuse its arguments, so malformed texts among them are excused.
func (g *generator) doubtsOfInput(program value, isRefused bool) (doubts int) {
	const ordinaryCalls = 6
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		switch t := g.Types[s.Type]; {
		case s.Kind == executor.Literal && t.IsText():
			doubts += g.doubtsOfText(s, isRefused && s.isOfLastCall)
		case s.Kind == executor.Literal && t.IsTime() && isRemote(s.Text), s.Kind == executor.Call && g.isOddMaker(s):
			doubts += serious
		}
	}
	calls := 0
	for _, index := range functionsOf(program) {
		d := g.Funcs[index].Declaration
		if d != nil {
			calls++
		}
		// The search's fake clock waits for such a goroutine. A real test would race with it.
		if d != nil && d.StartsGoroutine {
			doubts += serious
		}
	}
	return doubts + max(calls-ordinaryCalls, 0) + g.doubtsOfLastCall(program)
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

// doubtsOfText counts the doubts about the text in a slot. A text that is refused may be malformed, but must still be readable.
func (g *generator) doubtsOfText(s slot, isRefused bool) (doubts int) {
	const longestBinary, longestText = 4, 48
	switch {
	case len(s.Text) > longestBinary && !isText(s.Text):
		return serious
	case g.isExample(s) || s.isTakenForGranted() || len(s.Text) > longestText && IsRun(s.Text):
		return 0
	case len(s.Text) > longestText: // Nobody could spot where it differs from the text that it was made from.
		return serious
	case strings.ContainsFunc(s.Text, func(r rune) bool { return r > unicode.MaxASCII }):
		doubts += slight
	}
	switch {
	case isRefused:
		return doubts
	case g.isNonWord(s):
		return doubts + serious
	}
	return doubts + g.novelty(s)
}

// isNonWord reports whether a text is a single word that neither the code nor the tests know, as are most that come of
// changing a letter.
func (g *generator) isNonWord(s slot) bool {
	return !IsRun(s.Text) && !strings.ContainsFunc(s.Text, func(r rune) bool { return !unicode.IsLetter(r) }) &&
		!g.vocabulary[s.Text] && !g.vocabulary[strings.ToLower(s.Text)] && !IsPlaceholder(s.Text, s.name)
}

// IsRun reports whether a text only repeats one byte, so that nothing matters about it but its length.
func IsRun(text string) bool { return text == "" || strings.Trim(text, text[:1]) == "" }

// isRemote reports whether a time in RFC 3339 lies outside the years that programs usually deal with.
func isRemote(instant string) bool { return instant < "1970" || instant >= "2101" }

// isOddMaker reports whether an argument comes from a call that a reader would wonder at: its result differs from run to run, or
// it only happens to return something that fits an empty interface, or it is a bystander (see [generator.isBystander]).
func (g *generator) isOddMaker(s slot) bool {
	f := g.Funcs[s.Func]
	isByChance := f.Declaration != nil && !isUsuallyMadeByCall(g.Types[s.Type]) && s.of.IsEmptyInterface()
	return g.isUnsteady[f.Index] || isByChance || g.isBystander(s)
}

// isBystander reports whether an argument could be a callback of the test's own, but is some other feature of the module.
// A handler for a middleware to wrap, say, should not be the package's profiler: the test would then be about both.
func (g *generator) isBystander(s slot) bool {
	if s.Kind != executor.Call || s.isReceiver || g.IsOwn(s.of) || g.callbackFor(s.of) == nil {
		return false
	}
	f := g.Funcs[s.Func]
	return f.Object != nil && g.IsInModule(f.Object.Pkg())
}

// doubtsOfChecks counts the doubts that a case's checks raise, where the last call has accepted its arguments.
func (g *generator) doubtsOfChecks(c *Case, hasOddInput bool) int {
	checks := slices.DeleteFunc(slices.Clone(c.Checks), func(o executor.Observation) bool {
		return o.Subject == ErrorSubject(g.Catalog, c.Program)
	})
	all := func(holds func(executor.Observation) bool) bool {
		return !slices.ContainsFunc(checks, func(o executor.Observation) bool { return !holds(o) })
	}
	isCallLog := func(o executor.Observation) bool { return o.Aspect == executor.Calls }
	isVague := func(o executor.Observation) bool {
		return isBlank(o) || o.Aspect == executor.Length || o.Aspect == executor.IsNil
	}
	switch {
	case len(checks) == 0:
		return 0
	case all(isCallLog) && len(checks) == 1 && !callsOwnArgument(g.Catalog, c.Program, checks[0]):
		return 2 * serious // A wrapper that only handed the call on would pass too, and the number of calls may be no promise.
	case all(isBlank) && !hasOddInput:
		return 0
	case all(isVague): // Almost any nonsense gives an empty result, and a length says little about one that is not.
		return slight
	}
	return 0
}

// callsOwnArgument reports whether an observation is of a callback that is passed directly to the last call, and the function
// called is the package's own or a function value. Calling the callback is then the function's purpose, as with a ForEach.
func callsOwnArgument(c *catalog.Catalog, program value, o executor.Observation) bool {
	node := 1
	for _, argument := range program.Items {
		if node == o.Subject {
			return c.Funcs[program.Func].Declaration != nil || c.Funcs[program.Func].Form == catalog.Invoke
		}
		argument.Walk(func(*value) { node++ })
	}
	return false
}

// garbage matches the signs of an input that the code could not handle: NaN, an infinity, or the replacement character.
var garbage = regexp.MustCompile(`\bNaN|[+-]Inf\b|\x{FFFD}`)

// showsGarbage reports whether a case's call gives a result that nobody can have meant, or that nobody could check by reading it.
func showsGarbage(c *Case) (shows bool) {
	const longestBinary = 20
	for _, o := range c.Observations {
		o.Value.Walk(func(v *value) { shows = shows || isText(v.Text) && garbage.MatchString(v.Text) })
	}
	for _, o := range c.Checks {
		o.Value.Walk(func(v *value) { shows = shows || len(v.Text) > longestBinary && !isText(v.Text) })
	}
	return shows
}
