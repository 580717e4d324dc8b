package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
	"github.com/gomut/gomut/internal/tools/suggest/tables"
)

// killing returns a case that passes a text to Major and expects a number. Its mutants are given as LINE or LINE:NAME.
func (s *searcher) killing(text, want string, doubts int, mutants string) *Case {
	check := executor.Observation{Subject: -1, Value: value{Kind: executor.Literal, Type: executor.IntType, Text: want}}
	c := &Case{Program: s.callOf("Major", text), Observations: []executor.Observation{check}, Checks: []executor.Observation{check}, doubts: doubts, differences: map[string]*difference{}}
	for id := range strings.FieldsSeq(mutants) {
		c.Kills = append(c.Kills, Target{Mutant: &result.Mutant{ID: id, Line: int(id[0] - '0')}})
	}
	return c
}

// failing returns a case that passes a new text to Parse, which the tests call too, and expects an error.
func (s *searcher) failing(mutants string) *Case {
	s.calledByTests = map[string]bool{"Parse": true}
	c := s.killing("", "", 0, mutants)
	c.Program = s.callOf("Parse", "9.9")
	c.Checks = []executor.Observation{{Subject: -2, Aspect: executor.IsNil, Value: value{Kind: executor.Literal, Text: "false"}}}
	c.Observations = c.Checks
	return c
}

func testSearcher(t *testing.T) *searcher {
	t.Helper()
	return searcherOf(withVersions(t))
}

func searcherOf(g *generator) *searcher {
	return &searcher{Options: Options{Catalog: g.Catalog}, generator: g, hunts: make([]*hunt, 9)}
}

func textsOf(cases []*Case) (texts []string) {
	for _, c := range cases {
		texts = append(texts, c.Program.Items[0].Text)
	}
	return texts
}

func TestACaseWithDoubtsMustKillOnMoreLines(t *testing.T) {
	s := testSearcher(t)
	// The last case kills most, but only two lines are left for it once the ordinary one is chosen.
	chosen := s.choose([]*Case{s.killing("1.2.3", "1", 0, "1"), s.killing("1.", "1", 1, "2 3"), s.killing("2.", "2", 1, "6:a 6:b"), s.killing("3.", "3", 2, "1 4 5")})
	if got, want := textsOf(chosen), []string{"1.2.3", "1."}; !slices.Equal(got, want) {
		t.Errorf("chose %q, want %q", got, want)
	}
}

func TestATestThatSaysLittleIsLeftOut(t *testing.T) {
	s := testSearcher(t)
	edge := s.killing("0.2.4", "0", 0, "1")
	edge.Program.Items[0] = value{Kind: executor.Literal, Type: executor.IntType, Text: "5000"}
	edge.Kills[0].Declaration, edge.Kills[0].Status = s.subjectOf(edge), result.Survived
	for name, c := range map[string]struct {
		cases []*Case
		want  int
	}{
		"an empty result":           {[]*Case{s.killing("0.2.4", "0", 0, "1")}, 0},
		"one that kills much":       {[]*Case{s.killing("0.2.4", "0", 0, "1 2 3 4 5 6")}, 1},
		"one that kills less":       {[]*Case{s.killing("0.2.4", "0", 0, "1 2 3 4 5")}, 0},
		"one beside a telling case": {[]*Case{s.killing("0.2.4", "0", 0, "1"), s.killing("4.2.4", "4", 0, "2")}, 2},
		"one at a function's edge":  {[]*Case{edge}, 1},
	} {
		if got := len(s.choose(c.cases)); got != c.want {
			t.Errorf("%s: %d cases were chosen, want %d", name, got, c.want)
		}
	}
	if s.KeepsSlightTests = true; len(s.choose([]*Case{s.killing("0.2.4", "0", 0, "1")})) != 1 {
		t.Error("a slight test was left out although it was asked for")
	}
}

