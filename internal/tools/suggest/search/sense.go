package search

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file tells the calls that a caller might make from those that only a fuzzer would. What the code does with the latter
// is an accident, which a test should not pin down.

// isSensible reports whether a program could become a test, as far as that shows before it has run.
func (g *generator) isSensible(program value) bool {
	mayRefuse := g.mayRefuse(program)
	return g.hasValidRequests(program) && !slices.ContainsFunc(slotsOf(g.Catalog, &program, slot{}), func(s slot) bool {
		isBuiltByHand := (s.Kind == executor.Struct && len(s.Items) > 0 || g.isForeignLiteral(s)) && g.isConstructed(g.Types[s.Type])
		mayBeRefused := mayRefuse && s.isOfLastCall && !s.isDecoded()
		changesVariable := s.Kind == executor.Prepared && !g.canPrepare(s.Items[0])
		pointsAtNil := s.Kind == executor.Pointer && s.of.IsInterface() && !s.of.IsEmptyInterface() && slot{value: &s.Items[0]}.isNilPointer(g.Catalog)
		return isBuiltByHand || changesVariable || pointsAtNil || g.isGarbled(s) && !mayBeRefused || g.spoilsSetUp(s) || g.isBlankInternal(s) ||
			g.isLeftToChance(s) || g.hasStrayKey(s) || g.isBystander(s)
	})
}

// isLeftToChance reports whether an argument is a value that differs from run to run, such as a new ID. A test would hide what its
// input is, and may hold only while the search's clock stands still. A pointer is exempt, since the part that varies is seldom
// what it is passed for.
func (g *generator) isLeftToChance(s slot) bool {
	return s.Kind == executor.Call && g.isUnsteady[s.Func] && !g.Types[s.Type].IsReference()
}

// pairsName matches the names that loggers give to a list of alternating keys and values.
var pairsName = regexp.MustCompile(`^(?i:keysAndValues|keyValues|keyvals|kvs?)$`)

// hasStrayKey reports whether a list of alternating keys and values has a key that is no string, or one without a value.
func (g *generator) hasStrayKey(s slot) bool {
	if s.Kind != executor.List || !pairsName.MatchString(s.name) || s.of.Elem < 0 || !g.Types[s.of.Elem].IsEmptyInterface() {
		return false
	}
	return slices.ContainsFunc(slices.Collect(slices.Chunk(s.Items, 2)), func(pair []value) bool { return len(pair) == 1 || pair[0].Type != executor.StringType })
}

// mayRefuse reports whether a program's last call has a way to turn its arguments down: an error, or a lone false.
func (g *generator) mayRefuse(program value) bool {
	return ErrorSubject(g.Catalog, program) != noError || slices.Equal(g.Funcs[program.Func].Results, []int{executor.BoolType})
}

// isRefused reports whether the last call of a case has turned its arguments down.
func (g *generator) isRefused(c *Case) bool {
	answersNo := slices.Equal(g.Funcs[c.Program.Func].Results, []int{executor.BoolType}) &&
		slices.ContainsFunc(c.Observations, func(o executor.Observation) bool { return o.Subject == -1 && o.Value.Text == "false" })
	return answersNo || c.Fails(ErrorSubject(g.Catalog, c.Program))
}

// passesNilResult reports whether a call that makes an argument returns nil. The test would seem to pass a real value, and does not.
func (g *generator) passesNilResult(program value, parts map[string][]executor.Observation) bool {
	return g.passesResult(program, parts, func(_ slot, o executor.Observation) bool { return o.Aspect == executor.IsNil && isBlank(o) })
}

// passesGarbledResult reports whether a call makes a plain text that could not be passed as a literal either.
func (g *generator) passesGarbledResult(program value, parts map[string][]executor.Observation) bool {
	return g.passesResult(program, parts, func(s slot, o executor.Observation) bool {
		isPlain := !isUsuallyMadeByCall(g.Types[s.Type]) && !g.ReadsFile(s.value)
		s.value = &o.Value
		return isPlain && o.Aspect == executor.Equals && g.isGarbled(s)
	})
}

