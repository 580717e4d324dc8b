package probe

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/wire"
)

// The tests of package judge take the probe through whole runs; these check its parts.

const ms = time.Millisecond

type pool struct {
	Pool
	size       int
	codeInTemp bool
}

func (p pool) Size() int          { return p.size }
func (p pool) CodeIsInTemp() bool { return p.codeInTemp }

// A runner answers each request, which it keeps, with the next outcome, and then with passes of a millisecond.
type runner struct {
	trial.Runner
	outcomes []trial.Outcome
	requests []trial.Request
}

func (r *runner) Run(_ context.Context, request trial.Request) (*trial.Outcome, error) {
	outcome := trial.Outcome{Usage: sandbox.Usage{Wall: ms}}
	if r.requests = append(r.requests, request); len(r.outcomes) > 0 {
		outcome, r.outcomes = r.outcomes[0], r.outcomes[1:]
	}
	return &outcome, nil
}

func (*runner) Block() *wire.Block { return &wire.Block{Header: wire.Header{Steps: 7}} }

func failing(tests ...string) trial.Outcome {
	return trial.Outcome{Failure: result.TestFailed, Failed: tests}
}

// newSuite returns a suite that takes 1 ms to start, with tests of the given costs named TestA, TestB and so on.
func newSuite(costs ...time.Duration) *Suite {
	p := &Prober{
		Project: &project.Project{Go: &gocmd.Go{Flags: gocmd.Flags{Timeout: time.Hour}, Env: map[string]string{"GOROOT": "/tmp/go", "GOMODCACHE": "/tmp/mod"}}},
		Pool:    pool{size: 2}, Memory: 9, Notify: func(result.Code, string) {},
	}
	s := p.newSuite(&project.Suite{Package: &project.Package{Path: "p", Module: project.Module{Dir: "/tmp/m"}}}, "binary")
	s.Startup.Wall, s.Whole.Wall = ms, ms
	for i, cost := range costs {
		s.Whole.Wall += cost
		test := &Unit{Name: fmt.Sprintf("Test%c", 'A'+i), Index: i, Cost: Cost{Wall: cost}, End: s.Whole.Wall - ms}
		test.Test, s.Tests = test, append(s.Tests, test)
	}
	return s
}

func (s *Suite) reachMutants(n int) *Suite {
	for range n {
		s.reachOf(new(result.Mutant))
	}
	return s
}

func TestARequestExpectsTheTestsThatAreNotSetAside(t *testing.T) {
	s := newSuite(ms, ms, ms, 96*ms)
	s.setAside(Flaky, []string{"TestC", "TestA"})
	if s.setAside(Confined, []string{"TestA"}) || !slices.Equal(s.Aside(Flaky), []string{"TestA", "TestC"}) || s.NumAside() != 2 || s.Usable(s.Tests[0]) {
		t.Errorf("aside: %v", s.aside)
	}
	whole := s.Request(nil)
	if whole.Expect.Started != 2 || whole.Limits.Clock != time.Hour || whole.Limits.Memory != 9 || whole.Binary != "binary" || len(whole.Skip) != 2 {
		t.Errorf("whole: %+v", whole)
	}
	b := s.Tests[1]
	plan := s.Request([]*Unit{s.Tests[0], s.Tests[2], {Name: "TestB/x", Test: b}, {Name: "TestB/y", Test: b}})
	if plan.Expect.Started != 1 || plan.Limits.Clock != 3*time.Second {
		t.Errorf("plan: %+v", plan)
	}
}

func TestRepeatsTakeAQuarterOfWhatTheMutantsCould(t *testing.T) {
	for _, c := range []struct {
		whole            time.Duration
		mutants, workers int
		stateful         bool
		want             int
	}{
		{ms, 0, 2, false, 0}, {ms, 1, 2, false, 20}, {50 * ms, 1, 2, false, 3}, {50 * ms, 40, 2, false, 10}, {500 * ms, 99, 2, false, 4},
		{time.Minute, 1, 2, false, 1}, {time.Minute, 1, 2, true, 2}, {time.Minute, 1, 1, true, 1},
	} {
		s := newSuite(c.whole - ms).reachMutants(c.mutants)
		if s.Stateful, s.prober.Pool = c.stateful, (pool{size: c.workers}); s.repeats() != c.want {
			t.Errorf("%+v: got %d", c, s.repeats())
		}
	}
}

