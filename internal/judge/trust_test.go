package judge_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/judge"
	"github.com/gomut/gomut/internal/probe"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/selection/coverprofile"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

func TestFailingSuiteEndsTheRun(t *testing.T) {
	fails := func(p *process) { p.failIf(true); p.outcome.Output = "always wrong" }
	for w, want := range map[*world]int{
		{tests: []test{{name: "TestA", body: fails}}}:                    9,
		{tests: []test{{name: "TestA", cost: time.Minute, body: fails}}}: 3,
		{main: fails}: 9,
	} {
		err := w.open(t, "/m")
		tries := len(slices.DeleteFunc(w.log, func(r probe.Task) bool { return !r.Harness || r.Room != trial.Room{} }))
		culprit := "NAME"
		if len(w.tests) > 0 {
			culprit = "TestA"
		}
		ending := "-skip=" + culprit + ". If they pass under go test, they notice the scratch copy or the sandbox (see docs/safety.md):\nalways wrong"
		if fault.Code(err) != result.CodeTestsFail || !strings.HasSuffix(err.Error(), ending) || tries != want {
			t.Errorf("got %v after %d runs, want %d", err, tries, want)
		}
	}
}

func TestAFlakeIsFoundWheneverItFirstFails(t *testing.T) {
	// In the first run, in a repeat, and only once it is a killer.
	for _, c := range []struct {
		first int
		cost  time.Duration
	}{{1, 0}, {9, 0}, {3, 200 * ms}} {
		w := (&world{tests: []test{
			{name: "TestFlaky", cost: c.cost, body: func(p *process) {
				p.mutated('a')
				p.failIf(p.mutated('b') || p.mutated('z') || p.number >= c.first && (p.number-c.first)%3 == 0)
			}},
			{name: "TestSteady", body: checks('c')},
		}}).start(t)
		if d := w.decide(w.caseOf('a')); d.Label() != "survived/not-caught" {
			t.Errorf("%+v: a is %s", c, d.Label())
		}
		w.expect('b', "undecided/flaky")
		if w.last.Note != "only the flaky p.TestFlaky fails with it" || w.log[len(w.log)-1].Limits.Work != nil {
			t.Errorf("got %q", w.last.Note)
		}
		w.expect('c', "killed/test-failed p.TestSteady")
		w.expect('z', "undecided/flaky")
		if w.notices[0].Code != result.CodeFlakyTest || w.distrusted[0] != "TestFlaky" || len(w.suite.Trust.Notices()) != 1 {
			t.Errorf("got %q, and %q are distrusted", w.notices, w.distrusted)
		}
	}
}

// A test that asserts nothing and fails at random must not keep a kill, however long it or its suite takes.
func TestAFlakyTestKeepsNoKill(t *testing.T) {
	const mutants = 40
	for _, c := range []struct {
		rate        float64
		test, other time.Duration
	}{{0.2, 0, 2 * time.Second}, {0.05, 0, time.Minute}, {0.2, 2 * time.Second, 0}, {0.5, 10 * time.Second, 0}} {
		kept := 0
		for seed := range uint64(25) {
			random := rand.New(rand.NewPCG(seed, 1))
			w := &world{tests: []test{
				{name: "TestOther", cost: c.other, body: idle},
				{name: "TestFlaky", cost: c.test, body: func(p *process) { p.mutated('a'); p.failIf(p.number > 1 && random.Float64() < c.rate) }},
			}}
			w.start(t)
			kills := 0
			for range mutants {
				if w.decide(w.caseOf('a')).Status.Detected() {
					kills++
				}
			}
			if !slices.Contains(w.distrusted, "TestFlaky") {
				kept += kills
			}
		}
		if bound := 25 * mutants / 100; kept > bound || c.rate >= 0.2 && kept > 0 {
			t.Errorf("%+v: %d false kills stand", c, kept)
		}
	}
}

