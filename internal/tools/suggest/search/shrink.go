package search

import (
	"go/types"
	"math/big"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// simpler returns programs that are one change away from the given program and less odd, the least odd first. Known is the result
// of [searcher.evaluateParts], or nil.
func (g *generator) simpler(program value, known map[string][]executor.Observation) []value {
	const most = 800
	type candidate struct {
		program value
		oddness int
	}
	var candidates []candidate
	limit, seen, mustBeExported := g.oddness(program), map[string]bool{}, IsExported(g.Catalog, program)
	switches, isSensible := program.Fields, g.isSensible(program)
	consider := func(v value) {
		v.Fields = switches
		if oddness, key := g.oddness(v), keyOf(v); oddness < limit && !seen[key] && (g.isSensible(v) || !isSensible) && (!mustBeExported || IsExported(g.Catalog, v)) {
			seen[key], candidates = true, append(candidates, candidate{executor.Clone(v), oddness})
		}
	}
	program = executor.Clone(program)
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		original := *s.value
		for _, replacement := range append(g.replacements(s), g.remade(s, known[keyOf(original)])...) {
			*s.value = replacement
			consider(program)
		}
		*s.value = original
		// An earlier call may show the difference by itself.
		if s.Kind == executor.Call && g.mayEndWith(g.Funcs[s.Func]) && g.Funcs[s.Func].Form != catalog.Named {
			consider(original)
		}
		if last := len(s.Items) - 1; s.Kind == executor.Prepared && g.mayEndWith(g.Funcs[s.Items[last].Func]) {
			step, shorter := executor.Clone(s.Items[last]), withoutOneItem(original)
			step.Items[0] = shorter[len(shorter)-1]
			consider(step)
		}
	}
	for _, changed := range slices.Concat(g.changedTogether(program), g.unwrapped(program)) {
		consider(changed)
	}
	for i := range program.Fields {
		switches = slices.Delete(slices.Clone(program.Fields), i, i+1)
		consider(program)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.oddness - b.oddness })
	// The least odd candidates change the most, and seldom keep the difference. So if there are too many, an even sample is taken
	// and not just the first.
	programs := make([]value, min(len(candidates), most))
	for i := range programs {
		programs[i] = candidates[i*len(candidates)/len(programs)].program
	}
	return programs
}

