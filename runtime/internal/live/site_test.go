package live

import (
	"fmt"
	"math"
	"testing"

	"github.com/gomut/gomut/internal/wire"
)

// newProcess gives the package the state of a new process, with b as the driver's block.
func newProcess(t *testing.T, b *wire.Block) {
	reset := func() {
		header, detached, block, isOwner, mutant, probed, numSites = &detached, wire.Header{}, nil, false, "", nil, 0
		numFunctions = 0
	}
	reset()
	atomicAdd = func(counter *uint32, delta int32) uint32 { *counter += uint32(delta); return *counter }
	t.Cleanup(reset)
	if b != nil {
		block, header = b, &b.Header
	}
}

const (
	reached  = wire.Reached
	infected = wire.Reached | wire.Infected
	panics   = "panic"
)

// A use is a schema, with what it gives as the original and as the mutant, and the marks that a probe must leave.
type use struct {
	schema            func(s *Site) any
	original, mutated any
	marks             wire.Marks
}

func checkUses(t *testing.T, uses map[string]use) {
	newProcess(t, new(wire.Block))
	for name, u := range uses {
		run := func(s *Site) (result string) {
			defer func() {
				if recover() != nil {
					result = panics
				}
			}()
			return fmt.Sprint(u.schema(s))
		}
		cell := &block.Cells[7]
		*cell = wire.Cell{}
		got := fmt.Sprint(run(&Site{off, 7}), " ", run(&Site{active, 7}), " ", *cell)
		if want := fmt.Sprint(fmt.Sprint(u.original), " ", fmt.Sprint(u.mutated), " ", wire.Cell{}); got != want {
			t.Errorf("%s: off, active and the untouched cell are %s, want %s", name, got, want)
		}
		if got := run(&Site{probing, 7}); got != fmt.Sprint(u.original) || cell.Marks() != u.marks {
			t.Errorf("%s: a probe gives %s and marks %d, want %v and %d", name, got, cell.Marks(), u.original, u.marks)
		}
		if cell.Open == 0 && cell.Recent != u.marks {
			t.Errorf("%s: recent marks are %d, want %d", name, cell.Recent, u.marks)
		}
	}
}

func TestConditions(t *testing.T) {
	forceTrue := func(cond func() bool) func(*Site) any {
		return func(s *Site) any { return s.Try() || s.Saw(cond(), True) }
	}
	checkUses(t, map[string]use{
		"On":                {func(s *Site) any { return s.On() }, false, true, infected},
		"Is":                {func(s *Site) any { return s.Is() }, false, true, 0},
		"Reach":             {func(s *Site) any { s.Reach(); return 0 }, 0, 0, reached},
		"Flip":              {func(s *Site) any { return s.Flip(True) }, true, false, infected},
		"Flip of false":     {func(s *Site) any { return s.Flip(False) }, false, true, infected},
		"forced to itself":  {forceTrue(func() bool { return true }), true, true, reached},
		"forced otherwise":  {forceTrue(func() bool { return False }), false, true, infected},
		"a panic is spared": {forceTrue(func() bool { panic(0) }), panics, true, infected},
	})
}

func TestLogical(t *testing.T) {
	uses := map[string]use{}
	for bits := range 16 {
		a, b, isOr, known := bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0
		early := !isOr
		if known {
			early = b
		}
		u := use{func(s *Site) any { return (s.Left(a, false, early) && s.Right(b, false)) != s.Is() }, a && b, a || b, reached}
		if isOr {
			u = use{func(s *Site) any { return (s.Left(a, true, early) || s.Right(b, true)) != s.Is() }, a || b, a && b, reached}
		}
		if a != b || a == isOr && !known { // the mutant may panic in an operand that the original skips
			u.marks = infected
		}
		uses[fmt.Sprint(a, b, isOr, known)] = u
	}
	checkUses(t, uses)
}