func TestAFlakeIsNotTakenForATestThatNeedsOthers(t *testing.T) {
	for name, c := range map[string]struct {
		cost    time.Duration // of the test, in a suite that takes 2 s more
		shares  bool
		failure result.Reason
		want    string // the first trials
		isFound bool
	}{
		"it is checked until it passes":   {failure: result.TestFailed, want: "!TestA TestA*4 ", isFound: true},
		"only while that is cheaper":      {cost: 1500 * ms, failure: result.TestFailed, want: "!TestA TestA*2 !all"},
		"not if a limit has stopped it":   {failure: result.Memory, want: "!TestA TestA !TestA !all"},
		"not if other trials may help it": {shares: true, failure: result.TestFailed, want: "!TestA all TestA !TestA all !all"},
	} {
		t.Run(name, func(t *testing.T) {
			failuresLeft := 4 // One is with the mutant.
			w := (&world{shares: c.shares, workers: 1, tests: []test{
				{name: "TestSlow", cost: 2 * time.Second, body: clean(idle)},
				{name: "TestA", cost: c.cost, body: clean(func(p *process) {
					if p.mutated('a'); p.Plan != nil && failuresLeft > 0 {
						failuresLeft--
						p.stopIf(true, c.failure)
					}
				})},
			}}).start(t)
			before := len(w.log)
			d := w.decide(w.caseOf('a'))
			if got := w.trials(before); d.Status != result.Survived || !strings.HasPrefix(got, c.want) {
				t.Errorf("it is %s after %q, want a survivor after %q", d.Label(), got, c.want)
			}
			if slices.Contains(w.distrusted, "TestA") != c.isFound {
				t.Errorf("%q are distrusted", w.distrusted)
			}
		})
	}
}

// TestRoll is steady after TestSeeds, and else depends on chance, with the mutant as without.
func TestATestThatIsSteadyOnlyAfterAnotherMakesNoFalseSurvivor(t *testing.T) {
	for isFirstCheckLucky, want := range map[bool]string{false: "killed/test-failed p.TestRoll", true: "undecided/flaky"} {
		checksAlone := 0
		w := (&world{tests: []test{
			{name: "TestSeeds", cost: 2 * time.Second, body: sets(1, idle)},
			{name: "TestRoll", body: clean(func(p *process) {
				switch isMutated := p.mutated('a'); {
				case len(p.ran) > 0:
					p.failIf(isMutated)
				case isMutated:
					p.failIf(checksAlone < 2)
				default:
					checksAlone++
					p.failIf(isFirstCheckLucky != (checksAlone == 1))
				}
			})},
		}}).start(t)
		w.expect('a', want)
	}
}

// The few passes that the probe can afford of a slow suite say little, so it is the runs of the test by itself that must expose it.
func TestAQuickFlakeInASlowSuiteIsFound(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := (&world{waits: true, startup: 4 * ms, tests: []test{
			{name: "TestSlow", cost: 2 * time.Second, body: clean(idle)},
			{name: "TestFlaky", body: clean(func(p *process) { p.mutated('a'); p.failIf(p.number > 2 && random.IntN(5) < 2) })},
		}}).start(t)
		for mutants := 0; len(w.distrusted) == 0; mutants++ {
			if mutants == 13 {
				t.Fatalf("with the seed %d, it is still trusted after %s", seed, w.trials(0))
			}
			w.decide(w.caseOf('a'))
		}
	}
}

func TestASlowTestIsTrustedByRepeatingItsQuickFailure(t *testing.T) {
	w := (&world{tests: []test{{name: "TestA", body: func(p *process) {
		p.failIf(p.mutated('a'))
		if p.failure == "" {
			p.outcome.Wall += 5 * time.Second
		}
	}}}}).start(t)
	w.expect('a', "killed/test-failed p.TestA", "!all*7")
}