func TestATwinOfAnExistingTestIsLeftOut(t *testing.T) {
	s := testSearcher(t)
	s.calledByTests = map[string]bool{"Major": true}
	for text, want := range map[string]int{"1.2.3": 0, "1.2.4": 1} {
		c := s.killing(text, "1", 0, "1")
		c.Kills[0].Reason = result.NotCaught
		if got := len(s.choose([]*Case{c})); got != want {
			t.Errorf("%s: %d cases were chosen, want %d", text, got, want)
		}
	}
}

func TestTheMutantsOfARejectedCaseGoToAnother(t *testing.T) {
	s := testSearcher(t)
	cases := []*Case{s.killing("1.2.3", "1", 0, "1 2 3"), s.killing("4.5.6", "4", 0, "1 2"), s.killing("7.8.9", "7", 0, "3")}
	r := &Result{Cases: s.choose(cases), candidates: cases, choose: s.choose}
	for _, step := range []struct {
		ids  []string
		want []string
	}{{[]string{"3"}, []string{"1.2.3", "7.8.9"}}, {nil, []string{"4.5.6", "7.8.9"}}} {
		r.Reject(r.Cases[0], step.ids)
		if r.ChooseAgain(); !slices.Equal(textsOf(r.Cases), step.want) {
			t.Fatalf("after rejecting %q, chose %q, want %q", step.ids, textsOf(r.Cases), step.want)
		}
	}
}

func TestAMutantThatOneRowMissesIsNotOfferedToAnotherInItsTest(t *testing.T) {
	s := testSearcher(t)
	cases := []*Case{s.killing("1.2.3", "1", 0, "1"), s.killing("2.2.3", "2", 0, "1"), s.killing("3.2.3", "3", 0, "1")}
	cases[0].Row, cases[1].Row = &tables.Row{Test: "TestMajor"}, &tables.Row{Test: "TestMajor"}
	r := &Result{Cases: s.choose(cases), candidates: cases, choose: s.choose}
	r.Reject(r.Cases[0], []string{"1"})
	if r.ChooseAgain(); !slices.Equal(textsOf(r.Cases), []string{"3.2.3"}) {
		t.Errorf("chose %q, want only the case that is no row", textsOf(r.Cases))
	}
}

func TestATestThatFailsWithTwoRowsInTurnGetsNoMore(t *testing.T) {
	s := testSearcher(t)
	cases := []*Case{s.killing("1.2.3", "1", 0, "1"), s.killing("2.2.3", "2", 0, "1"), s.killing("3.2.3", "3", 0, "1"), s.killing("4.2.3", "4", 0, "1")}
	for _, c := range cases[:3] {
		c.Row = &tables.Row{Test: "TestMajor"}
	}
	r := &Result{Cases: s.choose(cases), candidates: cases, choose: s.choose, refusedIn: map[string]int{}}
	for _, want := range []string{"2.2.3", "4.2.3"} {
		r.Reject(r.Cases[0], nil)
		if r.ChooseAgain(); !slices.Equal(textsOf(r.Cases), []string{want}) {
			t.Fatalf("chose %q, want %s", textsOf(r.Cases), want)
		}
	}
}

func TestARowIsPreferredUnlessItsCaseNeedsATestAnyway(t *testing.T) {
	s := testSearcher(t)
	for mutants, wantRow := range map[string]bool{"1 2": true, "1": false} {
		row := s.killing("1.2.3", "1", 0, mutants)
		row.Row = &tables.Row{Test: "TestMajor"}
		if chosen := s.choose([]*Case{s.killing("1.2.3", "1", 0, "1 2"), row}); len(chosen) != 1 || (chosen[0].Row != nil) != wantRow {
			t.Errorf("with a row that kills %s, chose %+v", mutants, chosen)
		}
	}
}