func TestOperators(t *testing.T) {
	on := func(f func(*Site, int, int) int, a, b int) func(*Site) any {
		return func(s *Site) any { return f(s, a, b) }
	}
	checkUses(t, map[string]use{
		"7+2": {on(Add, 7, 2), 9, 5, infected}, "7+0": {on(Add, 7, 0), 7, 7, reached},
		"7-2": {on(Sub, 7, 2), 5, 9, infected}, "7-0": {on(Sub, 7, 0), 7, 7, reached},
		"7*2": {on(Mul, 7, 2), 14, 3, infected}, "7*1": {on(Mul, 7, 1), 7, 7, reached}, "7*0": {on(Mul, 7, 0), 0, panics, infected},
		"7/2": {on(Quo, 7, 2), 3, 14, infected}, "7/1": {on(Quo, 7, 1), 7, 7, reached}, "7/0": {on(Quo, 7, 0), panics, 0, infected},
		"7%2": {on(Rem, 7, 2), 1, 14, infected}, "0%1": {on(Rem, 0, 1), 0, 0, reached}, "7%0": {on(Rem, 7, 0), panics, 0, infected},
		"6&3": {on(And, 6, 3), 2, 7, infected}, "6&6": {on(And, 6, 6), 6, 6, reached},
		"6|3": {on(Or, 6, 3), 7, 2, infected}, "6^3": {on(Xor, 6, 3), 5, 2, infected}, "6&^3": {on(AndNot, 6, 3), 4, 2, infected},
		"6<<1": {on(Shl, 6, 1), 12, 3, infected}, "6<<-1": {on(Shl, 6, -1), panics, panics, reached},
		"6>>1": {on(Shr, 6, 1), 3, 12, infected}, "6>>-1": {on(Shr, 6, -1), panics, panics, reached},
		"-2":   {func(s *Site) any { return Neg(s, 2) }, 2, -2, infected},
		"-0":   {func(s *Site) any { return Neg(s, 0) }, 0, 0, reached},
		"-0.0": {func(s *Site) any { return Neg(s, 0.0) }, 0, "-0", infected},
		"^2":   {func(s *Site) any { return Not(s, 2) }, 2, -3, infected},
	})
}

func TestBoundaries(t *testing.T) {
	uses := map[string]use{}
	for _, a := range []float64{0, 1, 2, math.NaN()} {
		marks := reached
		if a == 1 {
			marks = infected
		}
		uses[fmt.Sprint(a, "<1")] = use{func(s *Site) any { return Lss(s, a, 1) }, a < 1, a <= 1, marks}
		uses[fmt.Sprint(a, "<=1")] = use{func(s *Site) any { return Leq(s, a, 1) }, a <= 1, a < 1, marks}
		uses[fmt.Sprint(a, ">1")] = use{func(s *Site) any { return Gtr(s, a, 1) }, a > 1, a >= 1, marks}
		uses[fmt.Sprint(a, ">=1")] = use{func(s *Site) any { return Geq(s, a, 1) }, a >= 1, a > 1, marks}
	}
	checkUses(t, uses)
}

func TestValues(t *testing.T) {
	returnNil := func(value any) func(*Site) any {
		return func(s *Site) any {
			if s.Try() {
				return nil
			}
			return Differs(s, value, nil)
		}
	}
	restate := func(linked string) func(*Site) any {
		return func(s *Site) any { v := linked; Restate(s, &v, "dev", "other"); return v }
	}
	checkUses(t, map[string]use{
		"Pick":                {func(s *Site) any { return Pick(s, 1, 2) }, 1, 2, infected},
		"Zero":                {func(s *Site) any { return Zero(s, [2]int{0, 1}) }, "[0 1]", "[0 0]", infected},
		"Zero of zero":        {func(s *Site) any { return Zero(s, 0) }, 0, 0, reached},
		"Zero of nothing":     {func(s *Site) any { return Zero(s, struct{}{}) }, "{}", "{}", reached},
		"nil for nil":         {returnNil(nil), nil, nil, reached},
		"nil for a nil slice": {returnNil([]int(nil)), "[]", nil, infected},
		"Restate":             {restate("dev"), "dev", "other", infected},
		"Restate after -X":    {restate("v1"), "v1", "v1", reached},
	})
}

func TestAProbeKeepsAnInfection(t *testing.T) {
	newProcess(t, new(wire.Block))
	s := &Site{state: probing}
	s.On()
	s.Reach()
	if cell := block.Cells[0]; cell.Marks() != infected || cell.Recent != infected || s.state != off {
		t.Errorf("cell %+v, state %d", cell, s.state)
	}
}