func TestAFailureOfATestThatWaitsIsConfirmedInCalm(t *testing.T) {
	w := (&world{waits: true, tests: []test{{name: "TestA", cost: 30 * ms, body: func(p *process) {
		p.failIf(p.mutated('a') || p.mutated('b') && !p.calm)
	}}}}).start(t)
	w.expect('a', "killed/test-failed p.TestA")
	w.expect('b', "survived/not-caught p.TestA")
	w.expect('a', "killed/test-failed p.TestA", "!all*3")
	if !slices.Equal(w.calm[len(w.calm)-3:], []bool{false, true, true}) {
		t.Error("only the repeats must be calm")
	}
}

func TestAFailureThatComesAfterTheFirstClockIsAKill(t *testing.T) {
	w := (&world{waits: true, tests: []test{{name: "TestA", body: func(p *process) {
		if p.mutated('a') {
			p.outcome.Wall += min(time.Second, p.Limits.Clock)
			p.failIf(true)
			p.stopIf(p.Limits.Clock < time.Second, result.Clock)
		}
	}}}}).start(t)
	w.expect('a', "killed/test-failed p.TestA", "!all TestA !TestA*2")
}

func TestEveryMutantGetsAVerdictInTheEnd(t *testing.T) {
	reasons := []result.Reason{"", result.TestFailed, result.Clock, result.Panic}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		// Each world draws what the mutant does under each set of conditions, and keeps to that.
		var outcomes [8]result.Reason
		for i := range outcomes {
			outcomes[i] = reasons[random.IntN(len(reasons))]
		}
		bit := map[bool]int{true: 1}
		w := (&world{waits: seed%2 == 0, shares: seed%3 == 0, tests: []test{slow(), {name: "TestA", body: func(p *process) {
			if reason := outcomes[bit[p.calm]+2*bit[p.Watch]+4*bit[len(p.ran) > 0]]; p.mutated('a') {
				p.outcome.Wall += 400 * ms
				p.stopIf(reason != "", reason)
			}
		}}}}).start(t)
		before := len(w.log)
		if w.decide(w.caseOf('a')); len(w.log)-before > 100 {
			t.Errorf("with %q, it took %s", outcomes, w.trials(before))
		}
	}
}

func TestATrialThatIsRefusedItsPortIsRepeated(t *testing.T) {
	for refusals, want := range map[int][]result.Code{2: nil, 1000: {probe.ExclusiveNotice(&project.Suite{Package: &project.Package{}}).Code}} {
		w := (&world{tests: []test{{name: "TestA", body: func(p *process) {
			p.outcome.Effects, p.outcome.Network.FixedPortTests = trial.Effects{SharesState: true, SharesOnlyPorts: true}, []string{"TestA"}
			if p.mutated('a') && p.Access == probe.Private && refusals > 0 {
				refusals--
				p.outcome.Network.PortBusy = true
				p.failIf(true)
			}
		}}}}).start(t)
		w.expect('a', "survived/not-caught p.TestA")
		w.expectNotices(want...)
	}
}

func TestWhatNeedsAFlakyTestIsLeftOutToo(t *testing.T) {
	w := (&world{tests: []test{
		{name: "TestFlaky", body: func(p *process) { p.failIf(p.number == 1) }},
		{name: "TestNext", body: func(p *process) { p.mutated('a'); p.failIf(len(p.ran) == 0) }},
		{name: "TestSkips", body: func(p *process) { p.skipped = true }},
	}}).start(t)
	w.expect('a', "survived/not-caught")
	w.expect('b', "undecided/flaky", "") // TestNext has never been seen to its end.
	w.expectNotices(result.CodeFlakyTest, result.CodeNeedsSkippedTest, result.CodeTestsSkipped)
}

