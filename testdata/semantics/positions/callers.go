package positions

import "runtime"

// Trace records its maker's caller, as error packages do.
type Trace struct {
	Depth  int
	Caller string
}

func caller(depth int) string {
	pc, _, _, _ := runtime.Caller(depth)
	return runtime.FuncForPC(pc).Name()
}

// Traces holds a closure, and so always runs its schemata.
func Traces(depth, other int) (Trace, Trace) {
	defer func() {}()
	first := Trace{Depth: other, Caller: caller(depth)}
	return first, Trace{Depth: other, Caller: caller(depth)}
}
