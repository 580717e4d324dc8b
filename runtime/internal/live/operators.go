package live

import "unsafe"

// This file holds the helpers that take the place of operators: a + b becomes Add(&s, a, b). Each returns the original's
// result unless its mutant is active. In a probe, it marks the site as infected if the mutant's result would have differed.

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type number interface {
	integer | ~float32 | ~float64 | ~complex64 | ~complex128
}

type ordered interface {
	integer | ~float32 | ~float64 | ~string
}

// Add returns a + b, or a - b for the mutant.
//
//go:noinline
func Add[T number](s *Site, a, b T) T {
	if s.state == off {
		return a + b
	}
	return choose(s, a+b, a-b)
}

// Sub returns a - b, or a + b for the mutant.
//
//go:noinline
func Sub[T number](s *Site, a, b T) T {
	if s.state == off {
		return a - b
	}
	return choose(s, a-b, a+b)
}

// Mul returns a * b, or a / b for the mutant.
//
//go:noinline
func Mul[T number](s *Site, a, b T) T {
	if s.state == off {
		return a * b
	}
	if b == 0 { // Dividing may panic, so compute only the result that is needed.
		if s.On() {
			return a / b
		}
		return a * b
	}
	return choose(s, a*b, a/b)
}

// Quo returns a / b, or a * b for the mutant.
//
//go:noinline
func Quo[T number](s *Site, a, b T) T {
	if s.state == off {
		return a / b
	}
	if b == 0 { // Dividing may panic, so compute only the result that is needed.
		if s.On() {
			return a * b
		}
		return a / b
	}
	return choose(s, a/b, a*b)
}

// Rem returns a % b, or a * b for the mutant.
//
//go:noinline
func Rem[T integer](s *Site, a, b T) T {
	if s.state == off {
		return a % b
	}
	if b == 0 { // Dividing may panic, so compute only the result that is needed.
		if s.On() {
			return a * b
		}
		return a % b
	}
	return choose(s, a%b, a*b)
}

// And returns a & b, or a | b for the mutant.
//
//go:noinline
func And[T integer](s *Site, a, b T) T {
	if s.state == off {
		return a & b
	}
	return choose(s, a&b, a|b)
}

// Or returns a | b, or a & b for the mutant.
//
//go:noinline
func Or[T integer](s *Site, a, b T) T {
	if s.state == off {
		return a | b
	}
	return choose(s, a|b, a&b)
}

// Xor returns a ^ b, or a & b for the mutant.
//
//go:noinline
func Xor[T integer](s *Site, a, b T) T {
	if s.state == off {
		return a ^ b
	}
	return choose(s, a^b, a&b)
}

// AndNot returns a &^ b, or a & b for the mutant.
//
//go:noinline
func AndNot[T integer](s *Site, a, b T) T {
	if s.state == off {
		return a &^ b
	}
	return choose(s, a&^b, a&b)
}

// Shl returns a << n, or a >> n for the mutant.
//
//go:noinline
func Shl[T, N integer](s *Site, a T, n N) T {
	if s.state == off {
		return a << n
	}
	s.Reach() // A negative count panics below, in the mutant too, but the site was still reached.
	return choose(s, a<<n, a>>n)
}

// Shr returns a >> n, or a << n for the mutant.
//
//go:noinline
func Shr[T, N integer](s *Site, a T, n N) T {
	if s.state == off {
		return a >> n
	}
	s.Reach() // A negative count panics below, in the mutant too, but the site was still reached.
	return choose(s, a>>n, a<<n)
}

// Lss returns a < b, or a <= b for the mutant.
//
//go:noinline
func Lss[T ordered](s *Site, a, b T) bool {
	if s.state == off {
		return a < b
	}
	if atBoundary(s, a, b) {
		return a <= b
	}
	return a < b
}

// Leq returns a <= b, or a < b for the mutant.
//
//go:noinline
func Leq[T ordered](s *Site, a, b T) bool {
	if s.state == off {
		return a <= b
	}
	if atBoundary(s, a, b) {
		return a < b
	}
	return a <= b
}

// Gtr returns a > b, or a >= b for the mutant.
//
//go:noinline
func Gtr[T ordered](s *Site, a, b T) bool {
	if s.state == off {
		return a > b
	}
	if atBoundary(s, a, b) {
		return a >= b
	}
	return a > b
}

// Geq returns a >= b, or a > b for the mutant.
//
//go:noinline
func Geq[T ordered](s *Site, a, b T) bool {
	if s.state == off {
		return a >= b
	}
	if atBoundary(s, a, b) {
		return a > b
	}
	return a >= b
}

// Neg returns a, or -a for the mutant.
//
//go:noinline
func Neg[T number](s *Site, a T) T {
	if s.state == off {
		return a
	}
	return choose(s, a, -a)
}

// Not returns a, or ^a for the mutant.
//
//go:noinline
func Not[T integer](s *Site, a T) T {
	if s.state == off {
		return a
	}
	return choose(s, a, ^a)
}

// comparisonWatcher is set only by gomut suggest, whose search uses the operands of comparisons to choose its next inputs.
var comparisonWatcher func(cell uint32, zero any, left, right uint64)

// WatchComparisons makes each site of a boundary mutant call watcher while it is being probed. The watcher gets the site's
// cell, the zero value of the operands' type, and the bits of both operands.
func WatchComparisons(watcher func(cell uint32, zero any, left, right uint64)) {
	comparisonWatcher = watcher
}

// atBoundary marks the site of a comparison, and reports whether its mutant is active.
func atBoundary[T ordered](s *Site, a, b T) bool {
	if comparisonWatcher != nil && s.state == probing {
		var zero T
		comparisonWatcher(s.cell, zero, bitsOf(a), bitsOf(b))
	}
	return s.differs(a == b)
}

// bitsOf returns the bits of a number; for a string, the result is of no use. The watcher gets bits because passing the
// value itself as an interface would make the compiler move the bytes of string operands to the heap.
func bitsOf[T ordered](value T) uint64 {
	switch p := unsafe.Pointer(&value); unsafe.Sizeof(value) {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	default:
		return *(*uint64)(p)
	}
}
