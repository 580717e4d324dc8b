package executor

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

// TempName is the name of each temporary file in its own directory.
const TempName = "file"

// An evaluation is one run of a program.
type evaluation struct {
	*machine
	nodes    int // how many have been evaluated, which is the next node's number in the order of [Value.Walk]
	subjects []subject
	self     reflect.Value // what a Self node stands for: the value of the enclosing Prepared node
	dirs     []string      // the temporary directories to remove afterwards
	// afterCalls is called once the program has made its last call, before anything is observed.
	afterCalls func()
}

// A subject is a node whose value the program may change, such as a pointer argument or a file. It is observed after the last
// call.
type subject struct {
	node  int
	kind  Kind
	value reflect.Value
	// A callback has these in place of a value.
	calls     func() reflect.Value
	arguments []reflect.Value // what it has kept for each parameter; see [ArgumentOf]
}

// unusable is what an evaluation panics with to give up on its program.
type unusable struct{}

func (e *evaluation) run(program *Value) (outcome Outcome) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case unusable:
			outcome = Outcome{Status: Unusable}
		default:
			outcome = Outcome{Status: Panicked, Panic: fmt.Sprint(cause), Stack: stack()}
		}
	}()
	o := &observer{machine: e.machine}
	if program.Kind != Call { // Shrinking also runs a part of a program, to learn its value.
		o.observe(-1, e.evaluate(program))
		return Outcome{Status: Returned, Observations: o.found}
	}
	e.nodes++
	results := e.call(program, true)
	e.afterCalls()
	for i, result := range results {
		o.observe(-1-i, result)
	}
	for _, s := range e.subjects {
		o.observeSubject(s)
	}
	return Outcome{Status: Returned, Observations: o.found}
}

// call evaluates a call's arguments and makes the call. If isLast is set, it is the program's last call, the one under test.
func (e *evaluation) call(v *Value, isLast bool) []reflect.Value {
	arguments := make([]reflect.Value, len(v.Items))
	for i := range v.Items {
		node, item := e.nodes, &v.Items[i]
		arguments[i] = e.evaluate(item)
		// The last call may change any argument that it gets by reference. It may also write to a pointer to a zero value, such
		// as an empty buffer, that an earlier call was given and has kept.
		switch kind := arguments[i].Kind(); {
		case isLast && (kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice || kind == reflect.Interface),
			item.Kind == Pointer && item.Items[0].Kind == Zero:
			e.subjects = append(e.subjects, subject{node: node, kind: Pointer, value: arguments[i]})
		}
	}
	f := e.funcs[v.Func]
	if f.Type().IsVariadic() {
		return f.CallSlice(arguments)
	}
	return f.Call(arguments)
}

// callOrGiveUp makes a call that builds or prepares an argument. If the call returns an error, the program is [Unusable], unless
// isErrorWanted says that the error itself is the argument.
func (e *evaluation) callOrGiveUp(v *Value, isErrorWanted bool) []reflect.Value {
	results := e.call(v, false)
	if last := len(results) - 1; last >= 0 && !isErrorWanted && results[last].Type() == e.types[ErrorType] && !results[last].IsNil() {
		panic(unusable{})
	}
	return results
}

func (e *evaluation) evaluate(v *Value) reflect.Value {
	node := e.nodes
	e.nodes++
	t := e.types[v.Type]
	value := reflect.New(t).Elem()
	switch v.Kind {
	case Literal:
		setLiteral(value, v.Text)
	case List:
		if t.Kind() == reflect.Slice {
			value.Set(reflect.MakeSlice(t, len(v.Items), len(v.Items)))
		}
		for i := range v.Items {
			value.Index(i).Set(e.evaluate(&v.Items[i]))
		}
	case Map:
		value.Set(reflect.MakeMap(t))
		for i := 0; i < len(v.Items); i += 2 {
			value.SetMapIndex(e.evaluate(&v.Items[i]), e.evaluate(&v.Items[i+1]))
		}
		if value.Len() < len(v.Items)/2 { // A literal with the same key twice would not compile.
			panic(unusable{})
		}
	case Struct:
		for i, field := range v.Fields {
			value.FieldByName(field).Set(e.evaluate(&v.Items[i]))
		}
	case Pointer:
		value.Set(reflect.New(t.Elem()))
		value.Elem().Set(e.evaluate(&v.Items[0]))
	case Call:
		return e.callOrGiveUp(v, v.Type == ErrorType)[v.Result]
	case Prepared:
		value = e.evaluate(&v.Items[0])
		defer func(outer reflect.Value) { e.self = outer }(e.self)
		for i := range v.Items[1:] {
			e.self, e.nodes = value, e.nodes+1
			e.callOrGiveUp(&v.Items[i+1], false)
		}
	case Self:
		return e.self
	case Callback:
		return e.callback(node, v)
	case File, NoFile, Dir:
		value.SetString(e.makePath(v))
		e.subjects = append(e.subjects, subject{node: node, kind: v.Kind, value: value})
	case Zero, Unknown:
	}
	return value
}