func TestAFlakyTestMainDecidesNothing(t *testing.T) {
	// One that fails by turns must not keep the probe going for ever either.
	for _, every := range []int{2, 3, 7} {
		for first := range every {
			w := (&world{
				main:  func(p *process) { p.failIf(p.mutated('c') || p.number%every == first) },
				tests: []test{{name: "TestA", body: func(p *process) { p.mutated('b'); p.failIf(p.mutated('a')) }}},
			}).start(t)
			for range every {
				w.expect('a', "killed/test-failed p.TestA")
				w.expect('b', "survived/not-caught p.TestA")
			}
			w.expect('c', "undecided/flaky", "!all*20")
			w.expectNotices(result.CodeFlakySetup)
		}
	}
}

func TestSensitiveTestsJudgeByRebuilding(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"cover": "mode: set\np/a.go:2.10,2.19 1 1\np/b.go:2.10,2.19 1 0\n"}
	for _, site := range sites {
		files[string(site)+".go"] = "package p\nfunc f() { _ = 0 }"
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	sensitive := func(p *process) { p.failIf(p.Harness || p.mutated('a')) }
	w := &world{tests: []test{{name: "TestAllocs", body: sensitive}, {name: "TestC", body: checks('c')}}}
	w.cover, _ = coverprofile.Read(filepath.Join(dir, "cover"))
	if err := w.open(t, dir); err != nil {
		t.Fatal(err)
	}
	w.expect('a', "killed/test-failed p.TestAllocs")
	if w.last.Note != "a test of p passes only without schemata" {
		t.Errorf("got %q", w.last.Note)
	}
	w.expect('b', "not-covered", "") // The cover profile spares it a rebuild.
	w.expect('c', "killed/test-failed p.TestC")
	if w.last.Rebuilt {
		t.Error("c was rebuilt")
	}
	w.expectNotices(result.CodeSchemataSensitive)

	w = (&world{tests: w.tests}).start(t)
	w.expect('b', "survived/not-caught", "all !all") // Without one, nobody knows whether the test runs it.

	w = (&world{main: sensitive, tests: []test{{name: "TestB", body: runs('b')}}}).start(t)
	w.expect('a', "killed/test-failed p.TestMain")
	w.expect('b', "survived/not-caught", "!all")
	w.expectNotices(result.CodeSuiteNeedsRebuild)
}

func TestASlowSuiteIsNotRepeatedForATestThatNeedsAPlainBuild(t *testing.T) {
	w := &world{tests: []test{
		{name: "TestFrames", body: func(p *process) { p.failIf(p.Harness) }},
		{name: "TestSlow", cost: time.Minute, body: idle},
	}}
	if err := w.open(t, "/m"); err != nil {
		t.Fatal(err)
	}
	w.expectNotices(result.CodeSchemataSensitive)
	if wasted := slices.DeleteFunc(w.log, func(r probe.Task) bool { return r.Plan != nil || len(r.Skip) > 0 || !r.Harness }); len(wasted) != 1 {
		t.Errorf("the suite ran %d times with the test that fails", len(wasted))
	}
}

func TestASuiteGetsTheLeastRoomThatItNeeds(t *testing.T) {
	if !sandbox.CanConfine() {
		t.Skip("without Landlock nothing is denied")
	}
	t.Setenv("HOME", "/home/user")
	temp := filepath.Join(trial.SystemTemp()[0], "shared")
	for _, c := range []struct {
		needs   trial.Room
		kind    trial.InputKind
		name    string
		notices []result.Code
	}{
		{trial.Room{Home: true}, trial.Variable, "HOME", nil},
		{trial.Room{Home: true}, trial.Open, "/home/user/.rc", nil},
		{trial.Room{Temp: trial.BesideCode}, trial.Open, temp, nil},
		{trial.Room{Temp: trial.WholeTemp}, "", temp, []result.Code{result.CodeTempHoldsCode}},
		{trial.Room{InPlace: true}, trial.Unseen, "", nil},
	} {
		w := (&world{tests: []test{{name: "TestA", body: func(p *process) {
			if c.kind == "" {
				p.outcome.Denied = c.name
			} else {
				p.outcome.Inputs.Add(c.kind, c.name)
			}
			p.mutated('a')
			p.failIf(c.needs.Home && !p.Room.Home || p.Room.Temp < c.needs.Temp || c.needs.InPlace && !p.Room.InPlace)
		}}}}).start(t)
		w.expect('a', "survived/not-caught p.TestA")
		w.expect('z', "survived/not-caught", "all !all")
		if last := w.log[len(w.log)-1]; last.Room != c.needs || (last.Access == probe.Shared) != (c.needs.Temp != trial.NoTemp) {
			t.Errorf("got %+v with access %d, want %+v", last.Room, last.Access, c.needs)
		}
		w.expectNotices(c.notices...)
	}
}

