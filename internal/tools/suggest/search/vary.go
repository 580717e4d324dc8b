package search

import (
	"go/types"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// vary returns a program much like another.
func (g *generator) vary(program value) value {
	program = executor.Clone(program)
	switches := program.Fields
	program.Fields = nil
	if len(g.Switches) > 0 && g.oneIn(10) {
		name := pick(g, g.Switches)
		if others := slices.DeleteFunc(slices.Clone(switches), func(other string) bool { return other == name }); len(others) < len(switches) {
			switches = others
		} else {
			switches = append(switches, name)
		}
	}
	// The effect of a method such as Delete shows only after a call that gives it something to change, such as Put, and before
	// one that looks, such as Get. So a call is added on each side.
	if f := g.Funcs[program.Func]; f.Form == catalog.Method && f.MayChangeReceiver() && g.oneIn(5) {
		g.prepare(&program.Items[0], 1)
		program = g.callAnother(program, nil)
		g.unify(slotsOf(g.Catalog, &program, slot{}))
		program.Fields = switches
		return program
	}
	for changes := pick(g, []int{1, 1, 1, 2, 2, 3, 5}); changes > 0; changes-- {
		slots := slotsOf(g.Catalog, &program, slot{})
		switch n := g.IntN(20); {
		case n < 2 || len(slots) == 0:
			program = g.useResult(program)
		case n < 4:
			program = g.callAnother(program, slots)
		case n < 14:
			if s, ok := pickWhere(g, slots, func(s slot) bool { return s.Kind == executor.Literal || s.Kind == executor.File }); ok {
				g.varyLiteral(s.value)
				break
			}
			fallthrough
		default:
			g.varySlot(pick(g, slots), slots)
		}
	}
	if g.oneIn(3) {
		g.unify(slotsOf(g.Catalog, &program, slot{}))
		g.routeRequests(&program)
	}
	program.Fields = switches
	return program
}

// nudge makes the kind of change by which a person gets the next row of a table from the last: one argument becomes
// another example, or one word or number in it becomes another. Unlike vary, it seldom spoils the form of a text.
func (g *generator) nudge(program value) value {
	program = executor.Clone(program)
	s, ok := pickWhere(g, slotsOf(g.Catalog, &program, slot{}), func(s slot) bool { return s.Kind == executor.Literal })
	if !ok {
		return g.vary(program)
	}
	example, hasExample := pickWhere(g, g.examples[s.key()], func(example value) bool { return example.Type == s.Type })
	switch {
	case hasExample && g.oneIn(4):
		s.Text = example.Text
	case !g.Types[s.Type].IsText():
		g.varyLiteral(s.value)
	case s.takesJSON() && g.oneIn(3):
		s.Text = g.jsonAtom()
	case hasExample && g.oneIn(3):
		s.Text = g.splice(s.Text, example.Text)
	case g.oneIn(4):
		s.Text = g.swapConstant(s.Text)
	default:
		s.Text = g.swapAtom(s.Text)
	}
	return program
}

// unify picks one literal argument, and passes it for all parameters of the same name. Calls such as Put, Delete and Get show
// their effects only if they use the same key.
func (g *generator) unify(slots []slot) {
	isArgument := func(s slot) bool { return s.call != nil && !s.isReceiver && s.of.Index == s.call.Params[s.argument] }
	first, ok := pickWhere(g, slots, func(s slot) bool { return isArgument(s) && s.Kind == executor.Literal })
	for _, s := range slots {
		if ok && isArgument(s) && len(s.Items) == 0 && s.call.Names[s.argument] == first.call.Names[first.argument] && g.fits(*first.value, s) {
			*s.value = *first.value
		}
	}
}

// varySlot changes the value in a slot: it copies another slot's value, changes the value's items, adds a call on it, or makes a
// new value.
func (g *generator) varySlot(s slot, all []slot) {
	const depth = 2
	switch g.IntN(4) {
	case 0: // Two arguments that are equal, or nearly so, find what random ones never would.
		if other, ok := pickWhere(g, all, func(other slot) bool { return other.value != s.value && g.fits(*other.value, s) }); ok {
			*s.value = executor.Clone(*other.value)
			if s.Kind == executor.Literal && g.oneIn(2) {
				g.varyLiteral(s.value)
			}
			return
		}
	case 1, 2:
		if g.varyItems(s, depth) || g.prepare(s.value, depth) {
			return
		}
	}
	*s.value = g.value(s, 1)
}

// varyItems adds an item to a value, or takes one away.
func (g *generator) varyItems(s slot, depth int) bool {
	t := g.Types[s.Type]
	within := func(index int) value { return g.value(s.inner(g.Types[index]), depth) }
	_, isSlice := t.Go.Underlying().(*types.Slice)
	isLiteral := s.Kind == executor.Zero || s.Kind == executor.List || s.Kind == executor.Struct
	switch smaller := withoutOneItem(*s.value); {
	case len(smaller) > 0 && g.oneIn(3):
		*s.value = pick(g, smaller)
	case isLiteral && isSlice && t.Elem >= 0 && !t.IsText():
		item := within(t.Elem)
		if len(s.Items) > 0 && g.oneIn(3) {
			item = executor.Clone(pick(g, s.Items))
		}
		s.Kind, s.Items = executor.List, slices.Insert(s.Items, g.IntN(len(s.Items)+1), item)
	case s.Kind == executor.Map && t.Key >= 0 && t.Elem >= 0 && g.Types[t.Key].Is(types.IsOrdered):
		s.Items = append(s.Items, within(t.Key), within(t.Elem))
	case isLiteral && len(t.Fields) > 0 && !g.isConstructed(t):
		if field := pick(g, t.Fields); !slices.Contains(s.Fields, field.Var.Name()) {
			g.setField(s.value, field, g.value(s.ofField(g.Catalog, field), depth))
		}
	default:
		return false
	}
	return true
}

// useResult passes what a program returns to another call, since an option or a handler shows its effect only in use.
func (g *generator) useResult(program value) value {
	f := g.Funcs[program.Func]
	if !g.hasResultToUse(program) {
		return g.callAnother(program, nil)
	}
	program.Type, program.Result = f.Results[0], 0
	taker, ok := pickWhere(g, g.Types[program.Type].Takers, g.mayEndWith)
	if !ok || g.Types[program.Type].Is(types.IsBoolean|types.IsNumeric) {
		return program
	}
	outer := g.call(taker, 0, 0)
	for _, i := range g.Perm(len(taker.Params)) {
		switch t := g.Types[taker.Params[i]]; {
		case g.fits(program, slot{of: t}):
			outer.Items[i] = program
			return outer
		case taker.Variadic && i == len(taker.Params)-1 && t.Elem >= 0 && g.fits(program, slot{of: g.Types[t.Elem]}):
			outer.Items[i] = value{Kind: executor.List, Type: t.Index, Items: []value{program}}
			return outer
		}
	}
	return program
}

func (g *generator) hasResultToUse(program value) bool {
	f := g.Funcs[program.Func]
	return len(f.Results) > 0 && f.Results[0] != executor.ErrorType && !g.SharesResult(f)
}

// use extends a program whose result is a function or an interface with a call of that result, up to three times. Such a result
// shows nothing until it is called.
func (g *generator) use(program value) value {
	for range 3 {
		if !g.hasResultToUse(program) {
			break
		}
		t := g.Types[g.Funcs[program.Func].Results[0]]
		user, ok := pickWhere(g, t.Users, g.mayEndWith)
		if _, isFunc := t.Go.Underlying().(*types.Signature); !ok || !isFunc && !t.IsInterface() {
			break
		}
		outer := g.call(user, 0, 0)
		program.Type, program.Result = t.Index, 0
		outer.Items[0], program = program, outer
	}
	return program
}

// mayEndWith reports whether a test could be about a function.
func (g *generator) mayEndWith(f *catalog.Func) bool {
	return g.mayCall(f) && f.Form != catalog.Assign && f.Form != catalog.FieldMethod && (f.Form != catalog.Function || f.Declaration != nil)
}

// callAnother ends a program with another call on the same values. A method that it ended with may stay as an earlier step.
func (g *generator) callAnother(program value, slots []slot) value {
	if len(program.Items) == 0 {
		return program
	}
	f, first := g.Funcs[program.Func], program.Items[0]
	next, ok := pickWhere(g, g.Types[first.Type].Takers, g.mayEndWith)
	if !ok {
		return program
	}
	if f.Form == catalog.Method && first.Type == f.Params[0] && f.MayChangeReceiver() && g.canPrepare(first) && !g.oneIn(4) {
		g.addStep(&first, executor.Clone(program))
	}
	outer, hasFirst := g.call(next, 0, 0), false
	for i, param := range next.Params {
		s := slot{of: g.Types[param]}
		if !hasFirst && g.fits(first, s) {
			outer.Items[i], hasFirst = first, true
		} else if used, ok := pickWhere(g, slots, func(other slot) bool { return g.fits(*other.value, s) }); ok && !g.oneIn(4) {
			outer.Items[i] = executor.Clone(*used.value)
		}
	}
	return outer
}

// steer changes a program to bring the operands of a comparison together. It cannot know how the operands come from the
// arguments, so it guesses: an operand equals an argument, occurs within one, or grows with an argument or its length.
func (g *generator) steer(program value, c executor.Comparison) value {
	program = executor.Clone(program)
	from, to := c.Left, c.Right
	if g.oneIn(3) {
		from, to = to, from
	}
	to += pick(g, []float64{0, 0, 0, 0, 1, -1})
	if math.IsNaN(to-from) || math.IsInf(to-from, 0) {
		return program
	}
	fromText, toText := strconv.FormatFloat(from, 'f', -1, 64), strconv.FormatFloat(to, 'f', -1, 64)
	slots := slices.DeleteFunc(slotsOf(g.Catalog, &program, slot{}), func(s slot) bool { return s.Kind != executor.Literal && s.Kind != executor.List })
	if len(slots) == 0 {
		return program
	}
	s, ok := pickWhere(g, slots, func(s slot) bool { return strings.Contains(s.Text, fromText) })
	if !ok || g.oneIn(3) {
		s = pick(g, slots)
	}
	isByte := func(x float64) bool { return 0 <= x && x <= math.MaxUint8 }
	switch t, shortfall := g.Types[s.Type], to-from; {
	case t.Is(types.IsNumeric):
		n := parseNumber(s.Text)
		if from != 0 && !math.IsInf(to/from, 0) && g.oneIn(4) {
			s.Text = fit(t, n.Mul(n, big.NewFloat(to/from)))
		} else {
			s.Text = fit(t, n.Add(n, big.NewFloat(shortfall/pick(g, []float64{1, 1, 1, 2, 3, 4, 10}))))
		}
	case t.IsTime():
		at, _ := time.Parse(time.RFC3339Nano, s.Text)
		s.Text = shifted(at, time.Duration(shortfall)*pick(g, []time.Duration{1, -1, time.Second}))
	case t.IsText() && strings.Contains(s.Text, fromText) && g.oneIn(2):
		s.Text = strings.Replace(s.Text, fromText, toText, 1)
	case t.IsText() && isByte(from) && isByte(to) && strings.IndexByte(s.Text, byte(from)) >= 0 && !g.oneIn(4):
		s.Text = strings.Replace(s.Text, string([]byte{byte(from)}), string([]byte{byte(to)}), 1)
	case t.IsText():
		s.Text = string(resized([]byte(s.Text+"a"), len(s.Text)+int(shortfall), 2*longestText))
	case len(s.Items) > 0 && t.Go.Underlying().String()[1] == ']': // The second condition tells a slice from an array.
		const longestList = 20
		s.Items = resized(s.Items, len(s.Items)+int(shortfall), longestList)
		*s.value = executor.Clone(*s.value)
	}
	return program
}

// resized cuts items to a length, or repeats the last.
func resized[T any](items []T, length, longest int) []T {
	if length < 0 || length > longest {
		return items
	}
	for len(items) < length {
		items = append(items, items[len(items)-1])
	}
	return items[:length]
}
