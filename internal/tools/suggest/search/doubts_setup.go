package search

import (
	"go/types"
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file has the doubts about how a program makes its arguments. For the word, see doubts.go.

// isNeedlessNil reports whether nil is passed to a function that the package has returned, such as a middleware, or to a method
// that only sets up.
func (g *generator) isNeedlessNil(s slot) bool {
	isStep := s.call.Form == catalog.Method && s.call.Declaration != nil && !s.isOfLastCall && s.name != ""
	return (s.call.Form == catalog.Invoke || isStep) && s.isNilPointer(g.Catalog) && s.of.Key < 0 && s.of.Index != executor.ErrorType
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

// isOddMaker reports whether an argument comes from a call that a reader would wonder at. Its result is a plain text or number that
// a literal would show, is only read out of another value, or seems to be a shared instance that other tests may have replaced.
func (g *generator) isOddMaker(s slot) bool {
	f, t := g.Funcs[s.Func], g.Types[s.Type]
	isDetour := f.Declaration != nil && !isUsuallyMadeByCall(t)
	hasPlainerWay := isMadeByFunction(t) || len(t.Fields) > 0
	isReadOut := f.Form == catalog.Method && len(f.Params) == 1 && !t.IsInterface() && hasPlainerWay
	_, isPointer := t.Go.(*types.Pointer)
	isShared := isPointer && f.Form == catalog.Function && len(f.Params) == 0 && !f.IsConstructor()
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
	if s.Kind != executor.List || s.of.Elem < 0 || !g.IsOption(g.Types[s.of.Elem]) {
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

// isUntriedSetting reports whether a function that only sets up gets a set of flags which the tests never pass to it, although they
// pass others. Few of the sets that the type allows are meant to be used.
func (g *generator) isUntriedSetting(s slot) bool {
	if s.call == nil || s.isOfLastCall || !g.Types[s.Type].IsFlags() || len(g.examples[s.key()]) == 0 {
		return false
	}
	flags := s.Text
	if s.Kind == executor.Call {
		flags = g.Funcs[s.Func].Constant()
	}
	return flags != "" && !g.exampleSet[example{s.key(), flags}]
}

// imitatesAPreset reports whether a value is a struct with made-up numbers or texts, of a type whose proper values the package
// offers as variables.
func (g *generator) imitatesAPreset(s slot) bool {
	isPreset := func(m catalog.Maker) bool { return m.Form == catalog.Named }
	return s.Kind == executor.Struct && slices.ContainsFunc(makersOf(g.Types[s.Type]), isPreset) &&
		slices.ContainsFunc(s.Items, func(field value) bool { return field.Kind == executor.Literal })
}

// isStrayFile reports whether a data file is read for a parameter to which the tests pass only other things.
func (g *generator) isStrayFile(s slot) bool {
	if !g.ReadsFile(s.value) {
		return false
	}
	passed := g.byInput[s.key()]
	return len(passed) > 0 && !slices.ContainsFunc(passed, func(v value) bool { return g.ReadsFile(&v) })
}