func TestRepeatsCorrectTheTimesOfTheColdRun(t *testing.T) {
	const unchanged = "100ms 1ms 60ms 99ms 99ms 8ms"
	for _, c := range []struct {
		repeats []time.Duration
		aside   []string
		want    string
	}{
		{[]time.Duration{40 * ms, 60 * ms}, nil, "50ms 500µs 30ms 49.5ms 49.5ms 4ms"},
		{[]time.Duration{40 * ms}, nil, unchanged},
		{[]time.Duration{400 * ms, 400 * ms}, nil, unchanged},
		{[]time.Duration{40 * ms, 60 * ms}, []string{"TestB"}, unchanged},
	} {
		s := newSuite(99 * ms)
		s.setAside(Flaky, c.aside)
		s.first.Wall, s.first.CPU, s.subtests = 100*ms, 60*ms, []*Unit{{Cost: Cost{Wall: 8 * ms}}}
		for _, wall := range append(c.repeats, s.first.Wall) {
			s.wholeRuns.add(wall)
		}
		s.rescale()
		if got := fmt.Sprint(s.Whole.Wall, s.Startup.Wall, s.first.CPU, s.Tests[0].Cost.Wall, s.Tests[0].End, s.subtests[0].Cost.Wall); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestParallelTestsRunAloneWhereThatPays(t *testing.T) {
	for _, c := range []struct {
		startup  time.Duration
		parallel int
		quick    bool
		want     int
	}{{100 * ms, 4, false, 4}, {101 * ms, 4, false, 0}, {ms, 5, false, 0}, {ms, 0, true, 6}} {
		s := newSuite(ms, ms, ms, ms, ms, ms).reachMutants(1)
		for _, test := range s.Tests[:c.parallel] {
			test.Parallel = true
		}
		if s.Startup.Wall, s.prober.EachAlone = c.startup, c.quick; len(s.toRunAlone()) != c.want {
			t.Errorf("%+v: got %d", c, len(s.toRunAlone()))
		}
	}

	s, took5 := newSuite(ms, ms, ms), trial.Outcome{Usage: sandbox.Usage{Wall: 5 * ms}}
	s.Tests[0].Parallel, s.Tests[2].Parallel = true, true
	w := &runner{outcomes: []trial.Outcome{took5, took5, failing("TestC")}}
	for i, want := range []string{"{4ms 7} true", "{1ms 0} true", "{1ms 0} false"} {
		err := s.probeAlone(t.Context(), w, s.Tests[i])
		if got := fmt.Sprint(s.Tests[i].Cost, s.Usable(s.Tests[i])); got != want || err != nil {
			t.Errorf("%s: got %s, %v", s.Tests[i].Name, got, err)
		}
	}
}

func TestAKillerEarnsTrustByTheCheapestRuns(t *testing.T) {
	slow := trial.Outcome{Usage: sandbox.Usage{Wall: 2 * time.Second}}
	for _, c := range []struct {
		name, killer string
		outcomes     []trial.Outcome
		trusted      bool
		alone, whole int
	}{
		{"a cheap test", "TestA", nil, true, 20, 0},
		{"a quarter of the suite", "TestB", nil, true, 0, 20},
		{"slow runs", "TestA", []trial.Outcome{slow, slow}, true, 2, 0},
		{"it needs another test", "TestA", []trial.Outcome{failing("TestA")}, true, 1, 20},
		{"it fails at random", "TestA", []trial.Outcome{{}, failing("TestA")}, false, 2, 0},
	} {
		s, w := newSuite(ms, 24*ms, 74*ms), &runner{outcomes: c.outcomes}
		s.erratic = true // which casts no doubt on a test
		trusted, err := s.Vouch(t.Context(), w, c.killer, false)
		whole := len(slices.DeleteFunc(slices.Clone(w.requests), func(r trial.Request) bool { return r.Plan != nil }))
		again, _ := s.Vouch(t.Context(), &runner{outcomes: []trial.Outcome{failing()}}, c.killer, false)
		if trusted != c.trusted || again != trusted || whole != c.whole || len(w.requests) != c.alone+c.whole || err != nil {
			t.Errorf("%s: trusted %t and then %t, after %d runs, %d of them whole; %v", c.name, trusted, again, len(w.requests), whole, err)
		}
	}
}

func TestWhatPassedIsForgottenWhenATestIsSetAside(t *testing.T) {
	s, w := newSuite(ms, ms), &runner{outcomes: []trial.Outcome{failing("TestA")}}
	passes := func() bool {
		ok, err := s.Passes(t.Context(), w, s.Tests[:1], trial.Limits{Clock: ms})
		return ok && err == nil
	}
	if first, second := passes(), passes(); first || second || len(w.requests) != 1 || w.requests[0].Limits.Clock != ms || !w.requests[0].FailFast {
		t.Errorf("requests: %+v", w.requests)
	}
	s.wholeRuns.add(ms)
	if s.setAside(Flaky, nil); passes() {
		t.Error("forgotten without a cause")
	}
	if s.setAside(Flaky, []string{"TestB"}); !passes() || s.wholeRuns.runs > 0 {
		t.Error("not forgotten")
	}
}

func TestOnlyTheTestsThatRecoverAreFlaky(t *testing.T) {
	for want, retries := range map[string][]trial.Outcome{
		"true [TestB] 2": {failing("TestA", "TestB", "TestC"), failing("TestA")},
		"false [] 4":     slices.Repeat([]trial.Outcome{failing("TestB", "TestA")}, 5),
	} {
		s, w := newSuite(ms, ms, ms), &runner{outcomes: retries}
		healed, err := s.retry(t.Context(), w, new(failing("TestA", "TestB")))
		if got := fmt.Sprint(healed, s.Aside(Flaky), len(w.requests)); got != want || err != nil || s.isSerial() {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestRoomsFollowWhatTheFailureTouched(t *testing.T) {
	if !sandbox.CanConfine() {
		t.Skip("without Landlock nothing is denied")
	}
	t.Setenv("HOME", "/home/user")
	for _, c := range []struct {
		room           trial.Room
		opened, denied string
		want           string
	}{
		{trial.Room{}, "/etc/x", "/srv/x", "[{false 0 true}]"},
		{trial.Room{}, "/tmp/m/x", "/tmp/m/y", "[{false 0 true}]"},
		{trial.Room{}, "/var/tmp/x", "", "[{false 2 false} {false 0 true}]"},
		{trial.Room{Home: true, Temp: trial.WholeTemp}, "", "", "[{true 2 true}]"},
		{trial.Room{InPlace: true}, "", "/home/user/x", "[{true 0 true}]"},
	} {
		s, failure := newSuite(), &trial.Outcome{Inputs: trial.Inputs{}, Denied: c.denied}
		failure.Inputs.Add(trial.Open, c.opened)
		if s.room = c.room; fmt.Sprint(s.roomsToTry(failure)) != c.want {
			t.Errorf("%+v: got %v", c, s.roomsToTry(failure))
		}
	}
	for want, inPlace := range map[bool][]trial.Outcome{true: {failing("TestA")}, false: {failing("TestA", "TestB"), failing()}} {
		for _, outcome := range inPlace {
			s := newSuite()
			if found, err := s.findRoom(t.Context(), &runner{outcomes: []trial.Outcome{outcome}}, new(failing("TestA", "TestB"))); found != want || s.room.InPlace != want || err != nil {
				t.Errorf("where %q fail: found %t, %v", outcome.Failed, found, err)
			}
		}
	}
}

func TestSharedFilesWithoutLandlock(t *testing.T) {
	home := filepath.FromSlash("/home/user")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for name, want := range map[string]bool{"/tmp/x": true, "/home/user/.rc": true, "/etc/hosts": false, "/tmp/m/x": false, "/tmp/go/x": false, "/tmp/mod/x": false} {
		inputs := trial.Inputs{}
		if inputs.Add(trial.Open, filepath.FromSlash(name)); newSuite().touchesSharedFiles(inputs) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}

func TestLongListsAreAbridged(t *testing.T) {
	names := strings.Split("abcdef", "")
	if got := abridge(names[:5]) + "|" + abridge(names); got != "a, b, c, d, e|a, b, c, d, e, ..." {
		t.Errorf("got %s", got)
	}
}
