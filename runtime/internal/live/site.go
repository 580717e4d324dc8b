// Package live is what mutant schemata call at run time. It may be linked beneath any package of
// the standard library, so it imports none of them.
package live

import "github.com/gomut/gomut/internal/wire"

// True and False serve generated code where the user has given those names another meaning.
const (
	True  = true
	False = false
)

type state uint8

const (
	off     state = iota // also before the package has registered, and once a probe has nothing left to learn
	active               // this is the process's mutant
	probing              // run the original, and record what the mutant would have done
)

// A Site is the switch of one mutant.
type Site struct {
	state state
	cell  uint32
}

// Is reports whether the mutant is active, and leaves no mark.
func (s *Site) Is() bool { return s.state == active }

// On reports whether the mutant is active, at a place where it always differs.
func (s *Site) On() bool { return s.state != off && s.differs(true) }

// Reach marks a place that the mutant may or may not change.
func (s *Site) Reach() {
	if s.state != off {
		s.differs(false)
	}
}

// Try reports whether the mutant is active, before an evaluation that the mutant skips.
// Saw or Differs must follow that evaluation; if it panics instead, the mutant counts as infected.
func (s *Site) Try() bool { return s.state != off && s.open() }

// Saw ends a Try with the value of a condition that the mutant forces, and returns that value.
func (s *Site) Saw(value, forced bool) bool {
	if s.state != off {
		s.close(value != forced)
	}
	return value
}

// Flip returns value, or its opposite for the mutant.
func (s *Site) Flip(value bool) bool {
	if s.state != off {
		return value != s.differs(true)
	}
	return value
}

// Left and Right flip the operands of a logical operator, whose right operand has no effects.
// With its result flipped as well, && becomes || and the reverse:
//
//	a && b  =>  (s.Left(a, false, b) && s.Right(b, false)) != s.Is()
//
// Stop is the value of the left operand at which the original skips the right one: false for &&, and true for ||.
// The mutant then differs only if the right operand has the other value, so a probe needs that too, as right.
// Where evaluating it early could panic, the schema passes !stop in its place, and the mutant counts as infected.
//
//go:noinline
func (s *Site) Left(left, stop, right bool) bool {
	switch {
	case s.state == off:
		return left
	case left == stop:
		return left != s.differs(right != stop)
	}
	return left != s.open()
}

// Right completes Left.
//
//go:noinline
func (s *Site) Right(right, stop bool) bool {
	s.close(right == stop)
	return right != s.Is()
}

// differs marks the site, and reports whether the mutant is active.
//
//go:noinline
func (s *Site) differs(infected bool) bool {
	if s.state != probing {
		return s.state == active
	}
	cell := &block.Cells[s.cell]
	if infected {
		cell.Infected = true
		cell.Recent = wire.Reached | wire.Infected
		s.state = off
	} else if cell.Recent == 0 {
		cell.Reached = true
		cell.Recent = wire.Reached
	}
	return false
}

//go:noinline
func (s *Site) open() bool {
	if s.state == probing {
		block.Cells[s.cell].Open++
	}
	return s.state == active
}

//go:noinline
func (s *Site) close(infected bool) {
	if s.state == probing {
		block.Cells[s.cell].Open--
		s.differs(infected)
	}
}