// replacements returns values for a slot that may be simpler than its present one. The caller keeps those that lower the oddness.
func (g *generator) replacements(s slot) (values []value) {
	t := g.Types[s.Type]
	values = withoutOneItem(*s.value)
	for _, inner := range slotsOf(g.Catalog, s.value, s) {
		if g.fits(*inner.value, s) {
			values = append(values, *inner.value)
		}
	}
	for _, example := range g.examples[s.key()] {
		const enough = 40
		if example.Type == s.Type && len(values) < enough {
			values = append(values, example)
		}
	}
	if favourite, ok := g.favourites[s.key()]; ok && favourite.Type == s.Type {
		values = append(values, favourite)
	}
	values = slices.Concat(values, g.likeAnExample(s), g.plainest[s.Type])
	// An assignment to a field can move into the literal: x := &T{}; x.F = v becomes &T{F: v}.
	if s.Kind == executor.Prepared && s.Items[0].Kind == executor.Pointer && g.Funcs[s.Items[1].Func].Form == catalog.Assign {
		folded := executor.Clone(withoutOneItem(*s.value)[0])
		pointer := &folded
		if folded.Kind == executor.Prepared {
			pointer = &folded.Items[0]
		}
		if literal, field := &pointer.Items[0], g.Funcs[s.Items[1].Func].Object.Name(); (literal.Kind == executor.Zero || literal.Kind == executor.Struct) && !slices.Contains(literal.Fields, field) {
			g.setField(literal, g.Types[literal.Type].Field(field), s.Items[1].Items[1])
			values = append(values, folded)
		}
	}
	makers := slices.Clone(s.of.Makers)
	for _, index := range s.of.Implementers {
		makers = append(makers, g.Types[index].Makers...)
	}
	for _, maker := range makers {
		if g.mayCall(maker.Func) && maker.Form != catalog.Method && (len(maker.Params) == 0 || len(maker.Params) == 1 && maker.Variadic) && isUsuallyMadeByCall(s.of) {
			call := value{Kind: executor.Call, Type: maker.Results[maker.Result], Func: maker.Index, Result: maker.Result}
			for _, param := range maker.Params {
				call.Items = append(call.Items, value{Type: param})
			}
			values = append(values, call)
		}
	}
	// A struct with nothing but a name is the least that still looks meant.
	if blanks := g.blanksOf(&value{Type: s.Type}); len(blanks) > 0 {
		g.fill(blanks[0])
		values = append(values, *blanks[0].in)
	}
	if s.isEmptyReceiver(t) && t.Elem == executor.StringType && (t.Key < 0 || t.Key == executor.StringType) {
		values = append(values, withOneString(t))
	}
	if callback := g.callbackFor(s.of); callback != nil && !s.isReceiver {
		values = append(values, *callback)
	}
	texts := g.simplerTexts(t, s)
	for _, text := range texts {
		values = append(values, value{Kind: executor.Literal, Type: s.Type, Text: text})
		if s.Kind == executor.File {
			values = append(values, value{Kind: executor.File, Type: s.Type, Text: text})
		}
	}
	if len(texts) == 0 && !s.isReceiver {
		values = append(values, value{Type: s.of.Index})
	}
	placeholder := value{Kind: executor.Literal, Type: executor.StringType, Text: placeholders(s.name)[0]}
	if maker := slices.IndexFunc(s.of.Makers, catalog.Maker.MakesRequest); maker >= 0 {
		values = append(values, simpleRequest(s.of.Makers[maker]))
	}
	if s.of.IsEmptyInterface() {
		values = append(values, value{Kind: executor.Literal, Type: executor.IntType, Text: "1"}, placeholder)
	}
	if maker := slices.IndexFunc(g.Funcs, func(f *catalog.Func) bool { return f.Is("errors.New") }); s.of.Index == executor.ErrorType && maker >= 0 {
		placeholder.Text = "other"
		values = append(values, value{Kind: executor.Call, Type: executor.ErrorType, Func: maker, Items: []value{placeholder}})
	}
	if t.Key >= 0 {
		values = append(values, value{Kind: executor.Map, Type: s.Type})
	} else if t.IsReference() && t.Elem >= 0 {
		values = append(values, value{Kind: executor.Pointer, Type: s.Type, Items: []value{{Type: t.Elem}}})
	}
	return values
}

// withOneString returns a slice or a map of strings that has a single entry.
func withOneString(t *catalog.Type) value {
	text := func(name string) value {
		return value{Kind: executor.Literal, Type: executor.StringType, Text: placeholders(name)[0]}
	}
	if t.Key < 0 {
		return value{Kind: executor.List, Type: t.Index, Items: []value{text("")}}
	}
	return value{Kind: executor.Map, Type: t.Index, Items: []value{text("key"), text("value")}}
}

// callbackFor returns a callback that fits a type and does nothing, or nil if none fits.
func (g *generator) callbackFor(place *catalog.Type) *value {
	candidates := []int{place.Index}
	if !place.IsEmptyInterface() {
		candidates = append(candidates, place.Implementers...)
	}
	for _, index := range candidates {
		t := g.Types[index]
		if _, isFunc := t.Go.Underlying().(*types.Signature); isFunc && t.Exported && !slices.Contains(t.Results, -1) {
			callback := value{Kind: executor.Callback, Type: index}
			for _, result := range t.Results {
				callback.Items = append(callback.Items, value{Type: result})
			}
			return &callback
		}
	}
	return nil
}

// likeAnExample returns texts that are one byte away from a near example of the same length. It copies into the example each
// differing byte of the slot's text, or an x in its place, one at a time. For "9y:7z" and the example "12:30" it gives "92:30",
// "x2:30", "1y:30" and so on.
func (g *generator) likeAnExample(s slot) (values []value) {
	examples := slices.DeleteFunc(slices.Clone(g.examples[s.key()]), func(example value) bool { return len(example.Text) != len(s.Text) })
	if len(examples) == 0 || s.Kind != executor.Literal || !g.Types[s.Type].IsText() {
		return nil
	}
	// An example that the code refuses would hide the one wrong byte, and nothing says which those are. So a few are tried.
	slices.SortStableFunc(examples, func(a, b value) int { return editsBetween(s.Text, a.Text) - editsBetween(s.Text, b.Text) })
	for _, example := range examples[:min(len(examples), 3)] {
		for at := range len(s.Text) {
			for _, wrong := range []string{s.Text[at : at+1], "x"} {
				if example.Text[at] != s.Text[at] {
					values = append(values, value{Kind: executor.Literal, Type: s.Type, Text: example.Text[:at] + wrong + example.Text[at+1:]})
				}
			}
		}
	}
	return values
}

