package judge

import (
	"testing"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

func suiteOf(p *probe.Profile) *Suite { return &Suite{Profile: p, Trust: NewTrust(p, 2)} }

func TestAnAttemptCountsOnlyTheTrialsOfItsOwnPlan(t *testing.T) {
	s := suiteOf(&probe.Profile{})
	r := rules{Case: &Case{}}
	for _, test := range []string{"TestA", "TestB", "TestA"} {
		r.History = append(r.History, Record{Trial{Suite: s, Plan: probe.Plan{test}, epoch: s.Trust.epoch}, &trial.Outcome{}})
	}
	if got := r.recordsOf(attempt{suite: s, plan: probe.Plan{"TestA"}}); len(got) != 2 {
		t.Errorf("got %d records, want 2", len(got))
	}
}

func TestATestThatIsNotWantedHidesNoLaterOne(t *testing.T) {
	s := suiteOf(&probe.Profile{
		Tests: []probe.Test{{Name: "TestA"}, {Name: "TestB"}},
		Sites: map[string]probe.Site{"m": {Infecting: []int32{0, 1}}},
	})
	r := rules{Case: &Case{Mutant: &result.Mutant{ID: "m"}}}
	got := r.candidates(s, func(test probe.Test) bool { return test.Name != "TestA" })
	if len(got) != 1 || got[0].Name != "TestB" {
		t.Errorf("got %+v, want TestB", got)
	}
}

func TestTheEvidenceBeginsWithAllInputsOfTheProfile(t *testing.T) {
	p := &probe.Profile{Inputs: []trial.Input{{Kind: trial.Open, Name: "a"}, {Kind: trial.Variable, Name: "B"}}}
	if inputs, _ := NewTrust(p, 2).Evidence(); len(inputs) != 2 {
		t.Errorf("got %v, want both inputs", inputs)
	}
}
