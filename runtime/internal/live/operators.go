package live

import "unsafe"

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
	if b == 0 { // only the one that runs may panic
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
	if b == 0 { // only the one that runs may panic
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
	if b == 0 { // only the one that runs may panic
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
	s.Reach() // a negative count panics either way
	return choose(s, a<<n, a>>n)
}

// Shr returns a >> n, or a << n for the mutant.
//
//go:noinline
func Shr[T, N integer](s *Site, a T, n N) T {
	if s.state == off {
		return a >> n
	}
	s.Reach() // a negative count panics either way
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

// comparisonWatcher is set only while gomut suggest searches, which steers its inputs by the operands.
var comparisonWatcher func(cell uint32, zero any, left, right uint64)

// WatchComparisons has each boundary site that is being probed pass on its operands.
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

// bitsOf returns the bits of a number. To pass the value itself as an interface would move the bytes of a string to the heap.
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
