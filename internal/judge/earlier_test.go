package judge_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/wire"
)

// after starts a world as the edited form of another, whose verdicts reach it by way of JSON, as they would through the store.
func (w *world) after(t *testing.T, before *world) *world {
	t.Helper()
	before.start(t)
	w.start(t)
	var version *judge.Version
	viaJSON(t, judge.VersionOf(before.suite), &version)
	w.suite.Drifts, w.earlier = map[*judge.Version]*judge.Drift{version: judge.NewDrift(w.suite, version)}, map[byte]*judge.Earlier{}
	for _, site := range []byte("abc") {
		d := before.decide(before.caseOf(site))
		w.earlier[site] = &judge.Earlier{Verdict: d.Verdict, Versions: map[string]*judge.Version{"p": version}}
		viaJSON(t, d.Footings, &w.earlier[site].Footings)
	}
	return w
}

func viaJSON(t *testing.T, from, to any) {
	text, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(text, to)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// expectStanding wants a verdict that is reused, without any trial.
func (w *world) expectStanding(site byte, want string) {
	w.t.Helper()
	if w.expect(site, want, ""); !w.last.Reused || w.last.Outdated != "" {
		w.t.Errorf("%c is not reused: %s", site, w.last.Outdated)
	}
}

func (w *world) expectOutdated(site byte, want, why string, runs ...string) {
	w.t.Helper()
	if w.expect(site, want, runs...); w.last.Reused || !strings.HasPrefix(w.last.Outdated, why) {
		w.t.Errorf("%c: reused: %t, since %q; want %q", site, w.last.Reused, w.last.Outdated, why)
	}
}

func runsClean(site byte) func(*process) { return clean(func(p *process) { p.mutated(site) }) }

// threeTests kill a, and let b and c survive. Only with b is the helper run.
func threeTests(more ...test) []test {
	return append([]test{
		{name: "TestA", body: clean(checks('a'))},
		{name: "TestB", body: clean(func(p *process) {
			if p.mutated('b') {
				p.enter("helper")
			}
		})},
		{name: "TestC", body: runsClean('c')},
	}, more...)
}

const killedA, survivedB, survivedC = "killed/test-failed p.TestA", "survived/not-caught p.TestB", "survived/not-caught p.TestC"

func TestAnEditVoidsOnlyTheVerdictsWhoseTestsRanIt(t *testing.T) {
	edited := func(function string) *world {
		return (&world{tests: threeTests(), bodies: map[string]string{function: "println()"}}).after(t, &world{tests: threeTests()})
	}
	w := edited("helper")
	w.expectStanding('a', killedA)
	w.expectOutdated('b', survivedB, "helper, which its tests ran,")
	w.expectStanding('c', survivedC)

	w = edited("a")
	w.expectOutdated('a', killedA, "a, in which it lies,")
	w.expectStanding('b', survivedB)

	w = edited("TestA")
	w.expectOutdated('a', killedA, "TestA, or what other tests")
	w.expectStanding('c', survivedC)

	edited("TestC").expectOutdated('c', survivedC, "TestC may notice it", "!TestC")
	(&world{tests: threeTests(), more: "func init() {}"}).after(t, &world{tests: threeTests()}).expectOutdated('a', killedA, "an initialiser")
}

func TestAKillStandsIfTheEditedCodeRunsOnlyAfterTheFailure(t *testing.T) {
	edited := func(body func(*process)) *world {
		tests := []test{{name: "TestA", body: clean(body)}}
		return (&world{tests: tests, bodies: map[string]string{"helper": "println()"}}).after(t, &world{tests: tests})
	}
	edited(func(p *process) {
		if checks('a')(p); p.failure == "" {
			p.enter("helper")
		}
	}).expectStanding('a', killedA)
	edited(func(p *process) { p.enter("helper"); checks('a')(p) }).expectOutdated('a', killedA, "helper, which its tests ran,")
}

func TestASurvivorMeetsOnlyTheTestsThatRunTheEditedCode(t *testing.T) {
	tests := func(isStrict bool) []test {
		return []test{
			{name: "TestApart", body: runsClean('a')},
			{name: "TestHelped", body: clean(func(p *process) { p.enter("helper"); p.failIf(p.mutated('a') && isStrict) })},
		}
	}
	edit := map[string]string{"helper": "println()"}
	w := (&world{tests: tests(false), bodies: edit}).after(t, &world{tests: tests(false)})
	w.expectOutdated('a', "survived/not-caught p.TestApart p.TestHelped", "TestHelped may notice it", "!TestHelped")
	w = (&world{tests: tests(true), bodies: edit}).after(t, &world{tests: tests(false)})
	w.expectOutdated('a', "killed/test-failed p.TestHelped", "TestHelped may notice it")
}

func TestASurvivorMeetsTheWholeSuiteIfAChangedTestSetsStateWithIt(t *testing.T) {
	tests := func(isNoticed bool) []test {
		return []test{
			{name: "TestSets", body: sets(1, func(p *process) { p.enter("helper"); p.mutated('a') })},
			{name: "TestReadsByPointer", body: clean(func(p *process) { p.failIf(isNoticed && p.hasMutant() && slices.Contains(p.ran, "TestSets")) })},
		}
	}
	w := (&world{tests: tests(true), bodies: map[string]string{"helper": "println()"}}).after(t, &world{tests: tests(false)})
	w.expectOutdated('a', "killed/test-failed p.TestReadsByPointer", "TestSets may notice it")
}

func TestATimeoutFallsWithTheCostOfItsTest(t *testing.T) {
	tests := []test{{name: "TestA", body: clean(func(p *process) {
		if p.stopIf(p.mutated('a'), result.Steps); p.failure == "" {
			p.enter("helper")
		}
	})}}
	w := (&world{tests: tests, bodies: map[string]string{"helper": "println()"}}).after(t, &world{tests: tests})
	w.expectOutdated('a', "timeout/steps p.TestA", "TestA runs code that has changed")
}

func TestAVerdictThatStandsKeepsItsFooting(t *testing.T) {
	w := (&world{tests: threeTests(test{name: "TestNew", body: runsClean('b')})}).after(t, &world{tests: threeTests()})
	for site, want := range map[byte]string{'a': "a TestA", 'b': "helper TestB TestNew", 'c': "TestC"} {
		var got []string
		for _, number := range w.decide(w.caseOf(site)).Footings["p"].Entered {
			got = append(got, w.functions()[number])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%c rests on %s, want %s", site, got, want)
		}
	}
}

func TestASurvivorMeetsOnlyTheNewTestsThatInfectIt(t *testing.T) {
	w := (&world{tests: threeTests(test{name: "TestNew", body: runsClean('b')}, test{name: "TestBetter", body: clean(checks('c'))})}).after(t, &world{tests: threeTests()})
	w.expectStanding('a', killedA)
	w.expectOutdated('b', survivedB+" p.TestNew", "TestNew may notice it", "!TestNew")
	w.expectOutdated('c', "killed/test-failed p.TestBetter", "TestBetter may notice it")

	w = (&world{tests: threeTests(test{name: "TestNew", body: runsClean('b')}), options: judge.Options{WholeSuite: true}}).after(t, &world{tests: threeTests()})
	w.expectOutdated('c', survivedC, "TestNew may notice it", "!all")
}

func TestATestThatIsGoneTakesItsVerdictsAlong(t *testing.T) {
	w := (&world{tests: threeTests()[1:2]}).after(t, &world{tests: threeTests()})
	w.expectOutdated('a', "not-covered", "TestA, or what other tests")
	if w.expect('c', "not-covered", ""); w.last.Reused {
		t.Error("another status counts as reused")
	}
}

func TestAKillByATestThatIsNoLongerTrustedFalls(t *testing.T) {
	w := (&world{tests: threeTests()}).after(t, &world{tests: threeTests()})
	w.suite.Trust.Adopt(judge.Experience{Flaky: []string{"TestA"}})
	w.expectOutdated('a', "undecided/flaky", "TestA is no longer trusted")
}

func TestAChangeReachesTheTestsThatMaySeeWhatItLeaves(t *testing.T) {
	reads := map[string]string{"TestA": "_ = v", "TestC": "_ = other"}
	setter := test{name: "TestSets", body: sets(1, func(*process) {})}
	with, without := slices.Insert(threeTests(), 0, setter), threeTests()
	for name, w := range map[string]*world{
		"added":   (&world{tests: with, bodies: reads}).after(t, &world{tests: without, bodies: reads}),
		"removed": (&world{tests: without, bodies: reads}).after(t, &world{tests: with, bodies: reads}),
	} {
		t.Log(name)
		w.expectOutdated('a', killedA, "TestA, or what other tests")
		w.expectStanding('c', survivedC)
	}
	(&world{tests: threeTests(setter), bodies: reads}).after(t, &world{tests: without, bodies: reads}).expectStanding('a', killedA)

	// Snapshots show nothing of a test that assigns the value which was there, nor of one that they cannot follow.
	resets := map[string]string{"TestA": "_ = v", "TestResets": "v = 0"}
	w := (&world{tests: slices.Insert(threeTests(), 0, test{name: "TestResets", body: runsClean('z')}), bodies: resets}).after(t, &world{tests: without, bodies: resets})
	w.expectOutdated('a', killedA, "TestA, or what other tests")
	w = (&world{tests: slices.Insert(threeTests(), 1, test{name: "TestBlind", body: func(*process) {}})}).after(t, &world{tests: without})
	w.expectStanding('a', killedA)
	w.expectOutdated('c', survivedC, "TestC may notice it", "!TestBlind+TestC")
}

func TestTestsThatChangePlacesCountAsChanged(t *testing.T) {
	swapped := threeTests()
	swapped[0], swapped[1] = swapped[1], swapped[0]
	w := (&world{tests: swapped}).after(t, &world{tests: threeTests()})
	w.expectOutdated('a', killedA, "TestA, or what other tests")
	w.expectStanding('c', survivedC)
}

func TestWhatAMutantLeavesBehindMeetsEveryNewTest(t *testing.T) {
	leaks := test{name: "TestLeaks", body: clean(func(p *process) {
		if p.mutated('a') {
			p.left["p.v"] = 1
		}
	})}
	notices := test{name: "TestNotices", body: clean(func(p *process) { p.failIf(len(p.leftBy["TestLeaks"]) > 0 && !slices.Contains(p.ran, "TestResets")) })}
	resets := test{name: "TestResets", body: runsClean('z')}
	w := (&world{tests: []test{leaks, notices}}).after(t, &world{tests: []test{leaks}})
	w.expectOutdated('a', "killed/test-failed p.TestNotices", "TestNotices may notice it")
	w = (&world{tests: []test{leaks, resets, notices}}).after(t, &world{tests: []test{leaks, notices}})
	w.expectOutdated('a', "survived/not-caught p.TestLeaks", "its kill rests on what one test leaves")

	// The new test is the one that leaks, so the old ones must run too.
	w = (&world{tests: []test{leaks, notices}}).after(t, &world{tests: []test{notices}})
	w.expectOutdated('a', "killed/test-failed p.TestNotices", "TestLeaks may notice it")
}

func TestANewTestRunsWithThoseThatShareItsState(t *testing.T) {
	bodies := map[string]string{"TestSets": "v = 1", "TestNew": "other = v", "TestReads": "_ = other"}
	old := []test{{name: "TestSets", body: runsClean('a')}, {name: "TestApart", body: runsClean('z')}, {name: "TestReads", body: runsClean('z')}}
	w := (&world{tests: slices.Insert(slices.Clone(old), 2, test{name: "TestNew", body: runsClean('z')}), bodies: bodies}).after(t, &world{tests: old, bodies: bodies})
	w.expectOutdated('a', "survived/not-caught p.TestSets", "TestNew may notice it", "!TestSets+TestNew+TestReads")
}

func TestAListOfFunctionsThatIsDamagedIsRefused(t *testing.T) {
	var got judge.Functions
	if viaJSON(t, judge.Functions{0, 3, 4, 70000}, &got); !slices.Equal(got, judge.Functions{0, 3, 4, 70000}) {
		t.Errorf("got %v", got)
	}
	for _, text := range []string{"*", "gA", "/////w8"} {
		if new(judge.Functions).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestWithoutAnySnapshotTheCodeSpeaksForTheTests(t *testing.T) {
	beside := func(tests []test, bodies map[string]string) *world {
		for i, test := range tests {
			tests[i].body = func(p *process) { test.body(p); p.left[wire.Goroutines] = 0 }
		}
		return &world{tests: tests, bodies: bodies}
	}
	added := func(bodies map[string]string) *world {
		return beside(slices.Insert(threeTests(), 0, test{name: "TestNew", body: runsClean('z')}), bodies).after(t, beside(threeTests(), bodies))
	}
	w := added(map[string]string{"b": "mu.Unlock()"})
	w.expectStanding('a', killedA)
	w.expectOutdated('b', survivedB, "TestNew may notice it")
	w.expectStanding('c', survivedC)
	added(map[string]string{"TestNew": `os.Setenv("A", "b")`}).expectOutdated('a', killedA, "TestA, or what other tests")
}
