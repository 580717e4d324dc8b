package search

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

type value = executor.Value

func clone(v value) value {
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i := range v.Items {
		v.Items[i] = clone(v.Items[i])
	}
	return v
}

// keyOf returns a text that only equal values share.
func keyOf(v value) string {
	var key strings.Builder
	v.Walk(func(node *value) {
		fmt.Fprintf(&key, "%d %d %d %d %d %q%q;", node.Kind, node.Type, node.Func, node.Result, len(node.Items), node.Text, node.Fields)
	})
	return key.String()
}

// A slot is a place in a program that holds a value.
type slot struct {
	*value
	// of is the type that the place asks for. The value may be of another, which implements it.
	of *catalog.Type
	// The place is, or lies within, the argument of this call at this index.
	call     *catalog.Func
	argument int
	// isReceiver says that the value is one, and so had better not be nil.
	isReceiver bool
}

// slotsOf lists the places in a value that can take another, from the outside in.
func slotsOf(c *catalog.Catalog, v *value, outer slot) (slots []slot) {
	if v.Kind == executor.Call && c.Funcs[v.Func].Is("os.ReadFile") {
		return nil // Only a file that the tests have read may be read.
	}
	for i := range v.Items {
		s := slot{value: &v.Items[i], call: outer.call, argument: outer.argument}
		if v.Kind == executor.Call {
			s.call, s.argument = c.Funcs[v.Func], i
			s.isReceiver = i == 0 && s.call.Form != catalog.Function
		}
		if index := c.TypeOfItem(v, i); index >= 0 && s.Kind != executor.Self {
			s.of, s.isReceiver = c.Types[index], s.isReceiver || v.Kind == executor.Prepared
			slots = append(slots, s)
		}
		slots = append(slots, slotsOf(c, s.value, s)...)
	}
	return slots
}

// IsExported reports whether a program uses only what another package could.
func IsExported(c *catalog.Catalog, program value) bool {
	exported := true
	program.Walk(func(v *value) {
		switch v.Kind {
		case executor.Call:
			exported = exported && c.Funcs[v.Func].Exported
		case executor.Prepared, executor.Self:
		default:
			exported = exported && c.Types[v.Type].Exported
		}
	})
	return exported
}

// oddness says how much a reader would have to take in. Shrinking lowers it.
func (g *generator) oddness(program value) int {
	total := 4 + 10*len(program.Switches())
	for _, s := range slotsOf(g.Catalog, &program, slot{}) {
		total += g.oddnessOf(s)
		// Where any value will do, a reader would look for a meaning in any but the plainest, and also in a nil that has a type.
		if s.of.IsEmptyInterface() && s.Type != executor.IntType && s.Type != executor.StringType || s.isNilPointer(g.Catalog) && s.Type != s.of.Index {
			total += 3
		}
	}
	return total
}

func (g *generator) oddnessOf(s slot) int {
	t := g.Types[s.Type]
	if s.isUsualInRequest() {
		return 0
	}
	switch s.Kind {
	case executor.Literal, executor.File:
		return g.oddnessOfText(t, s.Text)
	case executor.Call:
		switch f := g.Funcs[s.Func]; {
		case f.Form == catalog.Named:
			return 0
		case f.Is("os.ReadFile"):
			return 4
		case !isMade(t):
			return 24 // Unless it is long, the value itself reads better.
		case f == g.usualMakers[s.Type]:
			return 2
		case f.Form == catalog.Method || len(f.Results) > 1:
			return 12
		case !f.Variadic && len(f.Params) > 2:
			return 8
		}
		return 5
	case executor.Prepared:
		return 6 * (len(s.Items) - 1)
	case executor.Zero, executor.Struct:
		// A constructor reads better than a zero value with hidden fields, and a real argument better than nil.
		if t.IsOpaque && t.Go.String() != "bytes.Buffer" && (len(t.Makers) > 0 || t.Pointer != nil && len(t.Pointer.Makers) > 0) {
			return 16
		} else if s.Kind == executor.Zero && s.isNilPointer(g.Catalog) {
			return 9
		}
		return 1 + len(s.Items)
	default:
		return 2
	}
}

func (s slot) isNilPointer(c *catalog.Catalog) bool {
	return s.Kind == executor.Zero && c.Types[s.Type].IsReference()
}

// oddnessOfText lets what the tests already use count as short, so that shrinking does not turn it into noise.
func (g *generator) oddnessOfText(t *catalog.Type, text string) int {
	const familiarDiscount = 3
	switch {
	case t.IsTime():
		return 1 + len(strings.Trim(text, "0:TZ"))/4
	case !t.IsText():
		return len(strings.TrimRight(text, "0")) + len(text)/2
	case text == "":
		return 2 // An empty string says less than a short one.
	case text == "a":
		return 0
	}
	total := len(text)
	for _, r := range text {
		if r > unicode.MaxASCII || !unicode.IsPrint(r) {
			total += 3
		}
	}
	if g.familiar[text] {
		return 1 + total/familiarDiscount
	}
	// Of two texts of one length, that with fewer different characters hides less.
	return total + 1 + len(slices.Compact(slices.Sorted(slices.Values([]byte(text)))))/4
}
