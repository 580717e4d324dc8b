package judge_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/wire"
)

func TestStateThatOnlyTheMutantLeadsATestToReadCounts(t *testing.T) {
	bodies := map[string]string{"helper": "_ = v"}
	setter := test{name: "TestSets", body: sets(1, func(*process) {})}
	reader := test{name: "TestReads", body: clean(func(p *process) {
		if p.mutated('a') {
			p.enter("helper")
			p.failIf(slices.Contains(p.ran, "TestSets"))
		}
	})}
	const why = "helper, which its tests ran, may use"
	with, without := []test{setter, reader}, []test{reader}
	(&world{tests: with, bodies: bodies}).after(t, &world{tests: without, bodies: bodies}).expectOutdated('a', "killed/test-failed p.TestReads", why)
	(&world{tests: without, bodies: bodies}).after(t, &world{tests: with, bodies: bodies}).expectOutdated('a', "survived/not-caught p.TestReads", why)
}

func TestANewTestThatStraysIntoSharedStateIsNotEnough(t *testing.T) {
	strays := func(isWrong func(*process) bool) test {
		return test{name: "TestNew", body: clean(func(p *process) {
			if p.mutated('a') {
				p.enter("helper")
				p.failIf(isWrong(p))
			}
		})}
	}
	setter := test{name: "TestSets", body: sets(1, idle)}
	bodies := map[string]string{"helper": "_ = v"}
	reader := strays(func(p *process) bool { return slices.Contains(p.ran, "TestSets") })
	w := (&world{tests: []test{setter, reader}, bodies: bodies}).after(t, &world{tests: []test{setter}, bodies: bodies})
	w.expectOutdated('a', "killed/test-failed p.TestNew", "TestNew may notice it")

	// Another test changes the same variable, but not the one that runs here.
	for name, c := range map[string]struct {
		helper string
		left   map[string]uint64
	}{"by an assignment": {helper: "v = 2"}, "as a snapshot shows": {left: map[string]uint64{"p.v": 2}}} {
		t.Log(name)
		bodies := map[string]string{"helper": c.helper}
		writer := strays(func(p *process) bool { maps.Copy(p.left, c.left); return false })
		old := []test{{name: "TestNotices", body: clean(func(p *process) { p.failIf(p.hasMutant() && slices.Contains(p.ran, "TestNew")) })}, setter}
		w := (&world{tests: append([]test{writer}, old...), bodies: bodies}).after(t, &world{tests: old, bodies: bodies})
		w.expectOutdated('a', "killed/test-failed p.TestNotices", "TestNew may notice it")
	}
}

func TestAStrayCountsEvenIfItAlsoRunsAtTheStart(t *testing.T) {
	bodies, atStart := map[string]string{"helper": "_ = v"}, func(p *process) { p.enter("helper") }
	reader := test{name: "TestReads", body: clean(func(p *process) {
		if p.mutated('a') {
			p.enter("helper")
			p.failIf(slices.Contains(p.ran, "TestSets"))
		}
	})}
	w := (&world{main: atStart, tests: []test{{name: "TestSets", body: sets(1, idle)}, reader}, bodies: bodies}).after(t, &world{main: atStart, tests: []test{reader}, bodies: bodies})
	w.expectOutdated('a', "killed/test-failed p.TestReads", "helper, which its tests ran, may use")
}

func TestAFunctionThatATestRunsByChanceIsNotForgotten(t *testing.T) {
	tests := func(byChance, isStrict bool) []test {
		return []test{{name: "TestA", body: clean(func(p *process) {
			if p.mutated('a') || byChance {
				p.enter("helper")
			}
			p.failIf(p.mutated('a') && isStrict)
		})}}
	}
	w := (&world{tests: tests(false, true), bodies: map[string]string{"helper": "println()"}}).after(t, &world{tests: tests(true, false)})
	w.expectOutdated('a', killedA, "TestA may notice it")

	// A verdict that outlasts some other edit must name the function, since the new profile does not.
	w = (&world{tests: tests(false, false)}).after(t, &world{tests: tests(true, false)})
	w.expectStanding('a', "survived/not-caught p.TestA")
	if got := w.last.Footings["p"].Entered; !slices.Contains(got, int32(slices.Index(w.functions(), "helper"))) {
		t.Errorf("it rests only on %v", got)
	}
}

