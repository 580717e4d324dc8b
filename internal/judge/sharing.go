package judge

import (
	"maps"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/result"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// Sharing says which tests of a suite may see what others leave behind. It never changes.
//
// A test is taken to change what snapshots show it to, and each variable that a function which it runs assigns to: with a mutant, it may
// no longer put that back. It is taken to read each variable that such a function names.
type Sharing struct {
	tests   []probe.Test      // with those assignments in their states
	writers []int             // the tests that are not clean
	readers map[string][]bool // by test, for each name that some test touches
	// code is set only if the tests run beside goroutines from their very start, so that no snapshot can be taken. Their code must then speak for them.
	code  *outline.Outline
	usual []string // the names that snapshots show some test to touch
}

// NewSharing returns that of a complete profile, whose binary was built from the outlined code.
func NewSharing(p *probe.Profile, code *outline.Outline) *Sharing {
	s := &Sharing{tests: slices.Clone(p.Tests), readers: map[string][]bool{}}
	writes := make([][]outline.Key, len(p.Functions))
	for i, function := range p.Functions {
		writes[i] = code.Writes(function)
	}
	if p.Access == probe.Private && len(p.Tests) > 0 && !slices.ContainsFunc(p.Tests, func(t probe.Test) bool { return !slices.Contains(t.State.Touches, wire.Goroutines) }) {
		s.code = code
	}
	for i := range s.tests {
		state := &s.tests[i].State
		if s.code != nil {
			isPlain := !slices.ContainsFunc(s.tests[i].Entered, func(function int32) bool { return code.ChangesProcess(p.Functions[function]) })
			*state = probe.State{IsListed: isPlain, IsVisible: isPlain}
		}
		s.usual, state.Touches = append(s.usual, state.Touches...), slices.Clone(state.Touches)
		for _, function := range s.tests[i].Entered {
			for _, variable := range writes[function] {
				state.Touches = append(state.Touches, variable.Package()+"."+variable.Name())
			}
		}
		slices.Sort(state.Touches)
		if state.Touches = slices.Compact(state.Touches); !state.IsClean() {
			s.writers = append(s.writers, i)
		}
		for _, name := range state.Touches {
			if s.readers[name] == nil {
				s.readers[name] = readersOf(p, code, name)
			}
		}
	}
	slices.Sort(s.usual)
	s.usual = slices.Compact(s.usual)
	return s
}

// alsoOf returns a Sharing that also knows the readers of what some earlier tests touched.
func (s *Sharing) alsoOf(suite *Suite, earlier []TestState) *Sharing {
	wider := *s
	wider.readers = maps.Clone(s.readers)
	for _, test := range earlier {
		for _, name := range test.State.Touches {
			if wider.readers[name] == nil {
				wider.readers[name] = readersOf(suite.Profile, suite.Code, name)
			}
		}
	}
	return &wider
}

// MayLeave reports whether a test may leave something behind.
func (s *Sharing) MayLeave(test int) bool { return !s.tests[test].State.IsClean() }

// readersOf takes a name from [trial.Leftovers.Touched].
func readersOf(p *probe.Profile, code *outline.Outline, name string) []bool {
	dot := strings.LastIndexByte(name, '.')
	_, isOwnVariable := code.Hashes[outline.KeyOf(name[:max(dot, 0)], name[dot+1:])]
	isPackage := p.Suite.Links[name] != nil
	mentions := make([]bool, len(p.Functions))
	for i, function := range p.Functions {
		mentions[i] = isOwnVariable && code.Mentions(function, name[dot+1:])
	}
	readers := make([]bool, len(p.Tests))
	for i, test := range p.Tests {
		// Any code may read the environment, or a variable of a package that is not outlined.
		readers[i] = !isOwnVariable && !isPackage || !test.State.IsListed && isPackage || slices.Contains(test.State.Touches, name) ||
			slices.ContainsFunc(test.Entered, func(function int32) bool { return mentions[function] })
	}
	return readers
}

// sees reports whether a test may notice what another, with the given state, has left behind.
func (s *Sharing) sees(test int, left probe.State) bool {
	return !left.IsListed || slices.ContainsFunc(left.Touches, func(name string) bool { return s.readers[name][test] })
}

// follows reports whether a test may notice what another leaves behind in the whole suite. Parallel tests run after the others.
func (s *Sharing) follows(reader, writer int) bool {
	return reader != writer && (reader > writer || s.tests[reader].Parallel) && s.sees(reader, s.tests[writer].State)
}

// addReaders adds to some chosen tests those that may notice what they leave behind, and so on.
func (s *Sharing) addReaders(chosen []bool) {
	for _, writer := range s.writers {
		for reader := 0; reader < len(chosen) && chosen[writer]; reader++ {
			chosen[reader] = chosen[reader] || s.follows(reader, writer)
		}
	}
}

// AddWriters adds to some chosen tests those whose leftovers they may notice, and so on.
func (s *Sharing) AddWriters(chosen []bool) {
	for _, writer := range slices.Backward(s.writers) {
		for reader := 0; reader < len(chosen) && !chosen[writer]; reader++ {
			chosen[writer] = chosen[reader] && s.follows(reader, writer)
		}
	}
}

// leavesOnly reports whether all that a mutant's trial has left behind is among some names.
func (s *Sharing) leavesOnly(m *result.Mutant, left trial.Leftovers, names []string) bool {
	if s.code != nil {
		function := outline.KeyOf(m.Package, m.Function)
		return !s.code.Unlocks(function) && !s.code.ChangesProcess(function) && len(s.code.Writes(function)) == 0
	}
	touched, isComplete := left.Touched()
	return isComplete && !slices.ContainsFunc(touched, func(name string) bool { return !slices.Contains(names, name) || name == wire.Descriptors })
}
