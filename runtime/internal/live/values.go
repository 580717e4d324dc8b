package live

import "unsafe"

// Pick returns a constant, or the mutant's version of it.
//
//go:noinline
func Pick[T any](s *Site, original, mutated T) T {
	if s.On() {
		return mutated
	}
	return original
}

// Zero returns value, or the zero value for the mutant.
//
//go:noinline
func Zero[T any](s *Site, value T) T {
	if s.state == off {
		return value
	}
	var zero T
	return choose(s, value, zero)
}

// Differs ends a Try, and returns value, which the original has computed. In a probe, the site is infected if that differs
// from other, the value that the mutant would have had in its place.
//
//go:noinline
func Differs[T any](s *Site, value, other T) T {
	if s.state != off {
		s.close(!sameBytes(unsafe.Pointer(&value), unsafe.Pointer(&other), unsafe.Sizeof(value)))
	}
	return value
}

// Restate gives a string variable the mutant's initial value, unless the linker's -X flag has set it.
// The variable keeps its constant initialiser, without which that flag does not work.
func Restate(s *Site, variable *string, original, mutated string) bool {
	s.Reach()
	if *variable == original && s.On() {
		*variable = mutated
	}
	return true
}

// choose returns mutated if the mutant is active, and original otherwise. In a probe, the site is infected if the two
// differ.
func choose[T any](s *Site, original, mutated T) T {
	if s.differs(!sameBytes(unsafe.Pointer(&original), unsafe.Pointer(&mutated), unsafe.Sizeof(original))) {
		return mutated
	}
	return original
}

// sameBytes reports whether two values have the same bytes in memory. The operator == would not do: it finds zero equal to
// negative zero, which a program can tell apart, and it panics on interfaces that hold maps, slices or functions.
//
//go:noinline
func sameBytes(a, b unsafe.Pointer, size uintptr) bool {
	return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
}
