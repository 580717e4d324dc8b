package search

import (
	"go/types"
	"slices"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// A wrapper hands its arguments on to another function, as ParseBytes does to Parse. Tests tend to call only the inner one. If the
// wrapper's parameters were judged by their own few examples, any text would pass for ordinary there, and the search would reach
// every odd corner of Parse through ParseBytes.

// inheritArguments adds, to each parameter that the tests seldom pass, the literals that they pass for those it is handed on to.
func (g *generator) inheritArguments() {
	inherited := map[inputKey][]value{}
	for _, f := range g.Funcs {
		if f.Declaration == nil {
			continue
		}
		for _, forward := range f.Declaration.Forwards {
			key := inputKey{declaration: f.Declaration, index: forward.From}
			if areEnough(g.byInput[key]) || areEnough(inherited[key]) {
				continue
			}
			for _, argument := range g.byInput[inputKey{declaration: forward.To, index: forward.As}] {
				if converted, ok := g.converted(argument, g.Types[f.Params[forward.From]]); ok && argument.Kind == executor.Literal {
					inherited[key] = append(inherited[key], converted)
				}
			}
		}
	}
	for key, arguments := range inherited {
		g.byInput[key] = append(g.byInput[key], arguments...)
	}
}

// areEnough reports whether some arguments can show what is usual. One that is passed again shows nothing new.
func areEnough(arguments []value) bool {
	distinct := map[string]bool{}
	for _, argument := range arguments {
		if distinct[keyOf(argument)] = true; len(distinct) == enoughExamples {
			return true
		}
	}
	return false
}

// converted returns a value as one that fits a place of some type, and reports whether there is such a value.
func (g *generator) converted(v value, place *catalog.Type) (value, bool) {
	switch {
	case g.fits(v, slot{of: place}):
		return v, true
	case v.Kind != executor.Literal:
		return v, false
	}
	from := g.Types[v.Type]
	v.Type = place.Index
	const number = types.IsInteger | types.IsFloat
	return v, from.IsText() && place.IsText() || from.Is(number) && place.Is(number) && fit(place, parseNumber(v.Text)) == v.Text
}

// A wrapped is an exported function that gets all its arguments from a wrapper. From has the wrapper's parameter for each.
type wrapped struct {
	*catalog.Func
	from []int
}

// findWrapped returns the functions that each function wraps, by its index.
func findWrapped(c *catalog.Catalog) map[int][]wrapped {
	funcsOf := map[*catalog.Declaration][]*catalog.Func{}
	for _, f := range c.Funcs {
		if f.Declaration != nil && f.Exported && len(f.Results) > 0 {
			funcsOf[f.Declaration] = append(funcsOf[f.Declaration], f)
		}
	}
	found := map[int][]wrapped{}
	for _, wrapper := range c.Funcs {
		if wrapper.Declaration == nil {
			continue
		}
		forwards := wrapper.Declaration.Forwards
		for _, first := range forwards {
			for _, f := range funcsOf[first.To] {
				inner := wrapped{Func: f}
				for as := range f.Params {
					if i := slices.IndexFunc(forwards, func(other catalog.Forward) bool { return other.To == first.To && other.As == as }); i >= 0 {
						inner.from = append(inner.from, forwards[i].From)
					}
				}
				if first.As == 0 && len(inner.from) == len(f.Params) {
					found[wrapper.Index] = append(found[wrapper.Index], inner)
				}
			}
		}
	}
	return found
}

// unwrapped returns programs that pass the arguments of the last call straight to a function which that one wraps.
func (g *generator) unwrapped(program value) (programs []value) {
	for _, inner := range g.wrapped[program.Func] {
		call := value{Kind: executor.Call, Func: inner.Index, Type: inner.Results[0]}
		for as, from := range inner.from {
			if argument, ok := g.converted(program.Items[from], g.Types[inner.Params[as]]); ok {
				call.Items = append(call.Items, argument)
			}
		}
		if len(call.Items) == len(inner.Params) {
			programs = append(programs, call)
		}
	}
	return programs
}

// shortCuts returns less odd programs that pass one of a program's texts straight to an exported function near a hunt's mutant. They
// cover the wrappers that do more to an argument than hand it on, as a Scan method does before it calls Parse.
func (g *generator) shortCuts(program value, h *hunt) (programs []value) {
	const nearest = 4
	entries := slices.DeleteFunc(slices.Clone(h.entries), func(f *catalog.Func) bool {
		return !f.Exported || f.Form != catalog.Function || len(f.Params) != 1 || len(f.Results) == 0
	})
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		for _, f := range entries[:min(len(entries), nearest)] {
			argument, fits := g.converted(*s.value, g.Types[f.Params[0]])
			call := value{Kind: executor.Call, Func: f.Index, Type: f.Results[0], Items: []value{argument}, Fields: program.Fields}
			if fits && s.Kind == executor.Literal && g.isSensible(call) && g.oddness(call) < g.oddness(program) {
				programs = append(programs, call)
			}
		}
	}
	return programs
}