func setLiteral(value reflect.Value, text string) {
	var err error
	switch {
	case value.Kind() == reflect.String:
		value.SetString(text)
	case value.Kind() == reflect.Slice:
		value.SetBytes(append(make([]byte, 0, len(text)), text...))
	case value.Kind() == reflect.Bool:
		value.SetBool(text == "true")
	case value.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, value.Type().Bits())
		value.SetInt(n)
	case value.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, value.Type().Bits())
		value.SetUint(n)
	case value.CanFloat():
		var x float64
		x, err = strconv.ParseFloat(text, value.Type().Bits())
		value.SetFloat(x)
	default:
		var t time.Time
		t, err = time.Parse(time.RFC3339Nano, text)
		value.Set(reflect.ValueOf(t))
	}
	if err != nil {
		panic(unusable{})
	}
}

// callback makes the function for a [Callback] node. The function logs the numbers, strings and booleans that each call passes,
// and keeps its other arguments as [ArgumentOf] says.
func (e *evaluation) callback(node int, v *Value) reflect.Value {
	const longestLog = 1000
	t := e.types[v.Type]
	results := make([]reflect.Value, len(v.Items))
	for i := range results {
		results[i] = reflect.New(t.Out(i)).Elem()
		results[i].Set(e.evaluate(&v.Items[i]))
	}
	var (
		mu   sync.Mutex
		log  []string
		kept = make([]reflect.Value, t.NumIn())
	)
	for i := range kept {
		if t.In(i).Kind() == reflect.Struct {
			kept[i] = reflect.Zero(reflect.SliceOf(t.In(i)))
		}
	}
	e.subjects = append(e.subjects, subject{node: node, kind: Callback, arguments: kept, calls: func() reflect.Value {
		for param := range t.Ins() {
			if isScalar(param.Kind()) {
				return reflect.ValueOf(log)
			}
		}
		return reflect.ValueOf(len(log))
	}})
	return reflect.MakeFunc(t, func(arguments []reflect.Value) []reflect.Value {
		var words []string
		for _, argument := range arguments {
			if isScalar(argument.Kind()) {
				words = append(words, fmt.Sprint(argument.Interface()))
			}
		}
		mu.Lock()
		defer mu.Unlock()
		if len(log) < longestLog {
			log = append(log, strings.Join(words, " "))
		}
		for i, argument := range arguments {
			switch {
			case argument.Kind() != reflect.Struct:
				kept[i] = argument
			case len(log) < longestLog:
				kept[i] = reflect.Append(kept[i], argument)
			default:
				kept[i] = reflect.Value{} // The list would lack the later arguments, so it is not observed.
			}
		}
		return results
	})
}

func isScalar(k reflect.Kind) bool {
	return k == reflect.String || reflect.Bool <= k && k <= reflect.Float64 && k != reflect.Uintptr
}

func (e *evaluation) makePath(v *Value) string {
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		panic(unusable{})
	}
	e.dirs = append(e.dirs, dir)
	if v.Kind == Dir {
		return dir
	}
	path := filepath.Join(dir, TempName)
	if v.Kind == File && os.WriteFile(path, []byte(v.Text), 0o600) != nil {
		panic(unusable{})
	}
	return path
}

func (e *evaluation) removeFiles() {
	for _, dir := range e.dirs {
		_ = os.RemoveAll(dir) // The sandbox removes what is left.
	}
}