// passesResult reports whether something holds of the whole result of a call that makes an argument. For parts, see
// [searcher.evaluateParts].
func (g *generator) passesResult(program value, parts map[string][]executor.Observation, holds func(slot, executor.Observation) bool) bool {
	return slices.ContainsFunc(slotsOf(g.Catalog, &program, slot{}), func(s slot) bool {
		return s.Kind == executor.Call && slices.ContainsFunc(parts[keyOf(*s.value)], func(o executor.Observation) bool {
			return o.Subject == -1-s.Result && o.Path == "" && holds(s, o)
		})
	})
}

// isBlankInternal reports whether a value is an unexported struct with none of its fields set, which the package itself is
// unlikely to make.
func (g *generator) isBlankInternal(s slot) bool {
	t := g.Types[s.Type]
	return !t.Exported && t.IsStruct() && (t.IsOpaque || len(t.Fields) > 0) && isUnset(*s.value) && !s.isFilledIn()
}

// isUnset reports whether a value is a zero one, even if it names some of its fields.
func isUnset(v value) bool {
	return v.Kind == executor.Zero || v.Kind == executor.Struct && !slices.ContainsFunc(v.Items, func(field value) bool { return !isUnset(field) })
}

// isForeignLiteral reports whether a value is a struct of another module that no function has made, such as an empty key.
// How that module deals with it may change with its next version.
func (g *generator) isForeignLiteral(s slot) bool {
	t := g.Types[s.Type]
	return t.IsStruct() && t.IsNamed() && !g.IsOwn(t) && !t.IsTime() && (t.HidesSetUp() || len(t.Fields) > 0) && s.Kind != executor.Call
}

// spoilsSetUp reports whether a function that only makes an argument gets a faulty value: a number that is none of its type's
// constants, a header without a name or a value or, for a function of another package, a nil. Such a value is worth trying only on the function
// under test.
func (g *generator) spoilsSetUp(s slot) bool {
	if s.call != nil && s.call.Form == catalog.FieldMethod && s.argument > 0 && s.Text == "" && s.Kind != executor.Call {
		return true
	}
	if s.call == nil || s.call.Form != catalog.Function || s.isOfLastCall || s.isTakenForGranted() || g.isExample(s) {
		return false
	}
	t := g.Types[s.Type]
	isNameless := s.Kind == executor.Literal && s.Text != "0" && g.IsOwn(t) && t.HasConstants() && len(t.ConstantsFor(s.Text)) == 0
	return isNameless || s.call.Declaration == nil && s.isNilPointer(g.Catalog) && s.of.Key < 0
}

// isMeant reports whether what a case's call does can be taken as intended: either the call gets no faulty argument, or it
// refuses the argument. A nil is not faulty if the mutated function receives it directly and compares that parameter with nil.
func (g *generator) isMeant(c *Case, target Target) bool {
	hasOwnError := slices.ContainsFunc(c.Observations, func(o executor.Observation) bool {
		return isWording(o) || o.Aspect == executor.Sentinel
	})
	fails, refuses := c.Fails(ErrorSubject(g.Catalog, c.Program)), g.isRefused(c)
	return !slices.ContainsFunc(slotsOf(g.Catalog, &c.Program, slot{}), func(s slot) bool {
		isRefused := refuses && s.isOfLastCall && !s.isDecoded()
		expectsNil := fails && s.isOfLastCall || target.Declaration != nil && s.call != nil && s.call.Declaration == target.Declaration && target.Declaration.ComparesWithNil[s.name]
		// By the convention of package json, null leaves a value as it is. To refuse it is a quirk, which no test should pin
		// down.
		refusesNull := fails && s.takesJSON() && strings.TrimSpace(s.Text) == "null"
		return refusesNull || g.feignsPhrase(c, s) || g.isGarbled(s) && !isRefused || g.isHalfMade(s) && !fails || g.isForeignLiteral(s) && (fails && !hasOwnError || !fails && isUnset(*s.value)) ||
			g.isStrayNil(s) && (!s.call.Exported || !expectsNil) ||
			g.isLeftToChance(s)
	})
}

// isGarbled reports whether a text lacks the form that its parameter takes, or is unlike its examples in more than one place.
func (g *generator) isGarbled(s slot) bool {
	t := g.Types[s.Type]
	if g.ReadsFile(s.value) {
		return s.isDecoded() && !strings.HasSuffix(s.Items[0].Text, ".json")
	}
	if s.Kind != executor.Literal || !t.IsText() || s.call == nil {
		return false
	}
	wanted, isKnown := g.forms[s.key()]
	switch {
	case s.takesJSON():
		wanted = jsonForm
	case !isKnown && t.Is(types.IsString):
		wanted = balancedForm
	}
	return !wanted.holds(s.Text) || wanted != jsonForm && g.novelty(s) > noveltyOfOnePlace
}