func TestWhatAChangedKillerUsedToRunCountsAsAStray(t *testing.T) {
	killer := func(runsHelper bool) test {
		return test{name: "TestA", body: clean(func(p *process) {
			if p.mutated('a') {
				p.enter("helper")
				p.failIf(!slices.Contains(p.ran, "TestSets"))
			} else if p.enter("b"); runsHelper {
				p.enter("helper")
			}
		})}
	}
	before := &world{tests: []test{killer(true)}, bodies: map[string]string{"helper": "_ = v", "b": "helper()"}}
	w := (&world{tests: []test{{name: "TestSets", body: sets(1, idle)}, killer(false)}, bodies: map[string]string{"helper": "_ = v"}}).after(t, before)
	w.expectOutdated('a', "survived/not-caught p.TestA", "helper, which its tests ran, may use")
}

// straysInto returns the body of a test that runs the helper only with the mutant a, and then does more.
func straysInto(more func(*process)) func(*process) {
	return clean(func(p *process) {
		if p.mutated('a') {
			p.enter("helper")
			more(p)
		}
	})
}

func TestAParallelTestStraysIntoWhatRunsAtTheStart(t *testing.T) {
	reader := test{name: "TestReads", parallel: true, body: clean(func(p *process) {
		if p.mutated('a') {
			p.running = "" // That is how code is recorded while several tests run.
			p.enter("helper")
			p.failIf(!slices.Contains(p.ran, "TestSets"))
		}
	})}
	with := func(tests ...test) *world {
		atStart := func(p *process) { p.running = trial.BeforeTests; p.enter("helper") }
		return &world{main: atStart, tests: append(tests, test{name: "TestLast", body: clean(idle)}), bodies: map[string]string{"helper": "_ = v"}}
	}
	w := with(test{name: "TestSets", body: sets(1, idle)}, reader).after(t, with(reader))
	w.expectOutdated('a', "survived/not-caught p.TestReads", "helper, which its tests ran, may use")
}

func TestALeakingSurvivorFallsWithATestThatUndidTheLeak(t *testing.T) {
	adds, takesBack := test{name: "TestAdds", body: straysInto(idle)}, test{name: "TestTakesBack", body: straysInto(idle)}
	notices := test{name: "TestNotices", body: clean(func(p *process) { p.failIf(p.hasMutant() && slices.Equal(p.ran, []string{"TestAdds"})) })}
	bodies := map[string]string{"helper": "v++"}
	w := (&world{tests: []test{adds, notices}, bodies: bodies}).after(t, &world{tests: []test{adds, takesBack, notices}, bodies: bodies})
	w.expectOutdated('a', "killed/test-failed p.TestNotices", "TestTakesBack, or what other tests")
}

func TestALeakThatSnapshotsCannotPinOnTheMutantMeetsANewTest(t *testing.T) {
	const setenv = `os.Setenv("A", "b")`
	for name, c := range map[string]struct {
		left   string // by every test, with and without the mutant
		bodies map[string]string
	}{
		"a stray sets the environment":               {wire.Goroutines, map[string]string{"helper": setenv}},
		"a stray unlocks":                            {wire.Goroutines, map[string]string{"helper": "mu.Unlock()"}},
		"a stray sets what another test sets too":    {"", map[string]string{"helper": setenv}},
		"the mutant sets what another test sets too": {"", map[string]string{"a": setenv}},
	} {
		t.Run(name, func(t *testing.T) {
			with := func(tests ...test) *world {
				for i, test := range tests {
					tests[i].body = func(p *process) {
						if test.body(p); c.left != "" {
							p.left[c.left] = 0
						}
					}
				}
				return &world{tests: tests, bodies: c.bodies}
			}
			other := test{name: "TestOther", body: clean(func(p *process) { p.left[wire.Environment] = 1 })}
			leaks := test{name: "TestLeaks", body: straysInto(func(p *process) { p.left[wire.Environment] = 2 })}
			notices := test{name: "TestNotices", body: clean(func(p *process) { p.failIf(p.leftBy["TestLeaks"][wire.Environment] == 2) })}
			w := with(other, leaks, notices).after(t, with(other, leaks))
			w.expectOutdated('a', "killed/test-failed p.TestNotices", "TestNotices may notice it")
		})
	}
}

func TestWhatAKillerNoLongerRunsByChanceCountsAsAStray(t *testing.T) {
	killer := func(byChance bool) test {
		return test{name: "TestA", body: clean(func(p *process) {
			if p.mutated('a') || byChance {
				p.enter("helper")
			}
			p.failIf(p.mutated('a') && !slices.Contains(p.ran, "TestSets"))
		})}
	}
	bodies := map[string]string{"helper": "_ = v"}
	w := (&world{tests: []test{{name: "TestSets", body: sets(1, idle)}, killer(false)}, bodies: bodies}).after(t, &world{tests: []test{killer(true)}, bodies: bodies})
	w.expectOutdated('a', "survived/not-caught p.TestA", "helper, which its tests ran, may use")
}
