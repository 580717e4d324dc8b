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

// A TestState is a test of a Version, with what it ran and what it left behind.
type TestState struct {
	Name    string
	Entered Functions
	State   probe.State
}

// VersionOf returns the version of a suite that has a complete profile.
func VersionOf(s *Suite) *Version {
	v := &Version{Code: s.Code, Functions: s.Profile.Functions}
	for _, test := range s.Sharing.tests {
		v.Tests = append(v.Tests, TestState{test.Name, test.Entered, test.State})
	}
	return v
}

// A Drift says how a suite has changed since an earlier version. It is not modified once it is made.
type Drift struct {
	// everything names a change that voids all verdicts. The other fields are then unset.
	everything string
	changed    map[outline.Key]bool // the declarations that may not do what they did
	before     []outline.Key        // the earlier version's Functions
	present    []outline.Key        // the present profile's
	numbers    []int32              // for each of before, its present number, or one of the two constants below
	// readsChanged reports whether a function may use state that a changed or deleted test changes, or used to.
	readsChanged func(outline.Key) bool
	// These have an entry for each present test. A test is disturbed if it is new, has moved, or may see what a changed or deleted
	// test leaves or left behind. It has changed if it is disturbed or runs changed code.
	isDisturbed, hasChanged []bool
	// ownNumbers has, for each present test, the number of its Test function. There are two if the package and its external tests
	// both declare one of that name.
	ownNumbers [][]int32
	ofChanged  map[int32]bool // those of ownNumbers whose tests have changed
	// missed has, by the same numbers, the functions that a test ran in the earlier version's profile and does not run in the
	// present one, although it has not changed. Its path depends on chance, then.
	missed map[int32]Functions
	// unseen has the functions that say when they run, and did not in the earlier version. Any earlier trial may have run them.
	// It has no Test function, since in a footing that would say that the test has run.
	unseen Functions
}

// These take the place of the number of a function that may not do what it did.
const (
	// changedFunction has changed or is gone.
	changedFunction = -1 - iota
	// changedTest is the Test function of a test that is edited, disturbed or gone. That does not void a survivor's verdict.
	changedTest
)

// NewDrift compares a suite that has a complete profile with an earlier version.
func NewDrift(s *Suite, before *Version) *Drift {
	p, d := s.Profile, &Drift{before: before.Functions, present: s.Profile.Functions}
	if d.changed, d.everything = s.Code.ChangedSince(before.Code); d.everything != "" {
		return d
	}
	numberOf, wasFlagged := numbersOf(p.Functions), numbersOf(before.Functions)
	// If a changed function does not record when it is entered, then or now, nothing shows which tests run it.
	for key := range d.changed {
		_, was := wasFlagged[key]
		if _, is := numberOf[key]; (!was || !is) && s.Code.IsFunction(key) {
			return &Drift{everything: key.Name() + ", of which gomut cannot see who runs it,"}
		}
	}
	d.compareTests(s, before, numberOf)
	d.numberTests(p, numberOf)
	d.numberFunctions(s, before, numberOf)
	d.findMissed(s, before)
	d.findUnseen(before, wasFlagged)
	d.readsChanged = mayUse(s, d.changedState(s, before))
	return d
}

// numberTests works out the fields ownNumbers and ofChanged.
func (d *Drift) numberTests(p *probe.Profile, numberOf map[outline.Key]int32) {
	d.ownNumbers, d.ofChanged = make([][]int32, len(p.Tests)), map[int32]bool{}
	for i, test := range p.Tests {
		for _, key := range p.KeysOf(test.Name) {
			if number, ok := numberOf[key]; ok {
				d.ownNumbers[i], d.ofChanged[number] = append(d.ownNumbers[i], number), d.hasChanged[i]
			}
		}
	}
}

// findUnseen works out the field unseen. WasFlagged has the functions that said when they ran in the earlier version.
func (d *Drift) findUnseen(before *Version, wasFlagged map[outline.Key]int32) {
	for number, key := range d.present {
		_, wasThere := before.Code.Hashes[key]
		_, isTest := d.ofChanged[int32(number)]
		if _, wasSeen := wasFlagged[key]; wasThere && !wasSeen && !isTest {
			d.unseen = append(d.unseen, int32(number))
		}
	}
}

