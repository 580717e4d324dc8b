// Package live is the run-time support that schemata call. Any package of the standard library may be mutated, and then
// imports this one. So this package imports none of them, and reaches what it needs through go:linkname.
//
// The driver is the gomut process that starts a test binary, and shares a [wire.Block] with it. A binary that was built with
// the bare wrapper has no driver, and takes its mutant from the environment.
//
// The wrapper passes this package's files straight to the compiler, which ignores build constraints. The tag gomut_injected
// only keeps the files that use go:linkname out of gomut's own build.
package live

import "github.com/gomut/gomut/internal/wire"

// True and False serve generated code where the user has given those names another meaning.
const (
	True  = true
	False = false
)

// A state says what a site does when it is reached. Every site is off until its package has registered. In a probe, a site
// also turns off once it is infected, since there is nothing more to learn, until [TakeMarks] turns it on again.
type state uint8

const (
	off     state = iota // run the original and record nothing
	active               // run the mutant
	probing              // run the original, and record what the mutant would have done
)

// A Site is the run-time state of one mutant's site. Schemata ask it whether the mutant is active, and in a probe its
// methods leave the marks.
type Site struct {
	state state
	cell  uint32 // in a probe, the index of the site's marks in block.Cells
}

// Is reports whether the mutant is active, and leaves no mark.
func (s *Site) Is() bool { return s.state == active }

// On reports whether the mutant is active. It is for a mutant that must be assumed to differ whenever it runs, so in a probe
// it marks the site as infected.
func (s *Site) On() bool { return s.state != off && s.differs(true) }

// Reach marks the site as reached in a probe, without marking it as infected.
func (s *Site) Reach() {
	if s.state != off {
		s.differs(false)
	}
}

// Try reports whether the mutant is active. It comes before an evaluation that the mutant skips, and [Site.Saw] or [Differs]
// must follow that evaluation, to tell a probe whether the mutant would have had the same value:
//
//	n > limit  =>  s.Try() || s.Saw(n > limit, true)
//
// If the evaluation panics, the second call never comes. The site then counts as infected, since the mutant would not have
// panicked.
func (s *Site) Try() bool { return s.state != off && s.open() }

// Saw ends a Try, and returns value, the result of the original condition. In a probe, the site is infected if that differs
// from forced, the result that the mutant gives the condition.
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
// The parameter stop is the value of the left operand at which the original skips the right one: false for &&, and true for
// ||. In that case the mutant differs only if the right operand has the other value. Since Right is then never called in a
// probe, the schema evaluates the right operand early and passes it as right. Where that could panic, the schema passes
// !stop in its place, and the site counts as infected.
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

// Right takes the right operand; see [Site.Left].
//
//go:noinline
func (s *Site) Right(right, stop bool) bool {
	s.close(right == stop)
	return right != s.Is()
}

// differs reports whether the mutant is active. In a probe it marks the site as reached, and also as infected if the
// argument says so.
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

// open reports whether the mutant is active. In a probe it counts an evaluation as begun; see [wire.Cell].
//
//go:noinline
func (s *Site) open() bool {
	if s.state == probing {
		block.Cells[s.cell].Open++
	}
	return s.state == active
}

// close ends the evaluation that open began, and marks the site.
//
//go:noinline
func (s *Site) close(infected bool) {
	if s.state == probing {
		block.Cells[s.cell].Open--
		s.differs(infected)
	}
}
