package judge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/trial/scratch"
)

func TestFailingSuiteEndsTheRun(t *testing.T) {
	fails := func(p *process) { p.failIf(true); p.outcome.Output = "always wrong" }
	for w, want := range map[*world]int{
		{tests: []test{{name: "TestA", body: fails}}}:                    5,
		{tests: []test{{name: "TestA", cost: time.Minute, body: fails}}}: 2,
		{main: fails}: 5,
	} {
		err := w.probe(t)
		retries := 0
		for _, r := range w.log {
			if r.Harness && r.Room == (trial.Room{}) {
				retries++
			}
		}
		culprit := "NAME"
		if len(w.tests) > 0 {
			culprit = "TestA"
		}
		ending := "-skip=" + culprit + ". If they pass under go test, they notice the scratch copy or the sandbox (see docs/safety.md):\nalways wrong"
		if fault.ExitCode(err) != 3 || !strings.HasSuffix(err.Error(), ending) || retries != want {
			t.Errorf("got %v after %d runs, want %d", err, retries, want)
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
		w.expect('a', map[bool]string{true: "survived/not-caught", false: "survived/not-caught p.TestFlaky"}[c.first == 1])
		if w.expect('b', "undecided/flaky"); w.last.Note != "only the flaky p.TestFlaky fails with it" {
			t.Errorf("got %q", w.last.Note)
		}
		if got := w.trials(len(w.log) - 20); got != "!all*20" || w.log[len(w.log)-1].Limits.Work != nil {
			t.Errorf("the flaky test had its say in %s", got)
		}
		w.expect('c', "killed/test-failed p.TestSteady")
		w.expect('z', "undecided/flaky")
		w.expectNotices("flaky: p.TestFlaky fails now and then")
		if _, notices := w.suite.Evidence(); len(notices) != 1 {
			t.Errorf("the notices to be stored are %q", notices)
		}
	}
}

func TestWhatNeedsAFlakyTestIsLeftOutToo(t *testing.T) {
	w := (&world{tests: []test{
		{name: "TestFlaky", body: func(p *process) { p.failIf(p.number == 1) }},
		{name: "TestNext", body: func(p *process) { p.mutated('a'); p.failIf(len(p.ran) == 0) }},
		{name: "TestSkips", body: func(p *process) { p.skipped = true }},
	}}).start(t)
	w.expect('a', "survived/not-caught")
	w.expectNotices("flaky: p.TestFlaky", "left out p.TestNext, which cannot pass without", "1 of 1 tests of p skipped themselves, and judge no mutant: TestSkips")
}

func TestAFlakyTestMainCannotKill(t *testing.T) {
	w := (&world{main: func(p *process) { p.mutated('b'); p.failIf(p.mutated('a') || p.number == 4) }}).start(t)
	w.expect('b', "not-covered", "!all")
	w.expect('a', "undecided/flaky", "!all")
	w.expectNotices("no test of p ran")
}

func TestSensitiveTestsJudgeByRebuilding(t *testing.T) {
	sensitive := func(p *process) { p.failIf(p.Harness || p.mutated('a')) }
	w := (&world{cover: "mode: set\np/a.go:2.10,2.19 1 1\np/b.go:2.10,2.19 1 0\n", tests: []test{{name: "TestAllocs", body: sensitive}, {name: "TestC", body: checks('c')}}}).start(t)
	w.expect('a', "killed/test-failed p.TestAllocs")
	if w.last.Note != "a test of p passes only without schemata" {
		t.Errorf("got %q", w.last.Note)
	}
	w.expect('b', "not-covered", "") // the profile spares it a rebuild
	if r := w.profiled; r.Binary != "covered" || r.Harness || r.Skip != nil || r.Args[1] != "-test.run=^TestAllocs$" || len(w.covered) != 1 {
		t.Errorf("the profile is of %q, by %+v", w.covered, r)
	}
	if w.expect('c', "killed/test-failed p.TestC"); w.last.Rebuilt {
		t.Error("c was rebuilt")
	}
	w.expectNotices("p.TestAllocs passes only without schemata")

	w = (&world{cover: "mode: set\np/b.go:9.1,9.2 1 0\n", tests: w.tests}).start(t)
	w.expect('b', "not-covered", "all !all") // but not one that does not fit

	w = (&world{main: sensitive, tests: []test{{name: "TestB", body: runs('b')}}}).start(t)
	w.expect('a', "killed/test-failed p.TestMain")
	w.expect('b', "survived/not-caught", "!all")
	w.expectNotices("the tests of p pass only without schemata")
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
		notices []string
	}{
		{trial.Room{Home: true}, trial.Variable, "HOME", nil},
		{trial.Room{Home: true}, trial.Open, "/home/user/.rc", nil},
		{trial.Room{Temp: trial.BesideCode}, trial.Open, temp, nil},
		{trial.Room{Temp: trial.WholeTemp}, "", temp, []string{"which also holds your code"}},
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
		if got := w.log[len(w.log)-1].Room; got != c.needs || w.suite.Stateful != (got.Temp != trial.NoTemp) {
			t.Errorf("got %+v, want %+v; stateful: %t", got, c.needs, w.suite.Stateful)
		}
		w.expectNotices(c.notices...)
	}
}

