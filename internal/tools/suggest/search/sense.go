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
	results := g.Funcs[program.Func].Results
	mayRefuse := ErrorSubject(g.Catalog, program) != noError || slices.Equal(results, []int{executor.BoolType})
	return g.hasValidRequests(program) && !slices.ContainsFunc(slotsOf(g.Catalog, &program, slot{}), func(s slot) bool {
		isBuiltByHand := s.Kind == executor.Struct && len(s.Items) > 0 && g.isConstructed(g.Types[s.Type])
		mayBeRefused := mayRefuse && s.isOfLastCall
		return isBuiltByHand || g.isGarbled(s) && !mayBeRefused || g.spoilsSetUp(s)
	})
}

// spoilsSetUp reports whether a call that only prepares the last one gets a number that its type has no name for,
// or is one of another package and gets a nil. Such a value is worth trying only on the function under test.
func (g *generator) spoilsSetUp(s slot) bool {
	if s.call == nil || s.call.Form != catalog.Function || s.isOfLastCall || s.isUsualInRequest() || g.isExample(s) {
		return false
	}
	t := g.Types[s.Type]
	isNameless := s.Kind == executor.Literal && s.Text != "0" && g.IsOwn(t) && t.HasConstants() && len(t.ConstantsFor(s.Text)) == 0
	return isNameless || s.call.Declaration == nil && s.isNilPointer(g.Catalog) && s.of.Key < 0
}

// isMeant reports whether what a case's call does can be taken as meant: it gets no faulty argument, or it refuses that.
// A nil is no fault where the mutated code asks about one.
func (g *generator) isMeant(c *Case, target Target) bool {
	answersNo := slices.Equal(g.Funcs[c.Program.Func].Results, []int{executor.BoolType}) &&
		slices.ContainsFunc(c.Observations, func(o executor.Observation) bool { return o.Subject == -1 && o.Value.Text == "false" })
	fails := c.Fails(ErrorSubject(g.Catalog, c.Program))
	return !slices.ContainsFunc(slotsOf(g.Catalog, &c.Program, slot{}), func(s slot) bool {
		isRefused := (fails || answersNo) && s.isOfLastCall
		expectsNil := fails || target.Declaration != nil && target.Declaration.ComparesWithNil[s.name]
		return g.isGarbled(s) && !isRefused || g.isHalfMade(s) && !fails || g.isStrayNil(s) && (!s.call.Exported || !expectsNil)
	})
}

// isGarbled reports whether a text lacks the form that its parameter takes, or is unlike its examples in more than one place.
func (g *generator) isGarbled(s slot) bool {
	t := g.Types[s.Type]
	if s.Kind != executor.Literal || !t.IsText() || s.call == nil {
		return false
	}
	wanted, isKnown := g.forms[s.key()]
	switch {
	case strings.Contains(strings.ToLower(s.name), "json") || s.call.Object != nil && s.call.Object.Name() == "UnmarshalJSON" && !s.isReceiver && s.name != "":
		wanted = jsonForm
	case !isKnown && t.Is(types.IsString):
		wanted = balancedForm
	}
	return !wanted.holds(s.Text) || wanted != jsonForm && g.novelty(s) > 1
}

// isStrayNil reports whether a call of the package gets a nil pointer, function or interface where no test passes one.
func (g *generator) isStrayNil(s slot) bool {
	return s.isNilPointer(g.Catalog) && s.call != nil && s.call.Declaration != nil && s.name != "" && s.of.Key < 0 &&
		s.of.Index != executor.ErrorType && !s.of.IsEmptyInterface() &&
		!slices.ContainsFunc(g.byArgument[s.key()], func(v value) bool { return v.Kind == executor.Zero })
}

// isHalfMade reports whether a value is a blank one of a type that needs arguments to be made, and is not about to be filled in.
func (g *generator) isHalfMade(s slot) bool {
	t := g.Types[s.Type]
	return len(s.Items) == 0 && (s.Kind == executor.Zero || s.Kind == executor.Struct) && !s.isFilledIn() &&
		(g.isConstructed(t) || t.HidesSetUp() && !t.IsTime() && hasConstructor(t))
}

// filler matches the methods that fill in a value, for which a blank receiver is the usual one.
var filler = regexp.MustCompile(`^(Unmarshal|Decode|Scan$|Set$)`)

func (s slot) isFilledIn() bool {
	return s.argument == 0 && s.call != nil && s.call.Form == catalog.Method && filler.MatchString(s.call.Object.Name())
}

// isConstructed reports whether a type is a struct whose fields a function of the module works out from its arguments.
// To set them by hand makes values that no caller has.
func (g *generator) isConstructed(t *catalog.Type) bool { return g.constructed[t.Index] }

// findConstructed answers isConstructed once for each type, since that reads all declarations and is asked for every value of every program.
func findConstructed(c *catalog.Catalog) []bool {
	constructed := make([]bool, len(c.Types))
	for i, t := range c.Types {
		constructed[i] = len(t.Fields) > 0 && c.IsOwn(t) && (hasConstructor(t) || c.IsMadeBehindInterface(t))
	}
	return constructed
}

// makersOf returns those of a type and of the pointer to it.
func makersOf(t *catalog.Type) []catalog.Maker {
	if t.Pointer == nil {
		return t.Makers
	}
	return slices.Concat(t.Makers, t.Pointer.Makers)
}

func hasConstructor(t *catalog.Type) bool {
	return slices.ContainsFunc(makersOf(t), func(m catalog.Maker) bool {
		return m.Form == catalog.Function && m.Exported && len(m.Params) > 0 && !slices.Contains(m.Params, m.Results[m.Result])
	})
}

// mayCall reports whether a new program may call a function. One that is not exported must be called by the tests already,
// or lie beyond the reach of those that are.
func (g *generator) mayCall(f *catalog.Func) bool {
	if f.Exported {
		return !f.Is("os.ReadFile")
	}
	d := f.Declaration
	return g.unexported && (d == nil || g.calledByTests[d.Syntax.Name.Name] || !d.ServesExported)
}