// changedTogether returns programs in which values that may depend on each other change at once. Either all occurrences of one
// text become a placeholder or lose a part, or all times move by the same amount.
func (g *generator) changedTogether(program value) (programs []value) {
	rewritten := func(rewrite func(v *value)) value {
		changed := executor.Clone(program)
		for _, s := range slotsOf(g.Catalog, &changed, slot{}) {
			if s.Kind == executor.Literal {
				rewrite(s.value)
			}
		}
		return changed
	}
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		switch t := g.Types[s.Type]; {
		case s.Kind != executor.Literal:
		case t.IsText():
			replacements := placeholders(s.name)[:2]
			if strings.HasPrefix(s.Text, "/") {
				replacements = placeholderPaths()
			}
			for _, replacement := range append(replacements, withFewerParts(s.Text)...) {
				programs = append(programs, rewritten(func(v *value) {
					if v.Text == s.Text && g.Types[v.Type].IsText() {
						v.Text = replacement
					}
				}))
			}
		case t.IsTime():
			from, _ := time.Parse(time.RFC3339Nano, s.Text)
			to, _ := time.Parse(time.RFC3339Nano, simpleTime)
			programs = append(programs, rewritten(func(v *value) {
				if at, err := time.Parse(time.RFC3339Nano, v.Text); err == nil && g.Types[v.Type].IsTime() {
					v.Text = shifted(at, to.Sub(from))
				}
			}))
		}
	}
	return programs
}

// remade returns other ways to write a value: as the literal that it is equal to, or as a constructor's call with the same
// arguments, with one of them, with one of its fields, or with the text that it prints as. It also tries the usual constructor
// with the simplest texts that this takes.
func (g *generator) remade(s slot, observations []executor.Observation) (values []value) {
	var arguments [][]value
	if s.Kind == executor.Call {
		arguments = slices.AppendSeq(append(arguments, s.Items), slices.Chunk(s.Items, 1))
		if usual := g.usualMakers[s.Type]; usual != nil && usual.Index != s.Func && len(usual.Params) == 1 {
			arguments = slices.AppendSeq(arguments, slices.Chunk(g.simplestFor(usual), 1))
		}
	}
	for _, o := range observations {
		if o.Subject == -1-s.Result && o.Aspect == executor.Equals && o.Path == "" && g.fits(o.Value, s) {
			values = append(values, o.Value)
			if g.ReadsFile(s.value) { // Perhaps only its length matters.
				values = append(values, value{Kind: executor.Literal, Type: s.Type, Text: strings.Repeat("a", len(o.Value.Text))})
			}
			for _, field := range o.Value.Items {
				arguments = append(arguments, []value{field})
			}
		} else if o.Subject == -1-s.Result && o.Aspect == executor.Equals && o.Path == ".String()" {
			arguments = append(arguments, []value{o.Value})
		}
	}
	for _, maker := range g.Types[s.Type].Makers {
		for _, items := range arguments {
			if len(items) == 1 && len(maker.Params) == 1 && items[0].Kind == executor.Literal && g.Types[items[0].Type].IsText() && g.Types[maker.Params[0]].IsText() {
				items = []value{{Kind: executor.Literal, Type: maker.Params[0], Text: items[0].Text}}
			}
			if isUsuallyMadeByCall(g.Types[s.Type]) && maker.Form == catalog.Function && g.mayCall(maker.Func) &&
				slices.EqualFunc(items, maker.Params, func(item value, param int) bool { return item.Type == param }) {
				values = append(values, value{Kind: executor.Call, Type: s.Type, Func: maker.Index, Result: maker.Result, Items: items})
			}
		}
	}
	return values
}

// simplestFor returns a few short texts for a function's only parameter.
func (g *generator) simplestFor(f *catalog.Func) []value {
	const most = 8
	s := slot{call: f, name: f.Names[0]}
	examples := g.examples[s.key()]
	values := slices.Clone(examples[:min(len(examples), most)])
	if s.takesJSON() {
		for _, text := range []string{"1", `"abc"`, "[1]", `{"abc":1}`} {
			values = append(values, value{Kind: executor.Literal, Type: executor.StringType, Text: text})
		}
	}
	return values
}