// changedState names the state that a changed or deleted test touches, or used to.
func (d *Drift) changedState(s *Suite, before *Version) (names []string) {
	for _, test := range slices.Concat(before.Tests, VersionOf(s).Tests) {
		if index, isThere := s.Trust.indexOf[test.Name]; !isThere || d.hasChanged[index] {
			names = append(names, test.State.Touches...)
		}
	}
	return names
}

// numberFunctions works out the field numbers. NumberOf has the present numbers.
func (d *Drift) numberFunctions(s *Suite, before *Version, numberOf map[outline.Key]int32) {
	isChangedTest := map[outline.Key]bool{}
	for _, test := range before.Tests {
		index, isThere := s.Trust.indexOf[test.Name]
		for _, key := range s.Profile.KeysOf(test.Name) {
			isChangedTest[key] = !isThere || d.isDisturbed[index] || d.changed[key]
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
}

// findMissed works out the field missed.
func (d *Drift) findMissed(s *Suite, before *Version) {
	d.missed = map[int32]Functions{}
	for _, test := range before.Tests {
		index, isThere := s.Trust.indexOf[test.Name]
		if !isThere || d.hasChanged[index] {
			continue
		}
		for _, old := range test.Entered {
			if _, isRun := slices.BinarySearch(s.Profile.Tests[index].Entered, d.numbers[old]); !isRun && d.numbers[old] >= 0 {
				for _, own := range d.ownNumbers[index] {
					d.missed[own] = append(d.missed[own], d.numbers[old])
				}
			}
		}
	}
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

// compareTests works out the fields isDisturbed and hasChanged.
func (d *Drift) compareTests(s *Suite, before *Version, numberOf map[outline.Key]int32) {
	p := s.Profile
	d.isDisturbed, d.hasChanged = make([]bool, len(p.Tests)), make([]bool, len(p.Tests))
	disturb := func(test int) { d.isDisturbed[test], d.hasChanged[test] = true, true }
	was := map[string]TestState{}
	var kept []string // the tests of both versions, in the earlier order
	for _, test := range before.Tests {
		was[test.Name] = test
		if _, isThere := s.Trust.indexOf[test.Name]; isThere {
			kept = append(kept, test.Name)
		}
	}
	isEdited := func(function int32) bool {
		_, wasThere := before.Code.Hashes[p.Functions[function]]
		return d.changed[p.Functions[function]] || !wasThere
	}
	// A test whose path depends on chance may have run the edited code in only one of the two profiles.
	wasEdited := func(old int32) bool {
		if int(old) >= len(before.Functions) { // The stored version is damaged.
			return true
		}
		_, isThere := numberOf[before.Functions[old]]
		return d.changed[before.Functions[old]] || !isThere
	}
	for i, test := range p.Tests {
		earlier, wasThere := was[test.Name]
		d.hasChanged[i] = slices.ContainsFunc(test.Entered, isEdited) || slices.ContainsFunc(earlier.Entered, wasEdited)
		if !wasThere || kept[0] != test.Name { // A test has moved if it is not the next one in the earlier order.
			disturb(i)
		}
		if wasThere {
			kept = kept[1:]
		}
	}
	// A test that may have read what a changed or deleted test left behind in the earlier version is disturbed. Next is the
	// present index of the first test that runs after that one.
	next, sharing := 0, s.Sharing.withReadersOf(s, before.Tests)
	for _, test := range before.Tests {
		index, isThere := s.Trust.indexOf[test.Name]
		if isThere {
			next = index + 1
		}
		for reader := 0; reader < len(p.Tests) && (!isThere || d.hasChanged[index]); reader++ {
			if (reader >= next || p.Tests[reader].Parallel) && sharing.sees(reader, test.State) {
				disturb(reader)
			}
		}
	}
	for _, writer := range s.Sharing.writers {
		for reader := 0; reader < len(p.Tests) && d.hasChanged[writer]; reader++ {
			if s.Sharing.follows(reader, writer) {
				disturb(reader)
			}
		}
	}
}