// takesJSON reports whether a slot expects JSON, by its name or by its function's.
func (s slot) takesJSON() bool {
	return s.isDecoded() || strings.Contains(strings.ToLower(s.name), "json")
}

// isDecoded reports whether a slot is the argument of an UnmarshalJSON method, to which package json passes only valid JSON.
func (s slot) isDecoded() bool {
	return s.call != nil && s.call.Object != nil && s.call.Object.Name() == "UnmarshalJSON" && !s.isReceiver && s.name != ""
}

// isStrayNil reports whether a call of the package gets a nil pointer, function or interface where no test passes one.
func (g *generator) isStrayNil(s slot) bool {
	return s.isNilPointer(g.Catalog) && s.call != nil && (s.call.Declaration != nil || s.call.Form == catalog.Method) && s.name != "" && s.of.Key < 0 &&
		s.of.Index != executor.ErrorType && !s.of.IsEmptyInterface() &&
		!slices.ContainsFunc(g.byInput[s.key()], func(v value) bool { return v.Kind == executor.Zero })
}

// isHalfMade reports whether a value is a blank one of a type that needs arguments to be made, and is not about to be filled in.
func (g *generator) isHalfMade(s slot) bool {
	t := g.Types[s.Type]
	return isUnset(*s.value) && !s.isFilledIn() &&
		(g.isConstructed(t) || t.HidesSetUp() && !t.IsTime() && hasConstructor(t))
}

// fillsIn matches the methods that fill in a value, for which a blank receiver is the usual one.
var fillsIn = regexp.MustCompile(`^(Unmarshal|Decode|Scan$|Set$)`)

// isFilledIn reports whether a slot is, or lies within, the receiver of a method that [fillsIn] matches.
func (s slot) isFilledIn() bool {
	return s.argument == 0 && s.call != nil && s.call.Form == catalog.Method && fillsIn.MatchString(s.call.Object.Name())
}

// isConstructed reports whether a type is a struct whose fields a function works out from its arguments.
// To set them by hand makes values that no caller has.
func (g *generator) isConstructed(t *catalog.Type) bool { return g.constructed[t.Index] }

// findConstructed answers isConstructed once for each type, since that reads all declarations and is asked for every value of every program.
func findConstructed(c *catalog.Catalog) []bool {
	constructed := make([]bool, len(c.Types))
	for i, t := range c.Types {
		constructed[i] = len(t.Fields) > 0 && (hasConstructor(t) || c.IsOwn(t) && c.IsMadeBehindInterface(t)) && (c.IsOwn(t) || isMadeByHelper(t))
	}
	return constructed
}

// isMadeByHelper reports whether the standard library has a function with which tests make a type, such as httptest.NewRequest.
func isMadeByHelper(t *catalog.Type) bool {
	return slices.ContainsFunc(makersOf(t), func(m catalog.Maker) bool { return m.IsHelper })
}

// makersOf returns the makers of a type and of the pointer to it.
func makersOf(t *catalog.Type) []catalog.Maker {
	if t.Pointer == nil {
		return t.Makers
	}
	return slices.Concat(t.Makers, t.Pointer.Makers)
}

// hasConstructor reports whether an exported function makes a type, or a pointer to it, from arguments of other types.
func hasConstructor(t *catalog.Type) bool {
	return slices.ContainsFunc(makersOf(t), func(m catalog.Maker) bool {
		return m.Form == catalog.Function && m.Exported && len(m.Params) > 0 && !slices.Contains(m.Params, m.Results[m.Result])
	})
}

// mayCall reports whether a new program may call a function. An unexported function is allowed only while g.unexported is set,
// and only if the tests call it too or no exported function leads to it. os.ReadFile is never added, since only the files that
// the tests have read may be read.
func (g *generator) mayCall(f *catalog.Func) bool {
	if f.Exported {
		return !f.Is("os.ReadFile")
	}
	d := f.Declaration
	return g.unexported && (d == nil || g.calledByTests[d.Syntax.Name.Name] || !d.ServesExported)
}
