package main

// What generated functions may use.

const limit = 3

var global int

type Flag bool

type Pair struct {
	a, b int
	f    Flag
}

func (p *Pair) inc() int { p.a++; return p.a }

type failure string

func (f failure) Error() string { return string(f) }

var errBad error = failure("bad")

// An Env is the state that outlasts a call, and the trace of its effects.
type Env struct {
	trace []any
	ticks int

	n    int
	x    float64
	s    string
	m    map[string]int
	pair Pair
	any  any
	err  error
	out  chan int
}

func note[T any](e *Env, v T) T {
	e.trace = append(e.trace, v)
	return v
}

func (e *Env) see(values ...any)       { note(e, values) }
func (e *Env) int(v int) int           { return note(e, v) }
func (e *Env) bool(v bool) bool        { return note(e, v) }
func (e *Env) float(v float64) float64 { return note(e, v) }
func (e *Env) string(v string) string  { return note(e, v) }
func (e *Env) boxed(v int) any         { return note(e, v) }
func (e *Env) add(a, b int) int        { return note(e, a) + note(e, b) }
func (e *Env) at(v int) *int           { note(e, v); return &e.n }
func (e *Env) bump(p *int) int         { *p++; return note(e, *p) }

func (e *Env) three(v int) (int, Flag, error) { return v, v > 1, e.fail(v < 0) }

func (e *Env) fail(fails bool) error {
	if note(e, fails) {
		return errBad
	}
	return nil
}

func (e *Env) ready(v int) chan int {
	c := make(chan int, 1)
	c <- note(e, v)
	return c
}

// tick ends a loop that a mutant has made endless.
func (e *Env) tick() {
	if e.ticks++; e.ticks > 50 {
		panic("endless")
	}
}

func twice[T ~int](v T) T { return 2 * v }

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n&3 && yield(i); i++ {
		}
	}
}
