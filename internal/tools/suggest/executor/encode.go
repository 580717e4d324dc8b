package executor

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An encoder describes a value at run time as a Value.
type encoder struct {
	*machine
	room int // how many more nodes the Value may have
	// mustBeExact asks for a Value that is equal to the original by reflect.DeepEqual, on any machine.
	mustBeExact bool
	isLossy     bool // Some part has been encoded as Unknown.
}

// encodeWhole encodes a value, and reports whether the result describes all of it.
func (e *encoder) encodeWhole(value reflect.Value) (v Value, isWhole bool) {
	v = e.encode(value)
	return v, !e.isLossy && e.index(value.Type()) >= 0
}

func (e *encoder) unknown(index int) Value {
	e.isLossy = true
	return Value{Kind: Unknown, Type: index}
}

func (e *encoder) encode(value reflect.Value) Value {
	if value.Kind() == reflect.Interface && !value.IsNil() {
		value = value.Elem()
	}
	v := Value{Type: e.index(value.Type())}
	e.room--
	if variable, ok := e.asVariable(value); ok && !e.mustBeExact {
		return variable
	}
	if v.Type < 0 || e.room < 0 || e.mustBeExact && e.isLossy {
		return e.unknown(v.Type)
	}
	if text, isLiteral := literalOf(value); isLiteral {
		if e.mustBeExact && !isPortable(value, text) {
			return e.unknown(v.Type)
		}
		v.Kind, v.Text = Literal, text
		return v
	}
	if value.IsZero() && value.Kind() != reflect.Uintptr {
		return v
	}
	switch value.Kind() {
	case reflect.Slice, reflect.Array:
		v.Kind = List
		for i := 0; i < value.Len() && e.room >= 0; i++ {
			v.Items = append(v.Items, e.encode(value.Index(i)))
		}
	case reflect.Map:
		v.Kind, v.Items = Map, e.encodeEntries(value)
	case reflect.Pointer:
		if v.Kind, v.Items = Pointer, []Value{e.encode(value.Elem())}; v.Items[0].Kind == Unknown || e.mustBeExact && value.Elem().Kind() != reflect.Struct {
			return e.unknown(v.Type)
		}
	case reflect.Struct:
		return e.encodeStruct(v, value)
	default:
		return e.unknown(v.Type)
	}
	return v
}

// encodeEntries returns a map's keys and values alternately, sorted by the key's text so that every run gives the same order.
func (e *encoder) encodeEntries(value reflect.Value) []Value {
	var entries [][]Value
	for entry := value.MapRange(); e.room >= 0 && entry.Next(); {
		entries = append(entries, []Value{e.encode(entry.Key()), e.encode(entry.Value())})
	}
	slices.SortFunc(entries, func(a, b []Value) int { return strings.Compare(a[0].Text, b[0].Text) })
	return slices.Concat(entries...)
}

func (e *encoder) encodeStruct(v Value, value reflect.Value) Value {
	v.Kind = Struct
	for i := range value.NumField() {
		switch field := value.Type().Field(i); {
		case value.Field(i).IsZero():
		case !field.IsExported():
			return e.unknown(v.Type)
		default:
			v.Fields, v.Items = append(v.Fields, field.Name), append(v.Items, e.encode(value.Field(i)))
		}
	}
	return v
}

// asVariable recognises a pointer that a package-level variable holds, such as a sentinel error.
func (e *encoder) asVariable(value reflect.Value) (Value, bool) {
	if value.Kind() != reflect.Pointer || value.IsNil() {
		return Value{}, false
	}
	for i, variable := range e.variables {
		if variable.Interface() == value.Interface() {
			return Value{Kind: Call, Type: e.index(variable.Type()), Func: e.Variables[i]}, true
		}
	}
	return Value{}, false
}

// literalOf returns the text of a [Literal] for a value. It reports false if there is none, as for NaN, an address or nil bytes.
func literalOf(value reflect.Value) (text string, ok bool) {
	switch kind := value.Kind(); {
	case kind == reflect.String:
		return value.String(), true
	case kind == reflect.Bool:
		return strconv.FormatBool(value.Bool()), true
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10), true
	case value.CanUint():
		return strconv.FormatUint(value.Uint(), 10), kind != reflect.Uintptr
	case value.CanFloat():
		x := value.Float()
		hasLiteral := !math.IsNaN(x) && !math.IsInf(x, 0) && (x != 0 || !math.Signbit(x))
		return strconv.FormatFloat(x, 'g', -1, value.Type().Bits()), hasLiteral
	case kind == reflect.Slice && value.Type().Elem() == reflect.TypeFor[byte]():
		return string(value.Bytes()), !value.IsNil()
	case value.Type() == reflect.TypeFor[time.Time]():
		return value.Interface().(time.Time).UTC().Format(time.RFC3339Nano), !value.IsZero()
	}
	return "", false
}

// isPortable reports whether a test may expect a literal. The last digits of a float depend on the processor, and equal times
// can differ in their representation.
func isPortable(value reflect.Value, text string) bool {
	const longestFloat = 12
	return len(text) <= longestText && value.Kind() != reflect.Struct && (!value.CanFloat() || len(text) <= longestFloat)
}
