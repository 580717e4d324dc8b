package search

import (
	"go/types"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

type value = executor.Value

// keyOf returns a text that only equal values share.
func keyOf(v value) string { return string(v.AppendKey(nil)) }

// spells reports whether one of a program's literals contains a text.
func spells(program value, text string) (does bool) {
	program.Walk(func(v *value) { does = does || strings.Contains(v.Text, text) })
	return does
}

// nodeAt returns the node of a program that an observation's subject numbers, or nil if the subject is none.
func nodeAt(program *value, subject int) (node *value) {
	program.Walk(func(v *value) {
		if subject--; subject == -1 {
			node = v
		}
	})
	return node
}

// A slot is a place in a program that holds a value.
type slot struct {
	*value
	// of is the type that the place asks for. The value may be of another, which implements it.
	of *catalog.Type
	// The slot is, or lies within, the argument of call whose index is argument.
	call     *catalog.Func
	argument int
	// field is the innermost field of a struct that the slot is, or lies within, in that argument. It is nil if there is none.
	field *types.Var
	// isReceiver says that the value is the receiver of a call, and so should not be nil.
	isReceiver bool
	// name is the name of the parameter or the field. An element has none.
	name string
	// isOfLastCall says that the call is the program's last, and not one that makes an argument.
	isOfLastCall bool
	// isReturned says that the value is one that a callback returns.
	isReturned bool
}

func (s slot) key() inputKey {
	switch {
	case s.field != nil:
		return inputKey{field: s.field}
	case s.call.Form == catalog.Assign && s.argument == 1:
		return inputKey{field: s.call.Object.(*types.Var)}
	case s.call.Declaration == nil:
		return inputKey{foreign: s.call, index: s.argument}
	}
	return inputKey{declaration: s.call.Declaration, index: s.argument}
}

// inner returns a slot for a part of the value in s, such as an element.
func (s slot) inner(of *catalog.Type) slot {
	return slot{of: of, call: s.call, argument: s.argument, field: s.field}
}

// ofField returns a slot for a field of the struct in s.
func (s slot) ofField(c *catalog.Catalog, field catalog.Field) slot {
	return slot{of: c.Types[field.Type], call: s.call, argument: s.argument, field: field.Var}
}

// slotsOf lists the slots inside a value, from the outside in. Outer is the slot that holds v, or the zero slot if v is a whole
// program. The slots point into v, so assigning through one changes v.
func slotsOf(c *catalog.Catalog, v *value, outer slot) (slots []slot) {
	if c.ReadsFile(v) {
		return nil // Only a file that the tests have read may be read.
	}
	for i := range v.Items {
		s := outer.inner(nil)
		s.value, s.isOfLastCall, s.isReturned = &v.Items[i], outer.isOfLastCall, v.Kind == executor.Callback
		if v.Kind == executor.Struct {
			s.name, s.field = v.Fields[i], c.Types[v.Type].Field(v.Fields[i]).Var
		}
		if v.Kind == executor.Call {
			s.call, s.argument, s.field, s.isOfLastCall = c.Funcs[v.Func], i, nil, outer.value == nil
			s.name = s.call.Names[i]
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
		case executor.Callback:
			exported = exported && c.Types[v.Type].Exported && c.IsExported(c.Types[v.Type].Go.Underlying())
		default:
			exported = exported && c.Types[v.Type].Exported
		}
	})
	return exported
}