func TestAConfinedTestLeavesItsMutantsOpen(t *testing.T) {
	denied := func(p *process) { p.reach('a', false); p.failIf(true); p.outcome.Denied = "/srv/out" }
	w := (&world{tests: []test{{name: "TestWrites", body: denied}, {name: "TestB", body: runs('b')}}}).start(t)
	w.expect('a', "undecided/sandbox", "")
	w.expect('b', "survived/not-caught p.TestB")
	w.expect('c', "undecided/sandbox", "") // The test may reach it after the write.
	w.expect('z', "undecided/sandbox")
	w.expectNotices(result.CodeSandboxDenied)
	if err := (&world{main: denied}).open(t, "/m"); fault.ExitCode(err) != 3 || !strings.Contains(err.Error(), "/srv/out, which --allow-write permits") {
		t.Errorf("got %v", err)
	}
}

func TestKillsInASharingSuiteAreChecked(t *testing.T) {
	var clashes int
	var portBusy bool
	sharing := func(workers int) *world {
		clashes, portBusy = 0, false
		return (&world{shares: true, workers: workers, tests: []test{
			{name: "TestA", body: func(p *process) {
				p.mutated('b')
				clashes--
				p.outcome.Network.PortBusy = clashes >= 0 && portBusy
				p.failIf(p.mutated('a') || clashes >= 0)
			}},
			{name: "TestB", body: idle},
		}}).start(t)
	}

	w := sharing(2)
	w.expect('a', "killed/test-failed p.TestA", "!all TestA !all")
	w.expectNotices()
	clashes = 1
	w.expect('b', "survived/not-caught p.TestA", "!all TestA !all*2")
	w.expectNotices(result.CodeSerial)
	if !slices.Contains(w.distrusted, "TestA") {
		t.Errorf("the earlier kill stands: only %q are distrusted", w.distrusted)
	}
	w.expect('a', "killed/test-failed p.TestA")
	if w.log[len(w.log)-1].Access != probe.Exclusive {
		t.Error("the suite still runs beside others")
	}

	w = sharing(2)
	clashes, portBusy = 1, true
	w.expect('b', "survived/not-caught p.TestA", "!all*2")
	w.expectNotices(result.CodeSerial)

	w = sharing(2)
	clashes = 2
	w.expect('b', "survived/not-caught p.TestA", "!all TestA !all")
	w.expectNotices(result.CodeSerial)

	w = sharing(1)
	clashes = 3 // A failing run cleans up.
	w.expect('b', "survived/not-caught p.TestA", "!all all*3 !all")
	clashes = 99
	w.expect('b', "undecided/"+string(result.SharedState), "!all all*3")
	w.expectNotices()
}

func TestAPassBesideOtherTrialsIsVoidOnceTheyClash(t *testing.T) {
	// The first failure is a clash, and so is the pass that follows it: another trial writes what the mutant does not.
	isFirst := true
	w := (&world{shares: true, tests: []test{{name: "TestA", body: func(p *process) {
		if p.mutated('a') {
			p.failIf(isFirst || p.Access == probe.Exclusive)
			isFirst = false
		}
	}}}}).start(t)
	w.expect('a', "killed/test-failed p.TestA")
	w.expectNotices(result.CodeSerial)
}

