package stack

import (
	"testing"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/suite"
)

type meter struct{ mock.Mock }

func (m *meter) Record(size int) { m.Called(size) }

type stackSuite struct {
	suite.Suite
	meter *meter
	stack *Stack
}

func TestStack(t *testing.T) { suite.Run(t, new(stackSuite)) }

func (s *stackSuite) SetupTest() {
	s.meter = new(meter)
	s.stack = &Stack{Limit: 1, Meter: s.meter}
}

// The deleted call is caught only here, after the test's own method has returned.
func (s *stackSuite) TearDownTest() { s.meter.AssertExpectations(s.T()) }

func (s *stackSuite) TestLimit() {
	s.meter.On("Record", 1).Once()
	s.Require().True(s.stack.Push(7))
	s.False(s.stack.Push(8))
}

func (s *stackSuite) TestEmptyIsShallow() { s.False(s.stack.Deep()) }
