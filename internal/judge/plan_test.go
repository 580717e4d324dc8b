package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
)

const ms = time.Millisecond

func unit(name string, cost, end time.Duration) *probe.Unit {
	u := &probe.Unit{Name: name, Cost: probe.Cost{Wall: cost, Steps: uint64(cost / ms)}, End: end}
	u.Test = u
	return u
}

func subtest(test *probe.Unit, name string) *probe.Unit {
	return &probe.Unit{Name: test.Name + "/" + name, Test: test, Cost: probe.Cost{Wall: ms}, End: test.End}
}

func names(plan []*probe.Unit) string {
	var all []string
	for _, u := range plan {
		all = append(all, u.Name)
	}
	return strings.Join(all, " ")
}

func TestCheapestPlan(t *testing.T) {
	table := unit("TestTable", 500*ms, 1000*ms)
	for want, candidates := range map[string][]candidate{
		"":                        {{unit("TestHeavy", 990*ms, 990*ms), 0.9}},
		"TestLate":                {{unit("TestHeavy", 900*ms, 900*ms), 0.5}, {unit("TestLate", ms, 1000*ms), 0.5}},
		"TestSure TestOther":      {{unit("TestOther", ms, 900*ms), 0.3}, {unit("TestSure", 2*ms, 950*ms), 0.8}},
		"TestTable/a TestTable/b": {{table, 0.9}, {subtest(table, "a"), 0.5}, {subtest(table, "b"), 0.4}},
		"TestTable":               {{table, 0.99}, {&probe.Unit{Name: "TestTable/dear", Test: table, Cost: table.Cost, End: table.End}, 0.1}},
		"TestTable/a TestB":       {{subtest(table, "a"), 0.6}, {unit("TestB", ms, 990*ms), 0.5}, {subtest(table, "b"), 0.4}},
		"TestA FuzzB ExampleC":    {{unit("TestA", ms, 990*ms), 0.5}, {unit("FuzzB", ms, 990*ms), 0.4}, {unit("TestD", ms, 990*ms), 0.35}, {unit("ExampleC", ms, 990*ms), 0.3}},
		"ExampleA":                {{unit("ExampleA", ms, 1000*ms), 0.9}, {unit("TestRunsFirst", ms, 900*ms), 0.5}},
	} {
		if got := names(cheapestPlan(candidates, 3*ms, 1003*ms)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if plan := cheapestPlan([]candidate{{unit("TestA", ms, 900*ms), 0.6}}, 2000*ms, 3000*ms); plan != nil {
		t.Errorf("a second start of a slow TestMain is planned: %s", names(plan))
	}
}

func TestAPlanStopsGrowing(t *testing.T) {
	alike := func(cost time.Duration) (candidates []candidate) {
		for i := range 12 {
			candidates = append(candidates, candidate{unit(fmt.Sprint("Test", i), cost, 900*ms), 0.3})
		}
		return candidates
	}
	// Each further test is less likely to kill than the last.
	for cost, want := range map[time.Duration]int{0: 8, 30 * ms: 5, 100 * ms: 3} {
		if plan := cheapestPlan(alike(cost), ms, 1000*ms); len(plan) != want {
			t.Errorf("at %s each: %s", cost, names(plan))
		}
	}
	early := []candidate{{unit("TestLate", 800*ms, 900*ms), 0.6}, {unit("TestFirst", ms, ms), 0.99}}
	if plan := cheapestPlan(early, 100*ms, 1000*ms); plan != nil {
		t.Errorf("the whole suite would begin with a sure kill, yet %s is planned", names(plan))
	}
}

func TestNearbyKillsCountMost(t *testing.T) {
	var h history
	a, b, unrun := unit("TestA", ms, ms), unit("TestB", ms, ms), unit("TestC", ms, ms)
	here := &result.Mutant{Function: "F", Line: 3}
	h.learn(nil, here, []*probe.Unit{a, b, unrun}, &trial.Outcome{Failure: result.TestFailed, Failed: []string{"TestB"}})
	chances := []float64{
		h.chance(a, here), h.chance(unrun, here), h.chance(b, &result.Mutant{Function: "G"}),
		h.chance(b, &result.Mutant{Function: "F", Line: 4}), h.chance(b, here), 1,
	}
	if !slices.IsSorted(chances) || len(slices.Compact(slices.Clone(chances))) != len(chances) {
		t.Errorf("the chances do not rise: %v", chances)
	}
}

func TestASubtestSharesItsKillWithItsTest(t *testing.T) {
	var h history
	table, m := unit("TestT", ms, ms), &result.Mutant{Function: "F", Line: 1}
	passed, killer, unrun := subtest(table, "ab"), subtest(table, "a"), subtest(table, "c")
	h.learn(nil, m, []*probe.Unit{table, passed, killer, unrun}, &trial.Outcome{
		Failure: result.TestFailed, Failed: []string{"TestT"}, Output: "--- FAIL: TestT (0.00s)\n    --- FAIL: TestT/a (0.00s)",
	})
	h.learn(nil, m, []*probe.Unit{passed, unrun}, &trial.Outcome{})
	h.learn(nil, m, []*probe.Unit{killer}, &trial.Outcome{Failure: result.Exit}) // outside any test
	h.learn(nil, m, nil, &trial.Outcome{})
	for unit, want := range map[*probe.Unit]record{table: {1, 1}, passed: {2, 0}, killer: {1, 1}, unrun: {1, 0}} {
		if got := h.records[place{unit: unit}]; got != want {
			t.Errorf("%s: got %v, want %v", unit.Name, got, want)
		}
	}
}

func TestAPlanIsGivenTheTimeOfItsTests(t *testing.T) {
	table := unit("TestT", 20*ms, 0)
	suite := &probe.Suite{Startup: probe.Cost{Wall: ms}, Whole: probe.Cost{Wall: time.Second}}
	if got := expectedWall(suite, []*probe.Unit{unit("TestA", 300*ms, 0), subtest(table, "a"), subtest(table, "b"), subtest(table, "c")}); got != 321*ms {
		t.Errorf("got %s", got)
	}
}

func TestUpTo(t *testing.T) {
	table := unit("TestT", ms, ms)
	plan := []*probe.Unit{subtest(table, "a"), subtest(table, "b"), unit("TestU", ms, ms), unit("TestV", ms, ms)}
	for n, want := range []int{2, 2, 3, 4, 4} {
		if got := upTo(plan, n); len(got) != want {
			t.Errorf("%d tests: got %s", n, names(got))
		}
	}
}

func TestStepLimitsGrowWithTheTestsBegun(t *testing.T) {
	cheap, dear, parallel := unit("TestCheap", ms, 0), unit("TestDear", 100*ms, 0), unit("TestParallel", ms, 0)
	parallel.Parallel = true
	suite := &probe.Suite{Startup: probe.Cost{Wall: ms, Steps: 5}, Whole: probe.Cost{Wall: time.Second, Steps: 1000}}
	for _, c := range []struct {
		tests, plan []*probe.Unit
		skipped     int
		want        []uint64
	}{
		{[]*probe.Unit{cheap, dear, cheap}, nil, 0, []uint64{10_050, 10_060, 11_060, 20_000}},
		{[]*probe.Unit{cheap, dear, cheap}, nil, 2, []uint64{11_060, 20_000}},
		{[]*probe.Unit{cheap}, nil, 5, []uint64{20_000}},
		{[]*probe.Unit{parallel, cheap}, nil, 0, []uint64{10_050, 20_000, 20_000}},
		{nil, []*probe.Unit{subtest(dear, "a"), subtest(dear, "b"), parallel}, 0, []uint64{10_050, 11_050, 11_060}},
	} {
		suite.Tests = c.tests
		var got []uint64
		for _, limit := range workLimits(suite, c.plan, c.skipped) {
			if got = append(got, limit.Steps); limit.CPU < 100*ms {
				t.Errorf("a limit of %s", limit.CPU)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s%s: got %d, want %d", names(c.tests), names(c.plan), got, c.want)
		}
	}
}