func TestAClashIsRememberedInAnotherBuild(t *testing.T) {
	w := (&world{shares: true, tests: []test{{name: "TestA", body: checks('a')}}}).start(t)
	w.suite.Trust.BecomeExclusive()
	later := judge.NewTrust(w.suite.Profile, 2)
	if change := later.Adopt(w.suite.Trust.Experience()); later.Access() != probe.Exclusive || change.Clashed || len(change.Distrusted) > 0 {
		t.Errorf("got the access %d, after %+v", later.Access(), change)
	}
}

func TestAClashInTheProbeIsNoFlake(t *testing.T) {
	for _, number := range []int{1, 2} {
		w := (&world{shares: true, tests: []test{{name: "TestA", body: func(p *process) { p.failIf(p.mutated('a') || p.number == number) }}}}).start(t)
		w.expect('a', "killed/test-failed p.TestA")
		w.expectNotices(result.CodeSerial)
	}
}

func TestAccessFollowsWhatTheRunsDid(t *testing.T) {
	listen := func(p *process, port int) { p.outcome.Network.Ports = map[int]bool{port: true} }
	for name, c := range map[string]struct {
		use  func(*process)
		want probe.Access
	}{
		"a free port":             {func(p *process) { listen(p, p.number); p.outcome.Effects.SharesState = false }, probe.Private},
		"a call out, once":        {func(p *process) { p.outcome.Effects.SharesState = p.number == 3 }, probe.Shared},
		"a fixed port":            {func(p *process) { listen(p, 80) }, probe.Exclusive},
		"a port for its worker":   {func(p *process) { listen(p, 80); p.outcome.Inputs.Add(trial.Variable, "GOMUT_WORKER") }, probe.Shared},
		"a test that is left out": {func(p *process) { p.outcome.Effects.SharesState = false; p.failIf(p.Harness) }, probe.Shared},
	} {
		w := (&world{shares: true, tests: []test{{name: "TestA", body: func(p *process) {
			p.mutated('a')
			p.outcome.Effects.SharesState = false
		}}, {name: "TestB", body: func(p *process) {
			p.outcome.Effects.SharesState = true
			c.use(p)
		}}}}).start(t)
		if got := w.suite.Profile.Access; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestAStoredProfileMustBeSeenToPassAgain(t *testing.T) {
	isBroken := false
	w := (&world{main: func(p *process) { p.failIf(isBroken) }, tests: []test{{name: "TestA", body: checks('a')}}}).start(t)
	stored, experience := *w.suite.Profile, w.suite.Trust.Experience()
	stored.Passes = 0
	reload := func() {
		w.suite.Trust = judge.NewTrust(&stored, 2)
		w.suite.Trust.Adopt(experience)
	}
	reload()
	w.expect('a', "killed/test-failed p.TestA", "!all all")
	reload()
	isBroken = true
	w.expect('a', "undecided/flaky")
}

// Hundreds of survivors meet each test, so even one that has passed often enough will now and then fail with one of them.
func TestARareFlakeKillsNoSurvivor(t *testing.T) {
	for name, c := range map[string]struct{ waits, infects bool }{"it does not run the mutant": {}, "it sleeps": {true, true}} {
		failures := 0
		w := (&world{waits: c.waits, tests: []test{
			{name: "TestRare", cost: 2 * ms, body: func(p *process) {
				p.reach('a', c.infects)
				if p.hasMutant() && failures == 0 {
					failures++
					p.failIf(true)
				}
			}},
			{name: "TestOther", body: func(p *process) { p.mutated('a') }},
		}}).start(t)
		w.note(w.suite.Trust.Adopt(judge.Experience{Passes: map[string]int{"": probe.SteadyRuns}}))
		if d := w.decide(w.caseOf('a')); d.Status != result.Survived || failures != 1 {
			t.Errorf("%s: a is %s, after %d failures", name, d.Label(), failures)
		}
	}
}