func TestAConfinedTestLeavesItsMutantsOpen(t *testing.T) {
	denied := func(p *process) { p.reach('a', false); p.failIf(true); p.outcome.Denied = "/srv/out" }
	w := (&world{tests: []test{{name: "TestWrites", body: denied}, {name: "TestB", body: runs('b')}}}).start(t)
	w.expect('a', "undecided/sandbox", "")
	w.expect('b', "survived/not-caught p.TestB")
	w.expect('z', "undecided/sandbox")
	w.expectNotices("left out p.TestWrites, which the sandbox does not let write to /srv/out")
	if err := (&world{main: denied}).probe(t); fault.ExitCode(err) != 3 || !strings.Contains(err.Error(), "/srv/out, which --allow-write permits") {
		t.Errorf("got %v", err)
	}
}

func TestKillsInAStatefulSuiteAreChecked(t *testing.T) {
	var clash func(*process) bool
	stateful := func(cost time.Duration, workers int) *world {
		clash = func(*process) bool { return false }
		return (&world{sockets: true, workers: workers, startup: cost, tests: []test{
			{name: "TestA", body: func(p *process) { p.mutated('b'); p.failIf(p.mutated('a') || clash(p)) }}, {name: "TestB", body: idle},
		}}).start(t)
	}
	times := func(n int, output string) func(*process) bool {
		return func(p *process) bool { p.outcome.Output = output; n--; return n >= 0 }
	}
	const serial = "disturb each other"

	w := stateful(ms, 2)
	w.expect('a', "killed/test-failed p.TestA", "!all TestA !all")
	w.expectNotices()
	clash = times(1, "")
	w.expect('b', "survived/not-caught p.TestA", "!all TestA !all")
	w.expectNotices(serial)
	w.expect('a', "killed/test-failed p.TestA", "!all all !all")

	w = stateful(time.Second, 2)
	if got := w.trials(0); got != "all*3" {
		t.Errorf("the probe took %s", got)
	}
	w.expect('a', "killed/test-failed p.TestA", "!all TestA")
	clash = times(1, "bind: address already in use")
	w.expect('b', "survived/not-caught p.TestA", "!all TestA !all")
	w.expectNotices(serial)

	w = stateful(ms, 2)
	clash = times(2, "")
	w.expect('b', "survived/not-caught p.TestA", "!all TestA !all")
	w.expectNotices(serial)

	w = stateful(ms, 1)
	clash = times(3, "") // a failing run cleans up
	w.expect('b', "survived/not-caught p.TestA", "!all all*3 !all")
	clash = times(99, "")
	w.expect('b', "undecided/"+string(result.SharedState), "!all all*3")
	w.expectNotices()
}

