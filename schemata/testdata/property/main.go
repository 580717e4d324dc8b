// This program compares generated functions with their schemata and patches, and prints each disagreement.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"github.com/gomut/gomut/runtime/internal/live"
)

type function = func(e *Env, a, b int, u uint8, x float64, s string, ok bool, f Flag, p *Pair, q Pair, xs []int) (int, Flag, error)

type subject struct {
	source          string
	original, rewritten function
	mutants         []mutant
}

type mutant struct {
	site            int
	id, description string
	patched         function
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// observe returns all that can be seen of a call with the n'th input.
func observe(fn function, n uint64) (seen string) {
	r := rand.New(rand.NewPCG(n, 0))
	number := func() int { return pick(r, 0, 0, 1, 1, 2, 3, -1, math.MinInt) }
	float := func() float64 { return pick(r, 0, math.Copysign(0, -1), 1.5, -2, math.NaN(), math.Inf(1)) }
	e := &Env{n: number(), x: float(), m: map[string]int{"k": 1}, any: pick[any](r, nil, 1), err: pick(r, nil, errBad), out: make(chan int, 1000)}
	pair, xs := Pair{a: number()}, []int{number(), 2, 0, 1}[:pick(r, 0, 1, 4, 4, 4)]
	global = number()
	defer func() {
		problem := recover()
		if _, ok := problem.(runtime.Error); ok {
			problem = "run-time error" // of two in one statement, the language lets either come first
		}
		for close(e.out); len(e.out) > 0; {
			note(e, <-e.out)
		}
		e.out = nil
		seen += fmt.Sprint(" panic:", problem, *e, pair, xs, global)
	}()
	return fmt.Sprint(fn(e, number(), number(), pick[uint8](r, 0, 1, 7, 255), float(), pick(r, "", "k", "word"),
		pick(r, false, true), pick[Flag](r, false, true), pick(r, nil, &pair, &pair, &pair), pair, xs))
}

func main() {
	const inputs = 24
	time.AfterFunc(time.Minute, func() { panic("a generated function does not end") })
	var failures, spared, changed int
	for _, s := range subjects {
		reported := false
		expect := func(claim string, n uint64, got, want string) {
			if got != want && !reported {
				fmt.Printf("%s\nnot so on input %d: %s\n got %s\nwant %s\n\n", s.source, n, claim, got, want)
				failures, reported = failures+1, true
			}
		}
		for n := range uint64(inputs) {
			want := observe(s.original, n)
			live.Restart("", false)
			expect("with no mutant active it is the original", n, observe(s.rewritten, n), want)
			cells := live.Restart("", true)
			expect("under a probe it is the original", n, observe(s.rewritten, n), want)
			for _, m := range s.mutants {
				patched := observe(m.patched, n)
				live.Restart(m.id, false)
				expect("the schema is the patch: "+m.description, n, observe(s.rewritten, n), patched)
				if marks := cells[m.site].Marks(); marks&live.Infected == 0 {
					expect("what is not infected changes nothing: "+m.description, n, patched, want)
					spared += int(marks & live.Reached)
				}
				if patched != want {
					changed++
				}
			}
		}
	}
	fmt.Printf("%d runs of a mutant changed the result, and %d reached one without infection\n", changed, spared)
	if failures > 0 || changed == 0 || spared == 0 {
		os.Exit(1)
	}
}
