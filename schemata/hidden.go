package schemata

import (
	"go/types"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/pattern"
	"github.com/gomut/gomut/internal/wire"
)

// A snapshot shows what a test leaves behind in the variables of tracked packages. Hidden state is what it may miss, such as
// the writer that log.SetOutput stores inside package log. This file decides which calls may change such state. The tracker
// (see track.go) flags those calls, so that gomut knows when a snapshot may be incomplete.

// hiddenState returns the text of the [wire.UseRecord] that reports a use of fn, a function of another package. It returns
// "" if fn is known to change no hidden state. The parameter called is false where fn is used as a value, and not called.
func hiddenState(fn *types.Func, called bool) string {
	callee := fn.Pkg().Path()
	if pattern.LooksStandard(callee) {
		if !standardHidesState(fn) {
			return ""
		}
		callee += " " + fn.Name()
	}
	// The function may be stored as a value, keep a callback, or return an object with methods. Any of those can change the hidden
	// state during a later test that never calls the function itself, so such a use counts for all later tests.
	if !called || callsArgumentLater(callee) || !pattern.LooksStandard(fn.Pkg().Path()) && mayReturnBehaviour(fn) {
		return lasting(callee)
	}
	return callee
}

// callsArgumentLater reports whether a function of the standard library calls its argument at some later time.
func callsArgumentLater(callee string) bool {
	return slices.Contains([]string{"time AfterFunc", "context AfterFunc", "runtime SetFinalizer", "runtime AddCleanup"}, callee)
}

// lasting marks the text of a [wire.UseRecord] as a use whose effects may show in any later test.
func lasting(callee string) string { return wire.Lasting + strings.TrimPrefix(callee, wire.Lasting) }

// mayReturnBehaviour reports whether a function returns anything but errors, numbers, strings and slices of those.
func mayReturnBehaviour(fn *types.Func) bool {
	for result := range fn.Signature().Results().Variables() {
		t := result.Type()
		if slice, ok := t.(*types.Slice); ok {
			t = slice.Elem()
		}
		if _, isBasicType := types.Unalias(t).(*types.Basic); !isBasicType && !isError(t) {
			return true
		}
	}
	return false
}

// standardHidesState reports whether a function of the standard library may change state that a later test can notice and a
// snapshot cannot. A snapshot does see the caller's variables, goroutines, descriptors, files, the environment and the
// working directory. A function that is not known to be harmless is assumed to hide state.
func standardHidesState(fn *types.Func) bool {
	path, name := fn.Pkg().Path(), fn.Name()
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	if path == "database/sql" { // It calls a driver, which may keep its data in the process.
		return name != "Scan" && name != "Value"
	}
	if fn.Signature().Recv() != nil { // A method keeps its state in its receiver.
		return false
	}
	switch path {
	case "os":
		return false
	case "time", "context":
		return name == "AfterFunc"
	case "runtime":
		return startsWith("Set", "Start", "GOMAXPROCS", "LockOSThread", "AddCleanup")
	case "log", "log/slog":
		return startsWith("Set") || path == "log" && name == "Default"
	case "flag", "math/rand":
		return !startsWith("New", "Parsed", "Arg", "NArg")
	case "net/http":
		return name == "Handle" || name == "HandleFunc"
	case "mime":
		return name == "AddExtensionType"
	case "syscall":
		return !startsWith("Get")
	case "encoding/gob", "os/signal", "runtime/pprof", "runtime/trace", "runtime/coverage":
		return true
	}
	root, _, _ := strings.Cut(path, "/")
	harmless := strings.Fields(`archive bufio bytes cmp compress container context crypto debug embed encoding errors fmt go hash html
		image index io iter maps math mime net os path reflect regexp runtime slices sort strconv strings sync testing text unicode unique weak`)
	return !slices.Contains(harmless, root) || startsWith("Register") || root == "runtime" && startsWith("Set")
}
