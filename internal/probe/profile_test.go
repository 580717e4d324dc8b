package probe

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/gotool/outline"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

func TestPathsLeaveOutWhatVariesByChance(t *testing.T) {
	p := always(func(s *script) { s.test("TestA", 99*ms, "Ab"); s.test("TestB", 99*ms, "C") }).probe(t, Options{})
	p.Sites[id('b')] = Site{Varies: true}
	for sites, want := range map[string]string{"A": "{[] []}", "AB": "{[] []}", "b": "{[] [TestA]}"} {
		if got := fmt.Sprint(p.ComparePaths(record(func(s *script) { s.test("TestA", ms, sites) }))); got != want {
			t.Errorf("%s: got %s, want %s", sites, got, want)
		}
	}
}

func TestAParallelOrUnknownTestTakesAnotherPathOnlyBeyondTheSuite(t *testing.T) {
	p := always(func(s *script) { s.test("TestA", 99*ms, "Ab"); s.test("TestB", 99*ms, "C") }).probe(t, Options{})
	p.Tests[0].Parallel = true
	for _, c := range []struct{ test, sites, want string }{{"TestA", "C", "{[] []}"}, {"TestA", "B", "{[TestA] []}"}, {"TestNew", "", "{[TestNew] []}"}} {
		if got := fmt.Sprint(p.ComparePaths(record(func(s *script) { s.test(c.test, ms, c.sites) }))); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestStatesOverlapUnlessTheyAreKnownNotTo(t *testing.T) {
	touching := func(names ...string) State { return State{Touches: names, IsListed: true, IsVisible: true} }
	for name, c := range map[string]struct {
		a, b State
		want bool
	}{
		"one variable":  {touching("p.u", "p.v"), touching("p.v"), true},
		"two variables": {touching("p.u"), touching("p.v"), false},
		"unknown":       {touching("p.u"), State{}, true},
		"clean":         {touching(), State{}, false},
	} {
		if c.a.Overlaps(c.b) != c.want || c.b.Overlaps(c.a) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

func TestWhatAProfileHoldsAndItsTestsReach(t *testing.T) {
	p := always(func(s *script) { s.test("TestA", 99*ms, "a"); s.test("TestB", 99*ms, "C") }).probe(t, Options{})
	m := &result.Mutant{ID: id('a'), Package: "p", Function: "a"}
	if !p.Holds(m) || p.Holds(&result.Mutant{ID: id('g'), Package: "p"}) || p.Holds(&result.Mutant{Package: "unlinked"}) {
		t.Error("it should hold only a linked mutant that has a schema")
	}
	if !p.Reaches(p.Tests[0], m) || p.Reaches(p.Tests[1], m) {
		t.Error("only TestA should reach the mutant")
	}
}

func TestParallelTestsShareWhatTheyHaveEntered(t *testing.T) {
	d := &draft{}
	d.Suite = &project.Suite{Package: &project.Package{Path: "p"}}
	d.Tests = []Test{{Name: "TestSerial"}, {Name: "TestA", Parallel: true}, {Name: "TestB", Parallel: true}}
	var functions []outline.Key
	for _, name := range []string{"f", "g", "h", "TestA"} {
		functions = append(functions, outline.KeyOf("p", name))
	}
	entered := trial.Entered{}
	entered.Add("TestSerial", 0, 0)
	entered.Add("TestA", 3, 2)
	entered.Add("TestB", 1)
	d.noteEntered(&trace{functions: functions}, entered)
	if got := fmt.Sprint(d.Tests[0].Entered, d.Tests[1].Entered, d.Tests[2].Entered); got != "[0] [1 2 3] [1 2]" {
		t.Errorf("got %s", got)
	}
}

func TestEachParallelTestIsRunAlone(t *testing.T) {
	l := &lab{answer: func(task Task) *trial.Outcome {
		o := record(func(s *script) {
			switch {
			case task.Plan == nil:
				s.event(wire.StartRecord, "TestA")
				s.event(wire.StartRecord, "TestNeedy")
				s.run(99*ms, "AbC")
				s.event(wire.PassRecord, "TestA")
				s.event(wire.PassRecord, "TestNeedy")
			case task.Plan[0] == "TestA":
				s.test("TestA", ms, "Ab")
			}
		})
		if slices.Equal(task.Plan, Plan{"TestNeedy"}) {
			o.Failure = result.TestFailed
		}
		return o
	}}
	p := l.probe(t, Options{Pending: 9})
	if a, needy := p.Tests[0], p.Tests[1]; a.FailsAlone || a.Breadth != 2 || !needy.FailsAlone {
		t.Errorf("got %+v and %+v", a, needy)
	}
	if got := fmt.Sprint(p.Sites[id('a')].Infecting, p.Sites[id('b')].Infecting, p.Sites[id('c')].Infecting); got != "[0] [] []" {
		t.Errorf("the infecting tests are %s", got)
	}
}

func TestABusyPortMakesASuiteExclusive(t *testing.T) {
	p := (&lab{answer: func(Task) *trial.Outcome {
		o := record(func(s *script) { s.test("TestA", 99*ms, "A") })
		o.Network.PortBusy = true
		return o
	}}).probe(t, Options{})
	if p.Access != Exclusive || len(p.Notices) != 1 || p.Notices[0].Code != result.CodeSerial {
		t.Errorf("access %d, notices %q", p.Access, p.Notices)
	}
}
