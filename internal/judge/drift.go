package judge

import (
	"slices"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/probe"
)

// A Version is what is stored of a suite beside its verdicts, so that a later run can tell what has changed since.
type Version struct {
	Code      *outline.Outline
	Functions []outline.Key // the numbers in a [Footing] are indexes into this list
	Tests     []TestState   // in written order
}

// A TestState is a test of a Version, with what it left behind.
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

// A Drift says how a suite has changed since an earlier version. It is not modified once it is made.
type Drift struct {
	// everything names a change that voids all verdicts. The other fields are then unset.
	everything string
	changed    map[outline.Key]bool // the declarations that may not do what they did
	before     []outline.Key        // the earlier version's Functions
	numbers    []int32              // for each of those, its present number, or one of the two constants below
	// hasChanged has an entry for each present test. A test has changed if it is new, has moved, runs changed code, or may see
	// what a changed or deleted test leaves or left behind.
	hasChanged []bool
	// ownNumbers has, for each present test, the number of its Test function. There are two if the package and its external tests
	// both declare one of that name.
	ownNumbers [][]int32
}

// These take the place of a function's number if the function has changed or is gone. changedTest is for the Test function of a
// test that has changed or is gone, which does not void a survivor's verdict.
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
	// If a changed function does not record when it is entered, no footing can show whether it ran.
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

// changedTests works out the field hasChanged.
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
		// A test has moved if it is not the next one in the earlier order.
		hasChanged[i] = !wasThere || kept[0] != test.Name || slices.ContainsFunc(test.Entered, isEdited)
		if wasThere {
			kept = kept[1:]
		}
	}
	// A test that may have read what a changed or deleted test left behind in the earlier version has changed too. Next is the
	// present index of the first test that runs after that one.
	next, sharing := 0, s.Sharing.withReadersOf(s, before.Tests)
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

// renumber translates an earlier footing to the present numbers of its functions, and drops the tests that have changed. Test
// names the first of those tests. If any other function of the footing has changed, function names it, and the footing is of no
// use.
func (d *Drift) renumber(earlier Footing) (now Footing, function, test string) {
	now.Leaks = earlier.Leaks
	for _, old := range earlier.Entered {
		switch {
		case int(old) >= len(d.numbers): // The stored footing does not fit its version.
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

// hasRun reports whether a renumbered footing shows that a test, in its present form, has run with the mutant.
func (d *Drift) hasRun(footing Footing, test int) bool {
	return len(d.ownNumbers[test]) > 0 && !slices.ContainsFunc(d.ownNumbers[test], func(number int32) bool {
		_, found := slices.BinarySearch(footing.Entered, number)
		return !found
	})
}
