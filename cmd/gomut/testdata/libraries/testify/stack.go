// Package stack is tested with Testify's assertions, suites and mocks.
package stack

// A Meter is told the size of a stack.
type Meter interface{ Record(size int) }

// A Stack holds up to Limit numbers.
type Stack struct {
	Limit int
	Meter Meter
	items []int
}

func (s *Stack) Push(n int) bool {
	if len(s.items) >= s.Limit { // want boundary=killed negate=killed
		return false
	}
	s.items = append(s.items, n)
	s.Meter.Record(len(s.items)) // want statement=killed
	return true
}

func (s *Stack) Deep() bool {
	return len(s.items) > 10 // want boundary=survived negate=killed
}

func (s *Stack) Room() bool {
	return len(s.items) < s.Limit // want boundary=not-covered
}
