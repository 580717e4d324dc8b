//go:build unix

package trial

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/gotool/project"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

// A bench is a pool for the module $D/m, in which shell scripts play the test binary of its package p.
type bench struct {
	*testing.T
	*Worker
	dir   string
	suite *project.Suite
	flags *gocmd.Flags
}

func newBench(t *testing.T) bench {
	b := bench{T: t, dir: fspath.Real(t.TempDir())}
	for _, name := range []string{"m/go.mod", "m/p/p.go", "outside/kept", "allowed/kept", "cache/kept"} {
		b.check(errors.Join(os.MkdirAll(filepath.Dir(b.at(name)), 0o777), os.WriteFile(b.at(name), []byte("original"), 0o666)))
	}
	b.suite = &project.Suite{Package: &project.Package{Dir: b.at("m/p"), Module: project.Module{Dir: b.at("m")}}}
	g := &gocmd.Go{Env: map[string]string{"GOROOT": "/goroot", "GOCACHE": b.at("cache"), "GOMODCACHE": b.at("modules"), "GOFLAGS": "-mod=mod"}}
	p := &project.Project{Go: g, Suites: []*project.Suite{b.suite}, Roots: result.Roots{"other": b.at("other")}}
	box, err := sandbox.Open("true") // no janitor is needed
	b.check(err)
	pool, err := NewPool(box, p, p.Suites, 2, []string{b.at("allowed")})
	b.check(err)
	t.Cleanup(func() { b.check(errors.Join(pool.Close(), box.Close())) })
	b.Worker, err = pool.Worker(3) // which its tests see as 1
	b.check(err)
	b.flags = &g.Flags
	return b
}

func (b bench) at(name string) string { return filepath.Join(b.dir, name) }

