package judge

import (
	"slices"
	"strings"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

// Sharing says which tests of a suite may see what others leave behind. Snapshots show what a test changes. It is taken
// to read each variable that is named in a function which it runs. Sharing never changes.
type Sharing struct {
	tests   []probe.Test
	writers []int             // the tests that are not clean
	readers map[string][]bool // by test, for each name that some test touches
}

// NewSharing returns that of a complete profile, whose binary was built from the outlined code.
func NewSharing(p *probe.Profile, code *outline.Outline) *Sharing {
	s := &Sharing{tests: p.Tests, readers: map[string][]bool{}}
	for i, test := range p.Tests {
		if !test.State.IsClean() {
			s.writers = append(s.writers, i)
		}
		for _, name := range test.State.Touches {
			if s.readers[name] == nil {
				s.readers[name] = readersOf(p, code, name)
			}
		}
	}
	return s
}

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
	return !left.IsListed || slices.ContainsFunc(left.Touches, func(name string) bool { return s.readers[name] == nil || s.readers[name][test] })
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

// addWriters adds to some chosen tests those whose leftovers they may notice, and so on.
func (s *Sharing) addWriters(chosen []bool) {
	for _, writer := range slices.Backward(s.writers) {
		for reader := 0; reader < len(chosen) && !chosen[writer]; reader++ {
			chosen[writer] = chosen[reader] && s.follows(reader, writer)
		}
	}
}

// isUsual reports whether all that a trial has left behind is known, and is changed by some test without any mutant too.
func (s *Sharing) isUsual(left trial.Leftovers) bool {
	touched, isComplete := left.Touched()
	return isComplete && !slices.ContainsFunc(touched, func(name string) bool { return s.readers[name] == nil || name == wire.Descriptors })
}
