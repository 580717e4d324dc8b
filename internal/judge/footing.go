package judge

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/trial"
)

// A Footing is what a verdict rests on in one suite. It is stored with the verdict, and earlier.go says when it still holds.
type Footing struct {
	// Entered has the functions that ran with the mutant active, in the tests that could notice it. The Test functions of those
	// tests are among them, which is how a footing shows which tests have run. A survivor's footing leaves out the other functions
	// that a test also runs without the mutant. An edit to one of those shows as a change of that test (see [Drift]), which the
	// survivor then meets again, without the tests that have not changed.
	Entered Functions `json:"entered,omitempty"`
	// Strays has those of Entered that a test ran only with the mutant; see strays.go.
	Strays Functions `json:"strays,omitempty"`
	// Leaks says that, with the mutant, tests may leave something behind that they do not leave without it. For a kill it says
	// that the failing test does not infect the mutant, and so may have failed because of what an earlier test left.
	Leaks bool `json:"leaks,omitempty"`
}

// Functions is a sorted list of indexes into a profile's Functions.
type Functions []int32

// MarshalText writes the differences between successive numbers as varints, most of which take one byte, in base64.
func (f Functions) MarshalText() ([]byte, error) {
	var gaps []byte
	last := int32(0)
	for _, number := range f {
		gaps, last = binary.AppendUvarint(gaps, uint64(number-last)), number
	}
	return base64.RawStdEncoding.AppendEncode(nil, gaps), nil
}

// UnmarshalText reads what MarshalText wrote.
func (f *Functions) UnmarshalText(text []byte) error {
	gaps, err := base64.RawStdEncoding.AppendDecode(nil, text)
	for last := int32(0); len(gaps) > 0 && err == nil; {
		gap, length := binary.Uvarint(gaps)
		if last += int32(gap); length <= 0 || last < 0 {
			return errors.New("a list of functions is damaged")
		}
		*f, gaps = append(*f, last), gaps[length:]
	}
	return err
}

// footings returns the footings of a decision, by the suite's import path: that of the killer's suite for a kill, and those of
// all suites for an undetected mutant. A suite has none if its trials did not record which functions they ran.
func (r *rules) footings(d Decision) map[string]Footing {
	footings := map[string]Footing{}
	for _, s := range r.suites {
		_, isRebuilt := r.Builds[s]
		isWitness := d.Status.Undetected() || s == d.Killer
		if !isWitness || isRebuilt || s.Sharing == nil || len(s.Profile.Functions) == 0 {
			continue
		}
		if footing, ok := r.footingIn(s, d.Killer != nil); ok {
			footings[s.Path] = footing
		}
	}
	return footings
}

// footingIn returns the footing in one suite: what still stands of the earlier one, plus the functions that the trials ran. It
// reports false if those are not known.
func (r *rules) footingIn(s *Suite, isKilled bool) (footing Footing, ok bool) {
	footing = r.standing[s]
	footing.Entered, footing.Strays = slices.Clone(footing.Entered), slices.Clone(footing.Strays)
	// A kill rests on all the trials that failed. A survivor rests only on its last pass in the suite, since that trial ran all
	// the tests that it needs.
	for _, record := range slices.Backward(r.History) {
		showsKill := !record.Outcome.Passed() && record.Purpose < Unmutated && record.Purpose != FlakyTests
		showsSurvival := record.Outcome.Passed() && record.Purpose.mayBeLast()
		if record.Suite != s || isKilled && !showsKill || !isKilled && !showsSurvival {
			continue
		}
		if record.Outcome.Entered == nil {
			return footing, false
		}
		leaks := !isKilled && r.leaks(s, record.Outcome) || isKilled && r.failsByLeak(s, record.Outcome)
		footing.Leaks = footing.Leaks || leaks
		tests := r.testsThatCount(s, record.Outcome, leaks)
		for _, test := range tests {
			_, isTest := s.Trust.indexOf[test]
			own := s.Profile.KeysOf(test)
			for function := range record.Outcome.Entered.By(test) {
				if function < 0 || int(function) >= len(s.Profile.Functions) { // The mutant has corrupted the shared memory.
					return footing, false
				}
				if isKilled || !isTest || slices.Contains(own, s.Profile.Functions[function]) {
					footing.Entered = append(footing.Entered, function)
				}
			}
		}
		footing.Strays = append(footing.Strays, straysOf(s, record.Outcome, tests)...)
		if !isKilled {
			break
		}
	}
	footing.Entered, footing.Strays = setOf(append(footing.Entered, footing.Strays...)), setOf(footing.Strays)
	return footing, true
}

// failsByLeak reports whether a trial failed in a test that does not infect the mutant, or outside the tests after some had run.
// The cause is then something that was left behind, and any earlier test may have played a part.
func (r *rules) failsByLeak(s *Suite, failure *trial.Outcome) bool {
	site := s.Profile.Sites[r.Mutant.ID]
	if culprit, listed := s.Trust.indexOf[failure.Culprit()]; listed {
		return !site.Unattributed && !slices.Contains(site.MayInfect(), int32(culprit))
	}
	return failure.Started > 0
}

// testsThatCount returns the tests of a trial whose course the mutant may have changed. The others did what they do without it.
// The list ends with the two names under which [trial.Entered] keeps the code outside the tests.
func (r *rules) testsThatCount(s *Suite, outcome *trial.Outcome, leaks bool) []string {
	p, site := s.Profile, s.Profile.Sites[r.Mutant.ID]
	counts := make([]bool, len(p.Tests))
	for _, index := range site.MayInfect() {
		counts[index] = true
	}
	all := leaks || site.Unattributed && outcome.Passed()
	if culprit, listed := s.Trust.indexOf[outcome.Culprit()]; listed {
		counts[culprit] = true
	}
	if outcome.Passed() && !r.Quick {
		s.Sharing.addReaders(counts)
	}
	// There is no telling which parallel test entered a function, so if one of them counts, all do.
	pooled := slices.ContainsFunc(p.Tests, func(t probe.Test) bool { return t.Parallel && counts[s.Trust.indexOf[t.Name]] })
	return append(namesOf(p, func(index int32) bool { return all || counts[index] || pooled && p.Tests[index].Parallel }), "", trial.BeforeTests)
}
