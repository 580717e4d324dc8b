// Package executor makes the calls that gomut suggest tries. Its source is compiled into a test binary of the user's package,
// where it calls that package's functions by reflection, and reports what came of it. So it imports only the standard library.
//
// gomut itself imports the package for the types in this file, which pass between the two as gobs.
package executor

import "time"

// A Value describes a Go expression, as a tree of nodes. A program is a Value that is a call. Its root is the "last call", since
// the calls that make its arguments run first: in Parse("1.2").Compare(nil), the last call is Compare.
type Value struct {
	Kind Kind
	Type int // an index of [Catalog.Types]
	Text string
	// Func is an index of [Catalog.Funcs], and Result one of that function's results.
	Func, Result int
	Items        []Value
	// Fields names the fields that a Struct sets. In a program's last call, it names the [Catalog.Switches] to flip while the
	// program runs.
	Fields []string
}

// A Kind says how to read a Value.
type Kind uint8

// The kinds of Value.
const (
	Zero     Kind = iota
	Literal       // Text is a boolean, a number, a string, bytes, or a time in RFC 3339
	List          // Items are the elements of a slice or an array
	Map           // Items are keys and their values, alternately
	Struct        // Items are the values of Fields
	Pointer       // a pointer to Items[0]
	Call          // a call of Func with Items; a receiver is the first item, and variadic arguments are one slice
	Prepared      // Items[0], after the calls in the remaining Items have been made on it
	Self          // in a call of a Prepared value, the value that is being prepared
	Callback      // a function that logs its calls, and returns Items
	File          // the path of a temporary file that holds Text
	NoFile        // a path in an empty temporary directory
	Dir           // the path of an empty temporary directory
	Unknown       // a recorded argument that no Value can describe
)

// A Catalog holds what programs can refer to. gomut generates it for the user's package.
type Catalog struct {
	Types []any // for each type, a nil pointer to it
	Funcs []any
	// Getters names, for a type, the methods that tell something of a value without changing it.
	Getters map[int][]string
	// Variables lists the Funcs that only return a package-level variable.
	Variables []int
	// Switches are the package's exported boolean variables.
	Switches map[string]Switch
}

// A Switch is a boolean variable that a program may set.
type Switch struct {
	Variable *bool
	// Other returns the value that a test would assign, which is a constant where the initial value is one. Negating the variable
	// instead would make a mutant of its initial value seem to differ, although the test overwrites that value.
	Other func() bool
	// IsComputed says that the package works the value out when it starts, so that it may be the opposite on another machine.
	IsComputed bool
}

// A Batch is the work of one process.
type Batch struct {
	Jobs   []Job
	Output string // the file for the outcomes
	// Filter, unless it is empty, is a seccomp program to install first, by the system call of the number FilterCall.
	Filter     []uint64
	FilterCall uintptr
	Patience   time.Duration // how long one job may take
	Limit      time.Duration // after how long no further job starts, unless it is zero
	Marks      bool          // report the marks of each job
	// Enough, unless it is zero, compares each job's outcome with its Expect, and ends the batch once that many differ.
	Enough int
}

// A Job is one run of a program.
type Job struct {
	Program Value
	// Elsewhere runs it at another time, in another zone, without standard input and with the computed switches flipped, to bring
	// out what depends on those.
	Elsewhere bool
	Detail    bool     // report the observations, and not only their digests
	Expect    []uint32 // the digests that must be among those of the outcome; see [Batch.Enough]
}

// An Outcome is what came of a Job.
type Outcome struct {
	Status       Status
	Observations []Observation
	Elapsed      time.Duration // by the real clock
	// Digests has a hash of each observation, in ascending order. If the job is compared with its Expect, IsAsExpected takes their
	// place, and the observations are reported if it is false.
	Digests      []uint32
	IsAsExpected bool
	// Panic is the text of the value that the program panicked with. Stack has the file and line of each frame, the innermost first.
	Panic       string
	Stack       []string
	Marks       []byte       // as in a wire.MarksRecord
	Comparisons []Comparison // the operands of the first few comparisons at sites that were not yet infected
}

// A Status says how a Job ended.
type Status uint8

// The statuses. Hangs, Crashed and Escapes end the process, so the executor cannot report them. The driver infers them from how
// the process ended.
const (
	Returned Status = iota + 1
	Unusable        // a call that was to make an argument returned an error
	Waits           // it sleeps, blocks, or leaves a goroutine behind
	Panicked
	Hangs
	Crashed
	Escapes // it tried to use the network, to start a program, or to change a file that is not its own
)

// A Comparison holds the operands that one site saw.
type Comparison struct {
	Cell        uint32
	Left, Right float64
}

// An Observation is something that a test could check after a program's last call.
type Observation struct {
	// Subject numbers a node of the program, in the order of [Value.Walk]. The results of the last call are -1, -2 and so on.
	// See also [ArgumentOf].
	Subject int
	Aspect  Aspect
	Path    string // selects a part of the subject, as in ".Items[0].Name()"
	Type    int    // the static type of what Value is compared with
	Value   Value
}

// ArgumentOf returns the [Observation.Subject] for what the [Callback] at a node has received for the given parameter. For a struct,
// that is a slice of all such arguments. For any other type it is the latest, since the caller may go on to change what it refers to.
func ArgumentOf(node, parameter int) int { return node + (parameter+1)*beyondAllNodes }

// CallbackOf returns what [ArgumentOf] was given for a subject. The parameter is negative for any other subject.
func CallbackOf(subject int) (node, parameter int) {
	return subject % beyondAllNodes, subject/beyondAllNodes - 1
}

const beyondAllNodes = 1 << 20

// An Aspect says what an Observation tells of the part at its Path.
type Aspect uint8

// The aspects.
const (
	Equals   Aspect = iota
	IsNil           // Value is a boolean
	Length          // Value is an int
	Instant         // Value is the time in UTC, as a string in RFC 3339
	Sentinel        // Value is the package-level error that it is, by errors.Is
	Wraps           // errors.Unwrap finds another error in it
	Message         // Value is an error's text
	Phrase          // Value is a part of an error's text; gomut derives it from the Message
	Calls           // Value lists the calls of a Callback, or counts them if it takes nothing that it could log
	Content         // Value is the text of the file at a path
	Sorted          // Value is a list of strings, sorted, which is steady even if they are the keys of a map
)

// These types begin every catalog, so that an Observation can always name them.
const (
	BoolType = iota
	IntType
	StringType
	StringsType
	ErrorType
)

// A Recorded is a call that one of the user's tests has made.
type Recorded struct {
	Declaration int // an index of the declarations in package catalog's Catalog
	Arguments   []Value
}

// Walk calls visit for v and then, in order, for all that it holds.
func (v *Value) Walk(visit func(*Value)) {
	visit(v)
	for i := range v.Items {
		v.Items[i].Walk(visit)
	}
}

// Clone returns a copy that shares nothing with the original.
func Clone(v Value) Value {
	v.Items, v.Fields = append([]Value(nil), v.Items...), append([]string(nil), v.Fields...)
	for i := range v.Items {
		v.Items[i] = Clone(v.Items[i])
	}
	return v
}

// Switches returns the names of the boolean variables that a program flips.
func (v *Value) Switches() []string {
	if v.Kind != Call {
		return nil
	}
	return v.Fields
}
