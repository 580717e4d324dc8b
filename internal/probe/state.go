package probe

import (
	"slices"

	"github.com/gomut/gomut/internal/trial"
)

// A State is what snapshots have shown of a test's use of the state that it shares with other tests in its process. The zero
// value says that nothing is known.
//
// A package has hidden state if snapshots do not cover its variables. A test that calls into such a package may change that state
// unseen.
type State struct {
	// Touches names the package-level variables that the test changes, and the packages whose hidden state it may use.
	Touches []string `json:",omitempty"`
	// IsListed says that Touches is complete. IsVisible says more: that snapshots show every change that the test makes. A test
	// that uses a package's hidden state can be listed, since Touches names the package, but is not visible.
	IsListed, IsVisible bool
	// Sets says that a snapshot showed the test to change something.
	Sets bool
}

// StateOf sums up the leftovers of one test.
func StateOf(left trial.Leftovers) State {
	touches, isListed := left.Touched()
	return State{touches, isListed, left.Known(), len(left.Changed()) > 0}
}

// IsClean reports whether the test is known to leave nothing behind.
func (s State) IsClean() bool { return s.IsVisible && len(s.Touches) == 0 }

// Overlaps reports whether two tests may work on the same state, so that what the later test computes may depend on the earlier
// test.
func (s State) Overlaps(other State) bool {
	if s.IsClean() || other.IsClean() {
		return false
	}
	return !s.IsListed || !other.IsListed || slices.ContainsFunc(s.Touches, func(name string) bool { return slices.Contains(other.Touches, name) })
}
