package executor

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// A test should be short, so only so much of a value is worth looking at.
const (
	deepestPath   = 3
	firstElements = 4
	longestText   = 240
	largestValue  = 14 // in nodes
)

// An observer lists what a test could learn of some values through exported fields and methods. It lists the simplest
// observations first.
type observer struct {
	*machine
	subject int
	found   []Observation
}

func (o *observer) add(aspect Aspect, path string, value Value) {
	if len(value.Text) <= longestText {
		o.found = append(o.found, Observation{o.subject, aspect, path, value.Type, value})
	}
}

func boolValue(b bool) Value {
	return Value{Kind: Literal, Type: BoolType, Text: strconv.FormatBool(b)}
}
func intValue(n int) Value     { return Value{Kind: Literal, Type: IntType, Text: strconv.Itoa(n)} }
func textValue(s string) Value { return Value{Kind: Literal, Type: StringType, Text: s} }

func (o *observer) observe(subject int, value reflect.Value) {
	o.subject = subject
	o.visit("", value, 0)
}

func (o *observer) observeSubject(s subject) {
	o.subject = s.node
	switch s.kind {
	case Callback:
		if calls, ok := o.exactly(s.calls()); ok {
			o.add(Calls, "", calls)
		}
		for i, argument := range s.arguments {
			if argument.IsValid() && !isScalar(argument.Kind()) && o.index(argument.Type()) >= 0 {
				o.observe(ArgumentOf(s.node, i), argument)
			}
		}
	case File, NoFile:
		text, _ := os.ReadFile(s.value.String()) // A missing file counts as an empty one, in the test too.
		o.add(Content, "", textValue(string(text)))
	case Pointer:
		o.visit("", s.value, 0)
	default:
	}
}

// exactly describes a value if a short literal can be compared with it.
func (o *observer) exactly(value reflect.Value) (Value, bool) {
	e := encoder{machine: o.machine, room: largestValue, mustBeExact: true}
	return e.encodeWhole(value)
}

// visit adds the observations of a value, and then those of its getters' results and its parts. Path leads from the subject to
// the value, and depth is the number of its steps.
func (o *observer) visit(path string, value reflect.Value, depth int) {
	kind := value.Kind()
	if value.Type() == o.types[ErrorType] || kind == reflect.Pointer || kind == reflect.Func {
		o.add(IsNil, path, boolValue(value.IsNil()))
		if value.IsNil() {
			// A getter may answer for nil as it does for a real value. A test of that answer would then miss a mutant that gives nil.
			o.visitGetters(path, value, depth)
			return
		}
	}
	switch known := value.Interface().(type) {
	case time.Time:
		if kind == reflect.Struct {
			o.add(Instant, path, textValue(known.UTC().Format(time.RFC3339Nano)))
		}
		return
	case []string:
		if kind == reflect.Slice && depth == 0 && o.subject < 0 {
			o.addSorted(known)
		}
	case error:
		if value.Type() == o.types[ErrorType] {
			o.visitError(path, known)
			return
		}
	}
	exact, isExact := o.exactly(value)
	// A test should not tell an empty slice or map from a nil one, as reflect.DeepEqual would.
	isCollection := (kind == reflect.Slice || kind == reflect.Map) && exact.Kind != Literal
	if isCollection && value.Len() == 0 {
		isExact = false
	} else if isCollection && isExact {
		o.add(Length, path, intValue(value.Len()))
	}
	switch {
	case isExact && kind != reflect.Pointer && kind != reflect.Func:
		o.found = append(o.found, Observation{o.subject, Equals, path, o.index(value.Type()), exact})
	case kind == reflect.Interface:
		o.add(IsNil, path, boolValue(false))
	}
	if depth == deepestPath || kind == reflect.Interface && value.IsNil() {
		return
	}
	// If the whole value can be compared, its getters add nothing. A fault in a getter is for that method's own test to find.
	if isExact && kind != reflect.Pointer {
		return
	}
	o.visitGetters(path, value, depth)
	o.visitParts(path, value, depth)
}

// addSorted observes a result whose order may vary.
func (o *observer) addSorted(texts []string) {
	e := encoder{machine: o.machine, room: 2 * largestValue, mustBeExact: true}
	if len(texts) < 2 || len(texts) >= e.room {
		return
	}
	if sorted, isWhole := e.encodeWhole(reflect.ValueOf(slices.Sorted(slices.Values(texts)))); isWhole {
		o.add(Sorted, "", sorted)
	}
}

func (o *observer) visitGetters(path string, value reflect.Value, depth int) {
	if depth == deepestPath {
		return
	}
	// A test has the subject in a variable, so it can call the methods of the pointer too.
	if depth == 0 && value.Kind() == reflect.Struct && len(o.Getters[o.index(reflect.PointerTo(value.Type()))]) > 0 {
		variable := reflect.New(value.Type())
		variable.Elem().Set(value)
		value = variable
	}
	for _, getter := range o.Getters[o.index(value.Type())] {
		if result, ok := callGetter(value, getter); ok {
			o.visit(path+"."+getter+"()", result, depth+1)
		}
	}
}

// visitParts visits fields and the first few elements. In a path, ".*" stands for following a pointer.
func (o *observer) visitParts(path string, value reflect.Value, depth int) {
	if value.Kind() == reflect.Pointer && value.Elem().Kind() != reflect.Struct {
		o.visit(path+".*", value.Elem(), depth+1)
		return
	}
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() && o.index(field.Type) >= 0 && !IsDeprecated(value.Type().PkgPath(), field.Name) {
				o.visit(path+"."+field.Name, value.Field(i), depth+1)
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		o.add(Length, path, intValue(value.Len()))
		for i := 0; i < min(value.Len(), firstElements) && value.Kind() != reflect.Map; i++ {
			o.visit(path+"["+strconv.Itoa(i)+"]", value.Index(i), depth+1)
		}
	default:
	}
}

// IsDeprecated reports whether a field is httptest.ResponseRecorder.HeaderMap, whose use linters refuse. The recorder's method
// Header gives the same information. Path is the import path of the field's package.
func IsDeprecated(path, field string) bool {
	return path == "net/http/httptest" && field == "HeaderMap"
}

// visitError observes an error. It lists every sentinel that matches, not only the first. Otherwise a mutant that merely adds a
// matching sentinel could seem to differ, although a test's errors.Is for the original sentinel would still pass.
func (o *observer) visitError(path string, err error) {
	for i, variable := range o.variables {
		if sentinel, ok := variable.Interface().(error); ok && errors.Is(err, sentinel) {
			o.add(Sentinel, path, Value{Kind: Call, Type: ErrorType, Func: o.Variables[i]})
		}
	}
	o.add(Message, path, textValue(err.Error()))
	if errors.Unwrap(err) != nil {
		o.add(Wraps, path, boolValue(true))
	}
}

// callGetter reports false if the method panics, as it may on a value that a failed call has returned.
func callGetter(value reflect.Value, name string) (result reflect.Value, ok bool) {
	defer func() { _ = recover() }()
	return value.MethodByName(name).Call(nil)[0], true
}

// index returns a type's place in the catalog, or -1.
func (m *machine) index(t reflect.Type) int {
	if i, ok := m.indexOf[t]; ok {
		return i
	}
	return -1
}