// simplerTexts returns the texts of literals that may be simpler than the value in a slot. It returns none for a type without
// literals.
func (g *generator) simplerTexts(t *catalog.Type, s slot) (texts []string) {
	switch text := s.Text; {
	case s.call.MakesRequest() && s.argument == requestMethod:
		return []string{http.MethodGet}
	case s.call.MakesRequest() && s.argument == requestTarget:
		return append(shorterTexts(text), "/")
	case t.IsText():
		return slices.Concat(shorterTexts(text), withFewerParts(text), withLessEncoded(text), placeholders(s.name), placeholderPaths(), []string{"", "1", withPlaceholders(text), strings.Repeat("a", len(text)), filler(len(text)), filler(len(text) / 2), filler(len(text) &^ 7)})
	case t.Is(types.IsBoolean):
		return []string{"false", "true"}
	case t.IsTime():
		texts = []string{simpleTime, "2100-01-01T00:00:00Z"}
		for _, kept := range []int{len("2006"), len("2006-01-02"), len("2006-01-02T15"), len("2006-01-02T15:04:05")} {
			if kept < len(text) {
				texts = append(texts, text[:kept]+texts[0][kept:])
			}
		}
	case t.Is(types.IsInteger | types.IsFloat):
		n := parseNumber(text)
		for _, near := range append(g.besideLimits(s), "0", "1", "2", "3", "-1", "10", "100", "0.5", "1.5", "0.1234567", "1e6", "1e9", n.Text('e', 0), n.Text('e', 1), n.Text('e', 3), n.Text('f', 0)) {
			texts = append(texts, fit(t, parseNumber(near)))
		}
		if t.IsDuration() {
			texts = append(texts, strconv.Itoa(int(time.Millisecond)), strconv.Itoa(int(time.Second)))
		}
		for _, constant := range t.Constants() {
			texts = append(texts, constant.Val().ExactString())
		}
		texts = append(texts, fit(t, new(big.Float).Abs(n)), fit(t, new(big.Float).Quo(n, big.NewFloat(10))))
	}
	return texts
}

var alphanumeric = regexp.MustCompile(`[\pL\d]+`)

// shorterTexts returns variants of a text in which a run of tokens is cut out, or one token or all are replaced by a simple one.
func shorterTexts(text string) (texts []string) {
	tokens := token.FindAllStringIndex(text, -1)
	for length := len(tokens); length > 0; length = min(length-1, max(length*2/3, 4)) {
		for first := 0; first+length <= len(tokens); first += max(length/3, 1) {
			texts = append(texts, text[:tokens[first][0]]+text[tokens[first+length-1][1]:])
		}
	}
	for _, t := range tokens {
		const long = 6
		old := text[t[0]:t[1]]
		substitutes := []string{"a", "abc", "1", old[:(len(old)+1)/2], "1" + old, old + "1", "a" + old, old + "a"}
		if len(old) > long {
			substitutes = append(substitutes, strings.Repeat("9", len(old)), old[:1]+strings.Repeat("0", len(old)-1))
		}
		for _, substitute := range substitutes {
			texts = append(texts, text[:t[0]]+substitute+text[t[1]:])
		}
	}
	// To keep only the punctuation leaps over the odd texts that lie on the way there.
	for _, substitute := range []string{"", "1", "a"} {
		texts = append(texts, alphanumeric.ReplaceAllString(text, substitute))
	}
	return append(texts, strings.ToValidUTF8(text, "a"))
}

// withoutOneItem returns a value without each of its elements, entries, fields or steps in turn.
func withoutOneItem(v value) (smaller []value) {
	first, width := 0, 1
	switch v.Kind {
	case executor.Prepared:
		if first = 1; len(v.Items) == 2 {
			return []value{v.Items[0]}
		}
	case executor.Map:
		width = 2
	case executor.List, executor.Struct:
	default:
		return nil
	}
	for i := first; i < len(v.Items); i += width {
		less := v
		less.Items = slices.Delete(slices.Clone(v.Items), i, i+width)
		if v.Kind == executor.Struct {
			less.Fields = slices.Delete(slices.Clone(v.Fields), i, i+1)
		}
		smaller = append(smaller, less)
	}
	return smaller
}
