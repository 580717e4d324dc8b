package judge

import (
	"maps"
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// Sharing says which tests of a suite may see what others leave behind. It never changes.
//
// A test writes whatever snapshots show it to change. It also counts as writing each package-level variable that a function which
// it runs assigns to, even if snapshots show no change: the test may restore the old value, and with a mutant may fail to. A test
// counts as reading each variable that a function which it runs mentions.
type Sharing struct {
	tests   []probe.Test      // the profile's tests, with those assigned variables added to State.Touches
	writers []int             // the indexes of the tests that may leave something behind
	readers map[string][]bool // for each name that some test touches, and then by test, whether that test may read it
	// code is set only if goroutines stay alive through all the tests, so that no snapshot can tell anything. What a test or a
	// mutant may leave behind is then judged from its source alone.
	code  *outline.Outline
	usual []string // the names that snapshots show some test to touch
}

// NewSharing returns the Sharing of a complete profile, whose binary was built from the outlined code.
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
		if s.isBlind() {
			leavesProcessAlone := !slices.ContainsFunc(s.tests[i].Entered, func(function int32) bool { return code.ChangesProcess(p.Functions[function]) })
			*state = probe.State{IsListed: leavesProcessAlone, IsVisible: leavesProcessAlone}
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

// withReadersOf returns a copy that also knows the readers of what the tests of an earlier version touched.
func (s *Sharing) withReadersOf(suite *Suite, earlier []TestState) *Sharing {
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

// isBlind reports whether snapshots tell nothing in this suite.
func (s *Sharing) isBlind() bool { return s.code != nil }

// MayLeave reports whether a test may leave something behind.
func (s *Sharing) MayLeave(test int) bool { return !s.tests[test].State.IsClean() }

// maySet reports whether a test may change a variable of the outlined code, or has been seen to change any state.
func (s *Sharing) maySet(code *outline.Outline, test int) bool {
	state := s.tests[test].State
	return state.Sets || slices.ContainsFunc(state.Touches, func(name string) bool {
		_, isOwn := ownVariable(code, name)
		return isOwn
	})
}

// readersOf says, for each test, whether it may read the state with the given name, which comes from [trial.Leftovers.Touched].
// The name is that of a variable, of a package with hidden state, or of something else, such as the environment.
func readersOf(p *probe.Profile, code *outline.Outline, name string) []bool {
	identifier, isOwnVariable := ownVariable(code, name)
	isPackage := p.Suite.Links[name] != nil
	mentions := make([]bool, len(p.Functions))
	for i, function := range p.Functions {
		mentions[i] = isOwnVariable && code.Mentions(function, identifier)
	}
	readers := make([]bool, len(p.Tests))
	for i, test := range p.Tests {
		// Any code may read the environment, or a variable of a package that is not outlined.
		readers[i] = !isOwnVariable && !isPackage || !test.State.IsListed && isPackage || slices.Contains(test.State.Touches, name) ||
			slices.ContainsFunc(test.Entered, func(function int32) bool { return mentions[function] })
	}
	return readers
}

// ownVariable reports whether the name of some state is that of a variable in the outlined code, and returns its identifier.
func ownVariable(code *outline.Outline, name string) (identifier string, ok bool) {
	dot := strings.LastIndexByte(name, '.')
	_, ok = code.Hashes[outline.KeyOf(name[:max(dot, 0)], name[dot+1:])]
	return name[dot+1:], ok
}

// sees reports whether a test may notice what another, with the given state, has left behind.
func (s *Sharing) sees(test int, left probe.State) bool {
	return !left.IsListed || slices.ContainsFunc(left.Touches, func(name string) bool { return s.readers[name][test] })
}

// follows reports whether, in the whole suite, the test reader runs after the test writer and may notice what that leaves behind.
// Parallel tests run after all the others.
func (s *Sharing) follows(reader, writer int) bool {
	return reader != writer && (reader > writer || s.tests[reader].Parallel) && s.sees(reader, s.tests[writer].State)
}

// addReaders adds to the chosen tests those that may notice what a chosen test leaves behind, and then their readers in turn.
// Chosen has an entry for each test of the profile.
func (s *Sharing) addReaders(chosen []bool) {
	for _, writer := range s.writers {
		for reader := 0; reader < len(chosen) && chosen[writer]; reader++ {
			chosen[reader] = chosen[reader] || s.follows(reader, writer)
		}
	}
}

// AddWriters adds to the chosen tests those whose leftovers a chosen test may notice, and then their writers in turn. Chosen has
// an entry for each test of the profile.
func (s *Sharing) AddWriters(chosen []bool) {
	for _, writer := range slices.Backward(s.writers) {
		for reader := 0; reader < len(chosen) && !chosen[writer]; reader++ {
			chosen[writer] = chosen[reader] && s.follows(reader, writer)
		}
	}
}

// leavesOnly reports whether a mutant's trial is known to have left nothing behind but the state with the given names. A change
// in the open descriptors is never accepted. Where snapshots tell nothing, it asks instead whether the mutant's function has no
// means to leave anything behind.
func (s *Sharing) leavesOnly(m *result.Mutant, left trial.Leftovers, names []string) bool {
	if s.isBlind() {
		function := outline.KeyOf(m.Package, m.Function)
		return !s.code.Unlocks(function) && !s.code.ChangesProcess(function) && len(s.code.Writes(function)) == 0
	}
	touched, isComplete := left.Touched()
	return isComplete && !slices.ContainsFunc(touched, func(name string) bool { return !slices.Contains(names, name) || name == wire.Descriptors })
}
