package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/probe"
)

// A Version is what is stored of a suite beside its verdicts, so that a later run can tell what has changed since.
type Version struct {
	Code      *outline.Outline
	Functions []outline.Key // by the numbers in a [Footing]
	Tests     []TestState   // in written order
}

// A TestState is what a test of a Version left behind.
type TestState struct {
	Name  string
	State probe.State
}

// VersionOf returns the version of a suite that has a complete profile.
func VersionOf(s *Suite) *Version {
	v := &Version{Code: s.Code, Functions: s.Profile.Functions}
	for _, test := range s.Sharing.tests {
		v.Tests = append(v.Tests, TestState{test.Name, test.State})
	}
	return v
}

// A Drift is how a suite has changed since an earlier version. It never changes.
type Drift struct {
	// everything names a change that voids all verdicts. The other fields are then unset.
	everything string
	changed    map[outline.Key]bool
	before     []outline.Key
	numbers    []int32 // for each function of before, its number now, or one of the two constants below
	// These are by the tests of today. A test has changed if it is new, has moved, runs changed code, or may see what such a test leaves.
	hasChanged []bool
	ownNumbers [][]int32 // of its function, or of both if it has two
}

// These stand in for the number of a function that has changed.
const (
	changedFunction = -1 - iota
	changedTest
)

// NewDrift compares a suite that has a complete profile with an earlier version.
func NewDrift(s *Suite, before *Version) *Drift {
	p, d := s.Profile, &Drift{before: before.Functions}
	if d.changed, d.everything = s.Code.ChangedSince(before.Code); d.everything != "" {
		return d
	}
	numberOf, wasFlagged := numbersOf(p.Functions), numbersOf(before.Functions)
	for key := range d.changed {
		if _, ok := wasFlagged[key]; !ok && s.Code.IsFunction(key) {
			return &Drift{everything: key.Name() + ", of which gomut cannot see who runs it,"}
		}
	}
	d.hasChanged = d.changedTests(s, before)
	isChangedTest := map[outline.Key]bool{}
	for _, test := range before.Tests {
		index, isThere := s.Trust.indexOf[test.Name]
		for _, key := range p.KeysOf(test.Name) {
			isChangedTest[key] = !isThere || d.hasChanged[index]
		}
	}
	for _, key := range before.Functions {
		number, isThere := numberOf[key]
		switch {
		case isChangedTest[key]:
			number = changedTest
		case !isThere || d.changed[key]:
			number = changedFunction
		}
		d.numbers = append(d.numbers, number)
	}
	d.ownNumbers = make([][]int32, len(p.Tests))
	for i, test := range p.Tests {
		for _, key := range p.KeysOf(test.Name) {
			if number, ok := numberOf[key]; ok {
				d.ownNumbers[i] = append(d.ownNumbers[i], number)
			}
		}
	}
	return d
}

// MayStand reports whether any verdict can outlast the drift. It is false for a nil one.
func (d *Drift) MayStand() bool { return d != nil && d.everything == "" }

func numbersOf(functions []outline.Key) map[outline.Key]int32 {
	numbers := make(map[outline.Key]int32, len(functions))
	for i, key := range functions {
		numbers[key] = int32(i)
	}
	return numbers
}

func (d *Drift) changedTests(s *Suite, before *Version) []bool {
	p, hasChanged := s.Profile, make([]bool, len(s.Profile.Tests))
	was := map[string]probe.State{}
	var kept []string // the tests of both versions, in the earlier order
	for _, test := range before.Tests {
		was[test.Name] = test.State
		if _, isThere := s.Trust.indexOf[test.Name]; isThere {
			kept = append(kept, test.Name)
		}
	}
	isEdited := func(function int32) bool {
		_, wasThere := before.Code.Hashes[p.Functions[function]]
		return d.changed[p.Functions[function]] || !wasThere
	}
	for i, test := range p.Tests {
		_, wasThere := was[test.Name]
		hasChanged[i] = !wasThere || kept[0] != test.Name || slices.ContainsFunc(test.Entered, isEdited)
		if wasThere {
			kept = kept[1:]
		}
	}
	// Others may have relied on what a test used to leave behind.
	next, sharing := 0, s.Sharing.alsoOf(s, before.Tests)
	for _, test := range before.Tests {
		index, isThere := s.Trust.indexOf[test.Name]
		if isThere {
			next = index + 1
		}
		for reader := 0; reader < len(p.Tests) && (!isThere || hasChanged[index]); reader++ {
			hasChanged[reader] = hasChanged[reader] || (reader >= next || p.Tests[reader].Parallel) && sharing.sees(reader, test.State)
		}
	}
	s.Sharing.addReaders(hasChanged)
	return hasChanged
}

// renumber returns a footing in today's numbers, less the tests that have changed. It also returns the name of the first
// other function in it that has, and that of the first such test.
func (d *Drift) renumber(earlier Footing) (now Footing, function, test string) {
	now.Leaks = earlier.Leaks
	for _, old := range earlier.Entered {
		switch {
		case int(old) >= len(d.numbers):
			return now, "the store", test
		case d.numbers[old] == changedFunction:
			return now, d.before[old].Name(), test
		case d.numbers[old] != changedTest:
			now.Entered = append(now.Entered, d.numbers[old])
		case test == "":
			test = d.before[old].Name()
		}
	}
	slices.Sort(now.Entered)
	return now, "", test
}

// hasRun reports whether a renumbered footing holds a run of a test.
func (d *Drift) hasRun(footing Footing, test int) bool {
	return len(d.ownNumbers[test]) > 0 && !slices.ContainsFunc(d.ownNumbers[test], func(number int32) bool {
		_, found := slices.BinarySearch(footing.Entered, number)
		return !found
	})
}