func TestOneMoreCheckTakesThePlaceOfACase(t *testing.T) {
	s := testSearcher(t)
	length := executor.Observation{Subject: -1, Path: ".Len", Value: value{Kind: executor.Literal, Type: executor.IntType, Text: "5"}}
	first, second := s.killing("1.2.3", "1", 0, "1 2"), s.killing("10.20.30", "10", 0, "3")
	s.noteDifference(first, &hunt{Target: second.Kills[0], found: second}, &difference{in: []executor.Observation{length}})
	if chosen := s.choose([]*Case{first, second}); len(chosen) != 1 || len(chosen[0].Kills) != 3 || !has(chosen[0].Checks, length) {
		t.Errorf("chose %+v, want the first case with one more check", chosen)
	}
	other := length
	other.Value.Text = "6"
	if s.noteDifference(first, &hunt{Target: s.killing("", "", 0, "5").Kills[0], found: second}, &difference{in: []executor.Observation{other}}); len(first.extras) != 1 {
		t.Errorf("one cell would have to hold both of %+v", first.extras)
	}
	// The check is left out again if a case that is needed anyway kills the mutant.
	second.Kills = append(second.Kills, s.killing("", "", 0, "4").Kills...)
	if chosen := s.choose([]*Case{first, second}); len(chosen) != 2 || len(chosen[0].Checks)+len(chosen[1].Checks) != 2 {
		t.Errorf("chose %+v, want both cases with one check each", chosen)
	}
}

func TestACaseThatOnlyPinsTheDeclarationOfAnErrorIsLeftOut(t *testing.T) {
	s := testSearcher(t)
	c := s.failing("1")
	if !s.onlyRewords(c) {
		t.Error("a case whose mutants lie outside any function was kept")
	}
	if c.Kills[0].Declaration = s.subjectOf(c); s.onlyRewords(c) {
		t.Error("a case with a new input and a mutant in the function was left out")
	}
}

func TestAnOddRowMustKillMoreThanAPlainOne(t *testing.T) {
	s := testSearcher(t)
	for mutants, want := range map[string]int{"3": 2, "3 4": 3} {
		cases := []*Case{s.killing("1.2.3", "1", 0, "1"), s.killing("2.2.3", "2", 0, "2"), s.killing("731.8642.975.3141.2718", "731", 0, mutants)}
		if got := len(s.choose(cases)); got != want {
			t.Errorf("where the odd one kills %s, %d cases were chosen, want %d", mutants, got, want)
		}
	}
}

func TestATestWithoutChecksMustKillMost(t *testing.T) {
	s := testSearcher(t)
	for mutants, want := range map[string]int{"1 2 3 4 5": 0, "1 2 3 4 5 6": 1} {
		c := s.killing("1.", "", 0, mutants)
		if c.Checks = nil; len(s.choose([]*Case{c})) != want {
			t.Errorf("where it kills %s, want %d cases", mutants, want)
		}
	}
}

func TestALoneCaseForAnErrorThatIsProvokedAlreadyIsLeftOut(t *testing.T) {
	s := testSearcher(t)
	c := s.failing("1 2")
	c.Kills[0].Reason = result.NotCaught
	if !s.isWorthATest([]*Case{c}) {
		t.Error("it was left out although no test infects one of its mutants")
	}
	if c.Kills[1].Reason = result.NotCaught; s.isWorthATest([]*Case{c}) {
		t.Error("it was kept although the tests infect all its mutants")
	}
}

func TestAnOddCaseDoesNotTakeThePlaceOfAPlainOne(t *testing.T) {
	s := testSearcher(t)
	cases := []*Case{s.killing("1.2.3", "1", 0, "1 2"), s.killing("2.2.3", "2", 0, "4"), s.killing("731.8642.975.3141.2718", "731", 0, "1 2 3")}
	if got, want := textsOf(s.choose(cases)), []string{"1.2.3", "2.2.3"}; !slices.Equal(got, want) {
		t.Errorf("chose %q, want %q", got, want)
	}
}

func TestANoIsWorthATestOnlyIfTheFunctionHasOthers(t *testing.T) {
	s := testSearcher(t)
	for status, want := range map[result.Status]bool{result.NotCovered: true, result.Survived: false} {
		c := s.killing("4.2.4", "false", 0, "1")
		c.Checks[0].Value.Type, c.Kills[0].Status = executor.BoolType, status
		if got := s.saysLittle(c); got != want {
			t.Errorf("%s: says little: %t", status, got)
		}
	}
}
