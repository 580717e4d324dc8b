package search

import (
	"go/types"
	"slices"
	"strings"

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
	if c.isRoundabout {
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
		case g.skipsConstructor(s), g.isDerived(s) && !isAskedAgain, s.isEmptyReceiver(t), g.isNilForAResult(s), s.isIdleStep():
			doubts += slight
		}
	}
	for _, index := range functionsOf(program) {
		// The search's fake clock waits for such a goroutine. A real test would race with it.
		if d := g.Funcs[index].Declaration; d != nil && d.StartsGoroutine {
			doubts += serious
		}
	}
	return doubts + max(g.stepsIn(program)-ordinarySteps, 0) + g.doubtsOfLastCall(program)
}

// stepsIn counts what a reader has to follow in a program: its calls of the package's functions, its calls of any method, and its
// callbacks.
func (g *generator) stepsIn(program value) (steps int) {
	program.Walk(func(v *value) {
		if v.Kind == executor.Callback || v.Kind == executor.Call && (g.Funcs[v.Func].Declaration != nil || g.Funcs[v.Func].Form == catalog.Method) {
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

// isNilForAResult reports whether a function that the package has returned, such as a middleware, is given nil to work with.
func (g *generator) isNilForAResult(s slot) bool {
	return s.call.Form == catalog.Invoke && s.isNilPointer(g.Catalog) && s.of.Key < 0 && s.of.Index != executor.ErrorType
}

// isDerived reports whether a plain struct comes from a method, or from a function with more arguments than its usual constructor
// has. A reader must then work out what it holds. A pointer or an interface is exempt, since chains such as With(a).With(b) are
// how those are used.
func (g *generator) isDerived(s slot) bool {
	usual := g.usualMakers[s.Type]
	if s.Kind != executor.Call || usual == nil || !g.Types[s.Type].IsStruct() {
		return false
	}
	f := g.Funcs[s.Func]
	return f.Form == catalog.Method || f.Declaration != nil && len(f.Params) > max(len(usual.Params), 1)
}

// asksOfSource reports whether the last call takes a text under the same name as the function that has made its receiver, as in
// Find(doc, key).PathIn(doc), and whether the two texts are the same. What it answers for another text is seldom promised.
func (g *generator) asksOfSource(program value) (asks, isSameText bool) {
	method := g.Funcs[program.Func]
	if method.Form != catalog.Method || !g.Types[method.Params[0]].IsStruct() {
		return false, false
	}
	receiver := program.Items[0]
	if receiver.Kind != executor.Call || g.Funcs[receiver.Func].Form != catalog.Function {
		return false, false
	}
	for i, name := range g.Funcs[receiver.Func].Names {
		if again := slices.Index(method.Names, name); again > 0 && g.Types[method.Params[again]].IsText() {
			return true, isSame(receiver.Items[i], program.Items[again])
		}
	}
	return false, false
}

// skipsConstructor reports whether a value with hidden fields is left blank, although a function makes such values.
func (g *generator) skipsConstructor(s slot) bool {
	t := g.Types[s.Type]
	return isUnset(*s.value) && g.IsOwn(t) && t.HidesSetUp() && !s.isFilledIn() && isMadeByFunction(t)
}

// isMadeByFunction reports whether an exported function returns a type, or a pointer to it.
func isMadeByFunction(t *catalog.Type) bool {
	return slices.ContainsFunc(makersOf(t), func(m catalog.Maker) bool { return m.Form == catalog.Function && m.Exported })
}

// isRemote reports whether a time in RFC 3339 lies outside the years that programs usually deal with.
func isRemote(instant string) bool { return instant < "1970" || instant >= "2101" }

// isOddMaker reports whether an argument comes from a call that a reader would wonder at. Its result is a plain text or number that
// a literal would show, is only read out of another value, or seems to be a shared instance that other tests may have replaced.
func (g *generator) isOddMaker(s slot) bool {
	f := g.Funcs[s.Func]
	isDetour := f.Declaration != nil && !isUsuallyMadeByCall(g.Types[s.Type])
	isReadOut := f.Form == catalog.Method && len(f.Params) == 1 && !g.Types[s.Type].IsInterface() && isMadeByFunction(g.Types[s.Type])
	_, isPointer := g.Types[s.Type].Go.(*types.Pointer)
	isShared := isPointer && f.Form == catalog.Function && len(f.Params) == 0 && !strings.HasPrefix(strings.ToLower(f.Object.Name()), "new")
	return isDetour || isReadOut || isShared
}

// isGuessedInternal reports whether a value is a literal of an unexported struct, of which the tests pass none. Only the package
// makes those, so nothing says which fields go together.
func (g *generator) isGuessedInternal(s slot) bool {
	t := g.Types[s.Type]
	return s.Kind == executor.Struct && !t.Exported && !slices.ContainsFunc(t.Fields, func(field catalog.Field) bool {
		return len(g.byInput[inputKey{field: field.Var}]) > 0
	})
}

// isIdleStep reports whether a slot is the empty list of a method that takes nothing else, as in With(), and that only sets up.
func (s slot) isIdleStep() bool {
	return s.call != nil && s.call.Form == catalog.Method && s.call.Variadic && len(s.call.Params) == 2 && s.argument == 1 && s.of.Index == s.call.Params[1] &&
		!s.isOfLastCall && len(s.Items) == 0 && s.Kind != executor.Call
}

// repeatsAnOption reports whether a list of options has two of one kind. Which of them wins is seldom promised.
func (g *generator) repeatsAnOption(s slot) bool {
	if s.Kind != executor.List || s.of.Elem < 0 || !strings.HasSuffix(g.Types[s.of.Elem].Go.String(), "Option") {
		return false
	}
	seen := map[int]bool{}
	for _, item := range s.Items {
		if item.Kind == executor.Call {
			if seen[item.Func] {
				return true
			}
			seen[item.Func] = true
		}
	}
	return false
}