func TestAClashInTheProbeIsNoFlake(t *testing.T) {
	for _, number := range []int{1, 2} {
		w := (&world{sockets: true, tests: []test{{name: "TestA", body: func(p *process) { p.failIf(p.mutated('a') || p.number == number) }}}}).start(t)
		w.expect('a', "killed/test-failed p.TestA")
		w.expectNotices("disturb each other")
	}
}

func TestLinkedDataIsCopiedBeforeMarksCount(t *testing.T) {
	w := &world{}
	w.tests = []test{{name: "TestA", body: func(p *process) {
		p.outcome.Inputs.Add(trial.Stat, w.File("data"))
		if p.number > 1 { // a walk does not enter a link
			p.failIf(p.mutated('a'))
		}
	}}}
	w.prepare = func() {
		if err := os.Mkdir(w.File("data"), 0o777); err != nil {
			t.Fatal(err)
		}
		w.layout.Add(w.dir, scratch.Budget{})
	}
	w.start(t).expect('a', "killed/test-failed p.TestA")
}

func TestASuiteThatOnlyCallsItselfSharesNoState(t *testing.T) {
	private := func(port int) trial.Network { return trial.Network{Private: true, Ports: map[int]bool{port: true}} }
	for name, c := range map[string]struct {
		use                  func(*process)
		allowsMore, stateful bool
	}{
		"no socket":             {func(p *process) { p.outcome.Network.Private = true }, false, false},
		"a free port":           {func(p *process) { p.outcome.Network = private(p.number) }, false, false},
		"a fixed port":          {func(p *process) { p.outcome.Network = private(80) }, false, true},
		"a call out, once":      {func(p *process) { p.outcome.Network = private(p.number); p.outcome.Network.Private = p.number != 3 }, false, true},
		"a child":               {func(p *process) { p.outcome.Network = private(p.number); p.outcome.Inputs.Add(trial.Unseen, "") }, false, true},
		"a clash":               {func(p *process) { p.outcome.Network = private(p.number); p.failIf(p.number == 3) }, false, true},
		"places to write to":    {func(p *process) { p.outcome.Network.Private = true }, true, true},
		"tests that do not run": {func(p *process) { p.outcome.Network.Private = true; p.failIf(p.Harness) }, false, true},
	} {
		w := &world{sockets: true, allowsMore: c.allowsMore, tests: []test{{name: "TestA", body: runs('a')}, {name: "TestB", body: c.use}}}
		w.main = func(p *process) { p.outcome.Network.Private = true }
		if w.start(t); w.suite.Stateful != c.stateful {
			t.Errorf("%s: stateful is %t", name, !c.stateful)
		}
	}
}

func TestTestsThatKeepFailingAtRandomLeaveItOpen(t *testing.T) {
	w := &world{startup: time.Second}
	var suspect string // each fails on the mutant, and then once without it
	for i := range 11 {
		name := fmt.Sprint("Test", i)
		w.tests = append(w.tests, test{name: name, body: func(p *process) {
			if p.mutated('a') {
				suspect = name
			}
			p.failIf(suspect == name)
		}})
	}
	w.start(t).expect('a', "undecided/flaky")
	if got := w.suite.NumAside(); got != 10 {
		t.Errorf("%d tests were set aside", got)
	}
}

func TestASuiteThatRunsGoGetsItsWholeModule(t *testing.T) {
	for program, want := range map[string]bool{"/bin/go": true, "/bin/go.exe": true, "/bin/git": false} {
		w := &world{tests: []test{{name: "TestA", body: func(p *process) {
			p.outcome.Inputs.Add(trial.Open, program)
			p.outcome.Inputs.Add(trial.Stat, "/usr/go")
		}}}}
		w.prepare = func() {
			if err := os.MkdirAll(w.File("cmd/x"), 0o777); err != nil {
				t.Fatal(err)
			}
			w.layout.Add(w.dir, scratch.Budget{})
		}
		w.start(t)
		if _, isLinked := w.layout.LinkedDir(w.File("cmd/x")); w.suite.RunsGo != want || isLinked == want || (len(w.log) == 2) != want {
			t.Errorf("%s: runs go %t, linked %t, after %s", program, w.suite.RunsGo, isLinked, w.trials(0))
		}
	}
}
