package search

import (
	"go/types"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// deepestValue bounds how far values nest in a new argument.
const deepestValue = 4

// A generator makes up programs, and varies them.
type generator struct {
	*catalog.Catalog
	*rand.Rand
	mayUseFiles bool

	constants   dictionary                         // of the whole package
	phrases     []string                           // of the package's messages
	texts       []string                           // the short string literals of the tests
	familiar    map[string]bool                    // the texts that the tests pass to some exported function
	calls       map[*catalog.Declaration][][]value // the argument lists that the tests have passed
	byInput     map[inputKey][]value               // the same arguments by parameter, and their parts by field
	byType      map[int][]value                    // the distinct ones that are not zero, by type
	usualMakers map[int]*catalog.Func              // by type
	wrapped     map[int][]wrapped                  // by function
	constructed []bool                             // by type
	isUnsteady  map[int]bool                       // by function; see [searcher.noteUnsteady]
	useful      map[inputKey][]value               // see [generator.noteUseful]
	isUseful    map[example]bool                   // the same as a set
	plainest    map[int][]value                    // by type, once the search is over; see [generator.findPlainest]
	habits

	// These change with the mutant that is aimed at. near has the constants of its function or line, and unexported says whether
	// programs may use unexported names.
	near       dictionary
	unexported bool
}

func newGenerator(c *catalog.Catalog, seeds Seeds, seed uint64, mayUseFiles bool) *generator {
	g := &generator{
		Catalog: c, Rand: rand.New(rand.NewPCG(seed, 0)), mayUseFiles: mayUseFiles, constants: dictionaryOf(c.Constants()), constructed: findConstructed(c), wrapped: findWrapped(c),
		phrases: phrasesOf(c.Constants()), useful: map[inputKey][]value{}, isUseful: map[example]bool{}, isUnsteady: map[int]bool{},
		familiar: map[string]bool{}, calls: map[*catalog.Declaration][][]value{}, byInput: map[inputKey][]value{}, byType: map[int][]value{},
	}
	g.indexSeeds(seeds)
	g.inheritArguments()
	g.habits = g.learn(seeds)
	g.usualMakers = g.findUsualMakers()
	return g
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, items []T) T { return items[g.IntN(len(items))] }

// pickWhere returns a random item that is wanted. It makes a bounded number of draws, so it may report false although there is
// one.
func pickWhere[T any](g *generator, items []T, wanted func(T) bool) (item T, ok bool) {
	for range min(4*len(items), 40) {
		if item = pick(g, items); wanted(item) {
			return item, true
		}
	}
	return item, false
}

// call returns a call of f that stands for the result with the given index. It often reuses the arguments of a call that a test
// has made. Here and below, depth says how deeply the value is nested in the program.
func (g *generator) call(f *catalog.Func, result, depth int) value {
	v := value{Kind: executor.Call, Func: f.Index, Result: result}
	if len(f.Results) > 0 {
		v.Type = f.Results[result]
	}
	var recorded []value
	if calls := g.calls[f.Declaration]; len(calls) > 0 && !g.oneIn(4) {
		recorded = pick(g, calls)
	}
	for i, param := range f.Params {
		s := slot{of: g.Types[param], call: f, argument: i, isReceiver: i == 0 && f.Form != catalog.Function}
		if i < len(recorded) && g.fits(recorded[i], s) {
			v.Items = append(v.Items, g.complete(recorded[i], s, depth+1))
		} else {
			v.Items = append(v.Items, g.value(s, depth+1))
		}
	}
	if f.MakesRequest() {
		g.fillRequest(v.Items)
	}
	return v
}

// fits reports whether a value can go into a slot.
func (g *generator) fits(v value, s slot) bool {
	return v.Type >= 0 && (v.Type == s.of.Index || slices.Contains(s.of.Implementers, v.Type) || s.of.IsEmptyInterface() && v.Kind != executor.Self)
}

// complete returns a copy of a recorded value, with new values where it has unknown ones.
func (g *generator) complete(v value, s slot, depth int) value {
	if v.Kind == executor.Unknown || v.Kind == executor.Struct && g.isConstructed(g.Types[v.Type]) {
		if v.Type >= 0 && g.Types[v.Type].Exported {
			s.of = g.Types[v.Type]
		}
		return g.invent(s, depth)
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i := range slices.Backward(v.Items) {
		switch index := g.TypeOfItem(&v, i); {
		case index >= 0 && v.Kind == executor.Struct:
			v.Items[i] = g.complete(v.Items[i], s.ofField(g.Catalog, g.Types[v.Type].Field(v.Fields[i])), depth+1)
		case index >= 0:
			v.Items[i] = g.complete(v.Items[i], s.inner(g.Types[index]), depth+1)
		case v.Kind == executor.Struct:
			v.Items, v.Fields = slices.Delete(v.Items, i, i+1), slices.Delete(v.Fields, i, i+1)
		default:
			return value{Type: v.Type}
		}
	}
	return v
}

// value returns a value for a slot: either one that the tests have passed, or a made-up one.
func (g *generator) value(s slot, depth int) value {
	if depth <= deepestValue && s.call != nil {
		for _, recorded := range [][]value{g.byInput[s.key()], g.byType[s.of.Index]} {
			if v, ok := pickWhere(g, recorded, func(v value) bool { return g.fits(v, s) }); ok && g.oneIn(3) {
				return g.complete(v, s, depth)
			}
		}
	}
	return g.invent(s, depth)
}

// pathName matches the names of parameters that probably take a file's path.
var pathName = regexp.MustCompile(`(?i)path|file|dir|^(src|dst|dest|root)$`)

// takesFilePath reports whether a slot is probably for the path of a file. Beside a handler or a request, a path is that of a URL.
func (g *generator) takesFilePath(s slot) bool {
	isOfHTTP := func(param int) bool { return strings.Contains(g.Types[param].Go.String(), "net/http.") }
	if s.call == nil || s.call.Declaration == nil {
		return false
	}
	name := s.call.Names[s.argument]
	isOfURL := strings.Contains(strings.ToLower(name), "path") && slices.ContainsFunc(s.call.Params, isOfHTTP)
	return pathName.MatchString(name) && !isOfURL
}

// invent makes up a value for a slot.
func (g *generator) invent(s slot, depth int) value {
	t := s.of
	isBasic := t.IsText() || t.Is(types.IsBoolean|types.IsInteger|types.IsFloat)
	if spy := g.spyFor(t); spy != nil && !s.isReceiver && !g.oneIn(4) {
		if s.of = g.Types[spy.Type]; spy.Kind == executor.Callback {
			return g.composite(s, depth) // composite also makes up the callback's results.
		}
		return *spy
	}
	if made, ok := g.made(t, depth, isBasic); ok {
		return g.maybePrepare(made, depth)
	}
	switch {
	case t.Is(types.IsString) && g.mayUseFiles && g.takesFilePath(s) && !g.oneIn(4):
		return g.path(t)
	case isBasic || t.IsTime():
		return g.literal(t)
	case depth > deepestValue || t.IsReference() && !s.isReceiver && g.oneIn(12):
		return value{Type: t.Index}
	}
	return g.maybePrepare(g.composite(s, depth), depth)
}

// spyFor returns a value for an interface of another module that shows what the package does with it: an empty buffer for an
// io.Writer, or a callback for an http.Handler. It is nil if there is none.
func (g *generator) spyFor(place *catalog.Type) *value {
	if !place.IsInterface() || place.IsEmptyInterface() || g.IsOwn(place) {
		return nil
	}
	for _, index := range place.Implementers {
		if t := g.Types[index]; t.IsBufferPointer() && place.IsWriter() {
			return &value{Kind: executor.Pointer, Type: index, Items: []value{{Type: t.Elem}}}
		}
	}
	return g.callbackFor(place)
}

// made sometimes returns a call that makes a value of a type: almost always if the type has a constructor, and half of the time
// if a literal would do as well. It reports false if the caller should write the value out instead.
func (g *generator) made(t *catalog.Type, depth int, isBasic bool) (value, bool) {
	chance := 0.85
	switch {
	case len(t.Makers) == 0 || !isUsuallyMadeByCall(t):
		return value{}, false
	case g.isConstructed(t):
		chance = 0.95
	case isBasic || !t.IsOpaque && !t.IsReference() || t.IsInterface() && len(t.Implementers) > 0:
		chance = 0.5
	}
	if g.Float64() > chance {
		return value{}, false
	}
	wantsConstructor := depth > 1 || !g.oneIn(4)
	maker, ok := pickWhere(g, t.Makers, func(m catalog.Maker) bool {
		isConstructor := m.Form == catalog.Named || m.Form == catalog.Function && !slices.Contains(m.Params, t.Index)
		return g.mayCall(m.Func) && (depth <= deepestValue || len(m.Params) == 0) && (isConstructor || !wantsConstructor || g.oneIn(8))
	})
	if !ok {
		return value{}, false
	}
	return g.call(maker.Func, maker.Result, depth), true
}

// isUsuallyMadeByCall reports whether it is usual to get a value of a type from a call. That is not so for a string or a number:
// many functions return one, but few of those results are meant as arguments.
func isUsuallyMadeByCall(t *catalog.Type) bool {
	return (t.IsNamed() || t.IsReference()) && !t.IsTime() && !t.IsDuration() && !t.IsEmptyInterface()
}

func (g *generator) path(t *catalog.Type) value {
	v := value{Kind: pick(g, []executor.Kind{executor.File, executor.File, executor.NoFile, executor.Dir}), Type: t.Index}
	if v.Kind == executor.File {
		v.Text = g.text()
	}
	return v
}

// composite makes up a value for an interface, pointer, slice, array, map, struct or function. It falls back on the zero value.
func (g *generator) composite(s slot, depth int) value {
	t := s.of
	v := value{Type: t.Index}
	within := func(index int) value { return g.value(s.inner(g.Types[index]), depth+1) }
	switch under := t.Go.Underlying().(type) {
	case *types.Interface:
		if index, ok := pickWhere(g, t.Implementers, g.isWorthImplementing); ok {
			s.of = g.Types[index]
			// Marking the slot as a receiver makes a nil inside the interface less likely.
			s.isReceiver = true
			return g.value(s, depth+g.IntN(2))
		}
	case *types.Pointer:
		if t.Elem >= 0 {
			v.Kind, v.Items = executor.Pointer, []value{g.value(s.inner(g.Types[t.Elem]), depth)}
		}
	case *types.Slice, *types.Array:
		n := pick(g, []int{0, 1, 1, 1, 2, 2, 3})
		if array, ok := under.(*types.Array); ok {
			n = int(min(array.Len(), pick(g, []int64{0, 1, 2, 16})))
		}
		for ; n > 0 && t.Elem >= 0; n-- {
			v.Kind, v.Items = executor.List, append(v.Items, within(t.Elem))
		}
	case *types.Map:
		v.Kind = executor.Map
		for n := g.IntN(3); n > 0 && t.Key >= 0 && t.Elem >= 0 && g.Types[t.Key].Is(types.IsOrdered); n-- {
			v.Items = append(v.Items, within(t.Key), within(t.Elem))
		}
	case *types.Struct:
		for _, field := range t.Fields {
			if g.IntN(len(t.Fields)) < 3 && !g.oneIn(5) && !g.isConstructed(t) {
				g.setField(&v, field, g.value(s.ofField(g.Catalog, field), depth+1))
			}
		}
	case *types.Signature:
		if !slices.Contains(t.Results, -1) {
			v.Kind = executor.Callback
			for _, result := range t.Results {
				item := value{Type: result}
				if result != executor.ErrorType || g.oneIn(3) {
					item = within(result)
				}
				v.Items = append(v.Items, item)
			}
		}
	}
	return v
}

// setField adds a field to a struct that does not set it yet, and keeps the fields in the order of their declaration.
func (g *generator) setField(v *value, field catalog.Field, to value) {
	declared, at := g.Types[v.Type].Fields, 0
	for _, earlier := range declared[:slices.Index(declared, field)] {
		at = max(at, slices.Index(v.Fields, earlier.Var.Name())+1)
	}
	v.Kind, v.Fields, v.Items = executor.Struct, slices.Insert(v.Fields, at, field.Var.Name()), slices.Insert(v.Items, at, to)
}

// isWorthImplementing reports whether a type is worth putting into an interface, because a working value of it can be made.
func (g *generator) isWorthImplementing(index int) bool {
	t := g.Types[index]
	if slices.ContainsFunc(t.Makers, func(m catalog.Maker) bool { return g.mayCall(m.Func) }) {
		return true
	}
	if t.IsReference() && t.Elem >= 0 {
		t = g.Types[t.Elem]
	}
	return !t.IsInterface() && (t.Exported || g.unexported) && (!t.HidesSetUp() || g.oneIn(4))
}

// maybePrepare now and then calls some methods on a new value first.
func (g *generator) maybePrepare(v value, depth int) value {
	for depth <= 2 && g.oneIn(3) {
		if !g.prepare(&v, depth) {
			break
		}
	}
	return v
}

// prepare adds a call that may change a value before it is used, and reports whether it has found such a call.
func (g *generator) prepare(v *value, depth int) bool {
	if !g.canPrepare(*v) {
		return false
	}
	f, ok := pickWhere(g, g.Types[v.Type].Users, func(f *catalog.Func) bool { return g.mayCall(f) && f.MayChangeReceiver() })
	if ok {
		g.addStep(v, g.call(f, 0, depth+1))
	}
	return ok
}

// canPrepare reports whether calls can change a value. A package-level variable is ruled out, since other tests use it too.
func (g *generator) canPrepare(v value) bool {
	isVariable := v.Kind == executor.Call && g.Funcs[v.Func].Form == catalog.Named
	return g.Types[v.Type].IsReference() && !isVariable && !slices.Contains([]executor.Kind{executor.Zero, executor.Self, executor.Callback}, v.Kind)
}

// addStep adds a call to those that prepare v, usually at the end. The call's receiver becomes v itself.
func (g *generator) addStep(v *value, step value) {
	if v.Kind != executor.Prepared {
		*v = value{Kind: executor.Prepared, Type: v.Type, Items: []value{*v}}
	}
	step.Items[0] = value{Kind: executor.Self, Type: v.Type}
	at := len(v.Items)
	if g.oneIn(4) {
		at = 1 + g.IntN(at)
	}
	v.Items = slices.Insert(v.Items, at, step)
}