func (b bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// short writes $C for the worker's copy of the bench, $W and $T for its own and temporary directories, and $D for the bench's.
func (b bench) short(text string) string {
	return strings.NewReplacer(b.tree.Path(b.dir), "$C", b.runner.Dir, "$W", b.runner.Temp, "$T", b.dir, "$D").Replace(strings.TrimSpace(text))
}

func (b bench) run(script string, r Request) *Outcome {
	b.Helper()
	outcome, err := b.Worker.Run(b.Context(), b.request(script, r))
	b.check(err)
	return outcome
}

// request completes r with the bench's suite, and a binary that runs script.
func (b bench) request(script string, r Request) Request {
	b.Helper()
	r.Suite, r.Binary = b.suite, filepath.Join(b.TempDir(), "p.test")
	// A process that is forked while the file is open for writing would make it busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	b.check(os.WriteFile(r.Binary, []byte("#!/bin/sh\nD='"+b.dir+"'\n"+script), 0o777))
	return r
}

func (b bench) expectPrinted(script string, r Request, want string) {
	b.Helper()
	b.run(script, r)
	printed, err := b.WholeOutput()
	if got := b.short(string(printed)); got != want || err != nil {
		b.Errorf("%s\n got %s (%v)\nwant %s", script, got, err, want)
	}
}

func TestArguments(t *testing.T) {
	b := newBench(t)
	const args, always = `echo "$@"`, "-test.paniconexit0"
	b.expectPrinted(args, Request{}, always)
	b.expectPrinted(args, Request{Harness: true, Plan: []string{"TestA"}}, always)
	b.expectPrinted(args, Request{Trace: true}, always)
	b.expectPrinted(args, Request{Harness: true, Trace: true, Plan: []string{"TestA/x"}}, always)
	b.expectPrinted(args, Request{FailFast: true, Skip: []string{"TestA", "TestB"}, Args: []string{"-x"}}, always+" -test.failfast -test.skip=^TestA$|^TestB$ -x")
	*b.flags = gocmd.Flags{Run: "A", Skip: "Slow", Test: []string{"-test.short"}, Timeout: time.Second}
	b.expectPrinted(args, Request{Harness: true, Plan: []string{"TestA/x", "TestB"}}, always+" -test.run=A -test.skip=Slow -test.short")
	b.expectPrinted(args, Request{Skip: []string{"TestA"}}, always+" -test.run=A -test.skip=Slow|^TestA$ -test.short")
}

func TestOnlyASuiteThatCanAskForItsDeadlineHasOne(t *testing.T) {
	const always, args, method = "-test.paniconexit0", `echo "$@"; exit`, "\n\x00testing.(*T).Deadline\x00"
	benchOf := func(source string) bench {
		b := newBench(t)
		b.check(os.WriteFile(b.at("m/p/p.go"), []byte("package p\n"+source), 0o666))
		b.suite.Links = map[string]*project.Package{"p": {GoFiles: []string{b.at("m/p/p.go")}}}
		b.flags.Timeout = time.Second
		return b
	}
	benchOf("// t.Deadline()").expectPrinted(args+method, Request{}, always)
	b := benchOf("func f() { renamed.Deadline() }")
	b.expectPrinted(args, Request{}, always)
	for timeout, want := range map[time.Duration]string{0: "", time.Second: " -test.timeout=10m0s", time.Hour: " -test.timeout=1h0m0s"} {
		*b.flags = gocmd.Flags{Timeout: timeout}
		b.expectPrinted(args+method, Request{}, always+want)
	}
}

func TestAPassAfterAFailureIsRepeatedInFull(t *testing.T) {
	b := newBench(t)
	b.expectPrinted(`echo "--- FAIL: TestA (0s)" $2`, Request{FailFast: true}, "--- FAIL: TestA (0s)")
	b.expectPrinted(`echo "--- FAIL: TestA (0s)" $2; exit 1`, Request{FailFast: true}, "--- FAIL: TestA (0s) -test.failfast")
	b.expectPrinted(`echo "--- FAIL: TestA (0s)" $2`, Request{FailFast: true, Harness: true}, "--- FAIL: TestA (0s) -test.failfast")
}

func TestAListOfTestsThatDoesNotFitIsAnError(t *testing.T) {
	b := newBench(t)
	b.run("", Request{Plan: []string{strings.Repeat("x", wire.MaxPlanBytes)}, Turns: []string{strings.Repeat("x", wire.MaxTurnBytes)}})
	for _, r := range []Request{{Plan: []string{strings.Repeat("x", wire.MaxPlanBytes), "y"}}, {Turns: []string{strings.Repeat("x", wire.MaxTurnBytes), "y"}}} {
		if _, err := b.Worker.Run(t.Context(), b.request("", r)); err == nil || !strings.Contains(err.Error(), "too many tests") {
			t.Errorf("%d planned tests and %d turns: got %v", len(r.Plan), len(r.Turns), err)
		}
	}
}

func TestTheBlockHoldsOnlyTheLatestRequest(t *testing.T) {
	b := newBench(t)
	b.run("", Request{Harness: true, Mutant: "id", Plan: []string{"TestA/x", "TestB"}, Probe: true, Trace: true, Watch: true, FailFast: true})
	want := wire.Header{Magic: wire.Magic, Mutant: [wire.IDLen]byte{'i', 'd'}, PlanLen: 13, Probe: true, Trace: true, Watch: true, FailFast: true, Counting: true}
	if got := b.Block(); got.Header != want || string(got.Plan[:13]) != "TestA/x\nTestB" {
		t.Errorf("got %+v", got.Header)
	}
	b.run("", Request{})
	if b.Block().Header != (wire.Header{Magic: wire.Magic}) {
		t.Errorf("left: %+v", b.Block().Header)
	}
}

func TestEnvironment(t *testing.T) {
	b := newBench(t)
	for _, name := range []string{"GOMUT_MUTANT", "GOTMPDIR", "HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "GOFLAGS", "GOPATH"} {
		t.Setenv(name, "user")
	}
	const places = `echo $(pwd -P) $PWD $TMPDIR $TMP $TEMP $GOTMPDIR ${PATH%%:*} $GOMUT_WORKER $GOMUT_MUTANT`
	b.expectPrinted(places, Request{}, "$C/m/p $C/m/p $T $T $T /goroot/bin 1")
	b.expectPrinted(places, Request{Mutant: "id", Room: Room{InPlace: true}}, "$D/m/p $D/m/p $T $T $T /goroot/bin 1 id")
	const home = `echo $HOME $XDG_CACHE_HOME $XDG_CONFIG_HOME $XDG_DATA_HOME $XDG_STATE_HOME $GOPATH $GOFLAGS`
	b.expectPrinted(home, Request{}, "user user user user user user user")
	b.expectPrinted(home+" $GOCACHE $GOMODCACHE $GOENV", Request{Room: Room{Home: true}}, "$W/home off user $D/cache $D/modules off")
}

func TestDamageIsUndone(t *testing.T) {
	b, r := newBench(t), Request{Room: Room{Home: true}}
	const look = `cat p.go ../go.mod; ls . $TMPDIR $HOME | grep new; touch $TMPDIR/new $HOME/new`
	for _, damage := range []string{
		"echo damaged | tee p.go ../go.mod new", "rm -r $TMPDIR $HOME", "rm -r $TMPDIR; ln -s $D/outside $TMPDIR", "rm $HOME/new; chmod 500 $HOME",
	} {
		b.run(damage, r)
		b.expectPrinted(look+"; ls -ld $TMPDIR $HOME | cut -c-4", r, "originaloriginaldrwx\ndrwx")
	}
	if got, _ := os.ReadFile(b.at("m/go.mod")); string(got) != "original" {
		t.Errorf("the user's file holds %q", got)
	}
}

func TestAPatchReachesWhatATestBuilds(t *testing.T) {
	b := newBench(t)
	t.Setenv("GOFLAGS", "user")
	patch := map[string][]byte{b.at("m/p/p.go"): []byte("patched ")}
	b.expectPrinted(`cat p.go `+b.File("patched1.go")+" "+b.File("overlay.json")+`; echo " $GOFLAGS"`, Request{Patch: patch},
		`patched patched {"Replace":{"$D/m/p/p.go":"$W/patched1.go"}} -mod=mod '-overlay=$W/overlay.json'`)
	patch = map[string][]byte{b.at("modules/dep@v1/dep.go"): []byte("patched ")} // where the go command refuses overlays
	b.expectPrinted(`cat p.go; echo " $GOFLAGS"`, Request{Patch: patch}, "original user")
}

func TestRooms(t *testing.T) {
	if !sandbox.CanConfine() {
		t.Skip("without Landlock nothing is denied")
	}
	b := newBench(t)
	t.Setenv("HOME", b.at("home"))
	b.check(errors.Join(os.Mkdir(b.at("home"), 0o777), os.Mkdir(b.at("other"), 0o777), os.Mkdir(b.at("modules"), 0o777)))
	const tryAll = `for d in allowed cache modules outside home other m; do touch $D/$d/new 2>/dev/null && printf "$d "; done`
	b.expectPrinted(tryAll, Request{}, "allowed cache modules")
	b.expectPrinted(tryAll, Request{Room: Room{Temp: BesideCode}}, "allowed cache modules outside")
	b.expectPrinted(tryAll, Request{Room: Room{Temp: WholeTemp}}, "allowed cache modules outside home other m")
	b.expectPrinted("for d in null zero full random urandom; do : >/dev/$d; done", Request{}, "")
	if !b.pool.CodeIsInTemp() || !b.pool.HasSharedWritePaths() || b.pool.Size() != 2 {
		t.Errorf("the pool is %+v", b.pool)
	}
}

func TestOutcomes(t *testing.T) {
	b := newBench(t)
	ended, forever := Request{Expect: Progress{Ended: true}}, "echo begun; exec sleep 60"
	for _, c := range []struct {
		script  string
		request Request
		want    string
	}{
		{"echo PASS", ended, " [] "},
		{"", Request{Expect: Progress{Started: 1}}, " [] "},
		{"echo PASS", Request{Harness: true, Expect: Progress{Started: 1}}, "exit [] PASS\n[exit status 0 before the tests were over]"},
		{"", ended, "exit [] [exit status 0 before the tests were over]"},
		{"kill -9 $$", Request{}, "exit [] [ended by a signal]"},
		{"echo \"--- FAIL: TestA (0s) $PWD\"; echo '--- FAIL: TestB (0s)'; exit 1", ended, "test-failed [TestA TestB] --- FAIL: TestA (0s) $D/m/p\n--- FAIL: TestB (0s)"},
		{forever, Request{Limits: Limits{Clock: time.Millisecond, Memory: 1 << 40}}, "clock [] [stopped after"},
	} {
		o := b.run(c.script, c.request)
		if got := b.short(fmt.Sprint(o.Failure, " ", o.Failed, " ", strings.TrimPrefix(o.Output, "begun\n"))); !strings.HasPrefix(got, strings.TrimSpace(c.want)) || o.Wall == 0 {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
	if _, err := b.Worker.Run(t.Context(), Request{Suite: b.suite, Binary: b.at("missing")}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestWhatTheHarnessHasSeenDecides(t *testing.T) {
	b := newBench(t)
	r := Request{Suite: b.suite, Harness: true, Expect: Progress{Started: 2, Ended: true}}
	b.run("echo '--- FAIL: TestPrinted (0s)'; echo '--- FAIL: TestA (0s)'", r)
	kinds := map[byte]wire.Kind{'>': wire.StartRecord, '+': wire.PassRecord, '-': wire.FailRecord, '~': wire.SkipRecord}
	for _, c := range []struct {
		events string
		header wire.Header
		code   int
		want   string
	}{
		{">A +A >B ~B", wire.Header{Started: 2, Ended: true, Activated: true}, 0, "true  []"},
		{">A +A >B +B", wire.Header{Started: 2}, 0, "false exit []"},
		{">A +A", wire.Header{Started: 1, Ended: true}, 0, "false exit []"},
		{">A -A", wire.Header{Started: 1, Ended: true, Failed: true}, 0, "false  []"}, // TestMain has ignored the failure
		{">A +A >B -B -B >C -C", wire.Header{}, 1, "false test-failed [TestB TestC]"},
		{">B >C >D ~D", wire.Header{}, 2, "false exit [TestC]"},
		{">B >A +A", wire.Header{}, 2, "false test-failed [TestA]"}, // it has panicked since
	} {
		b.Block().Header = c.header
		for event := range strings.FieldsSeq(c.events) {
			wiretest.Event(b.Block(), kinds[event[0]], 0, "Test"+event[1:])
		}
		o := b.outcome(r, sandbox.Exit{Code: c.code}, &watchdog{disk: diskGauge{growth: 7}}, &observer{})
		if got := fmt.Sprint(o.Activated, " ", o.Failure, " ", o.Failed); got != c.want || o.Disk != 7 || (o.Culprit() == "") != (o.Failed == nil) {
			t.Errorf("%s: got %s, want %s", c.events, got, c.want)
		}
	}
}

func TestInputsAreNamedAsTheUserKnowsThem(t *testing.T) {
	b := newBench(t)
	expect := func(r Request, want ...string) {
		t.Helper()
		r.Suite = b.suite // whose binary cannot be read, and so may change modes
		var got []string
		var o Outcome
		b.readInputs(r, &o)
		for input := range o.Inputs {
			got = append(got, b.short(string(input.Kind)+" "+input.Name))
		}
		for path := range o.realFiles {
			got = append(got, b.short("real "+path))
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		b.Block().Reset()
	}
	wiretest.Input(b.Block(), wire.GetenvRecord, 0, "MODE")
	wiretest.Input(b.Block(), wire.ListenRecord, 80, "")
	wiretest.Input(b.Block(), wire.OpenRecord, 0, filepath.Join(b.runner.Temp, "x"))
	wiretest.Input(b.Block(), wire.OpenRecord, 0, "/etc/./hosts")
	wiretest.Input(b.Block(), wire.StatRecord, 0, "data")
	wiretest.Input(b.Block(), wire.ChdirRecord, 0, "..")
	wiretest.Input(b.Block(), wire.OpenRecord, 0, "go.mod")
	wiretest.Input(b.Block(), wire.StatRecord, 0, "../outside/kept")
	expect(Request{Harness: true}, "env MODE", "open $D/m/go.mod", "open /etc/hosts", "real $D/outside/kept", "real /etc/hosts",
		"stat $D/m", "stat $D/m/p/data", "stat $D/outside/kept")
	expect(Request{}, "unseen")
	for kind, name := range map[wire.Kind]string{wire.ChildRecord: "", wire.OpenRecord: os.DevNull} {
		wiretest.Input(b.Block(), kind, 0, name)
		wiretest.Input(b.Block(), wire.GetenvRecord, 0, "LATER")
		expect(Request{Harness: true}, "env LATER", "unseen")
	}
	b.Block().InputsLen = wire.MaxInputBytes + 1
	expect(Request{Harness: true}, "unseen")
}

func TestOnlyCallsToItselfArePrivate(t *testing.T) {
	kinds := map[byte]wire.Kind{'L': wire.ListenRecord, 'C': wire.ConnectRecord, 'O': wire.OtherSocketRecord}
	b := new(wire.Block)
	readNetwork := func() Network {
		var sockets socketUse
		complete := sockets.addRecorded(b, false)
		return sockets.network(complete)
	}
	for uses, want := range map[string]string{"": "true []", "L1 L2 C1 C2": "true [1 2]", "L1 C2 C1": "false [1]", "C1": "false []", "O0 L1 C1": "false [1]"} {
		b.Header = wire.Header{SocketsWatched: true}
		for use := range strings.FieldsSeq(uses) {
			wiretest.Input(b, kinds[use[0]], int64(use[1]-'0'), "")
		}
		if n := readNetwork(); fmt.Sprint(n.Private, slices.Sorted(maps.Keys(n.Ports))) != want {
			t.Errorf("%s: got %v", uses, n)
		}
	}
	for _, b.Header = range []wire.Header{{}, {SocketsWatched: true, InputsLen: wire.MaxInputBytes + 1}} {
		clear(b.Inputs[:])
		if readNetwork().Private {
			t.Errorf("%+v is private", b.Header)
		}
	}
}

func TestWorkEndsAtTheFirstError(t *testing.T) {
	b := newBench(t)
	var done atomic.Int32
	type job func(context.Context) error
	do := func(jobs ...job) error {
		return Each(t.Context(), b.pool, jobs, func(ctx context.Context, _ *Worker, j job) error { return j(ctx) })
	}
	count := func(context.Context) error { done.Add(1); return nil }
	if err := do(slices.Repeat([]job{count}, 5)...); err != nil || done.Load() != 5 {
		t.Errorf("%d jobs done, %v", done.Load(), err)
	}
	fail := func(context.Context) error { return os.ErrClosed }
	await := func(ctx context.Context) error { <-ctx.Done(); return nil }
	if err := do(await, fail, count); !errors.Is(err, os.ErrClosed) || done.Load() != 5 {
		t.Errorf("%d jobs done, %v", done.Load(), err)
	}
}
