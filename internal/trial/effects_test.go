//go:build unix

package trial

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/trial/scratch"
	"github.com/gomut/gomut/internal/wire"
	"github.com/gomut/gomut/internal/wire/wiretest"
)

func newMonitoredBench(t *testing.T) bench {
	if !sandbox.CanConfine() || !sandbox.CanMonitor() {
		t.Skip("this system has no Landlock or no monitor")
	}
	return newBench(t)
}

func TestDenialsAreSeenAndNotRead(t *testing.T) {
	b := newMonitoredBench(t)
	for script, want := range map[string]string{
		"echo >$D/outside/a":                         "$D/outside/a",
		"mkdir ../../outside/b":                      "$D/outside/b",
		"rm $D/outside/kept":                         "$D/outside/kept",
		"ln -s $D/outside $TMPDIR/l; : >$TMPDIR/l/c": "$D/outside/c",
		"mv $D/outside/kept $TMPDIR":                 "$D/outside/kept",
		"echo open $D/outside/d: permission denied":  "",
		"echo >$D/outside/no/such/dir":               "",
		"mkdir $D/outside; rm $D/outside/missing":    "",
		"echo | tee x $TMPDIR/x $D/allowed/x":        "",
	} {
		if got := b.short(b.run("exec 2>/dev/null; ("+script+"); exit 1", Request{}).Denied); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestADenialThatThePassingTestsMetExcusesNothing(t *testing.T) {
	b := newMonitoredBench(t)
	footprint := b.run("touch $D/outside/log-123; exit 0", Request{}).Footprint()
	b.run("touch $D/outside/other; exit 0", Request{Mutant: "id"})
	for _, pool := range []string{"the same pool", "a later one"} {
		for name, want := range map[string]string{"log-98765": "", "other": "$D/outside/other"} {
			if got := b.short(b.run("touch $D/outside/"+name, Request{Mutant: "id"}).Denied); got != want {
				t.Errorf("%s, in %s: got %q", name, pool, got)
			}
		}
		b.pool.tolerated.Clear()
		b.pool.Relearn(b.suite, []Footprint{footprint})
	}
}

func TestADenialExcusesOnlyTheTestsThatWereRunning(t *testing.T) {
	b := newBench(t)
	seen := &observer{worker: b.Worker, request: Request{Suite: b.suite, Harness: true}}
	deny := func(path string) { seen.observe(sandbox.Event{Kind: sandbox.DeniedWrite, Path: path}) }
	expect := func(test, want string) {
		t.Helper()
		if got := seen.deniedTo(test); got != want {
			t.Errorf("%q was denied %q, want %q", test, got, want)
		}
	}
	wiretest.Event(b.Block(), wire.StartRecord, 0, "TestA")
	deny("/a")
	wiretest.Event(b.Block(), wire.FailRecord, 0, "TestA")
	b.Block().Failed = true
	deny("/clean-up")
	expect("TestA", "/a")
	expect("TestB", "")
	expect("", "/clean-up")

	b.Block().Reset()
	deny("/set-up")
	expect("TestB", "/set-up")
}

func TestWithoutAMonitorADenialIsRead(t *testing.T) {
	if !sandbox.CanConfine() {
		t.Skip("without Landlock nothing is denied")
	}
	b := newBench(t)
	b.run("", Request{})
	for printed, want := range map[string]string{
		"open $D/outside/a/b: permission denied":                              "$D/outside/a/b",
		"open x: permission denied; mkdir ../../outside/y: permission denied": "$D/outside/y",
		"open $T/x: permission denied":                                        "",
		"open $D/allowed/x: permission denied":                                "",
		"open $D/outside/x: file exists":                                      "",
	} {
		output := strings.NewReplacer("$D", b.dir, "$T", b.runner.Temp).Replace(printed)
		if got := b.short(b.reportedDenial(Request{Suite: b.suite}, output)); got != want {
			t.Errorf("%s: got %q", printed, got)
		}
	}
}

func TestWithoutAMonitorAFailureMayComeFromABusyPort(t *testing.T) {
	b := newBench(t)
	b.pool.allowWrite = nil
	r := b.request("exit\n\x00net.socket\x00", Request{Harness: true})
	for code, want := range map[int]bool{0: false, 1: true} {
		b.Block().Header = wire.Header{SocketsWatched: true}
		if o := b.outcome(r, sandbox.Exit{Code: code}, &watchdog{}, &observer{}); o.Effects.SharesState != want {
			t.Errorf("exit status %d: got %+v", code, o.Effects)
		}
	}
}

func TestEffects(t *testing.T) {
	b := newMonitoredBench(t)
	for script, want := range map[string]Effects{
		": >x >$TMPDIR/x >/dev/null >$D/cache/x": {},
		"cat p.go":                               {Children: true},
		"cp $(command -v cat) go; ./go p.go":     {Children: true, RunsGo: true},
		": >$D/allowed/x":                        {SharesState: true},
		": >$D/outside/x":                        {},
	} {
		if got := b.run(script, Request{Harness: true}); got.Effects != want || got.Inputs.Has(Unseen, "") != want.Children {
			t.Errorf("%s: got %+v and %v, want %+v", script, got.Effects, got.Inputs, want)
		}
	}
}

func TestTheSocketsOfAChildAreSeen(t *testing.T) {
	b := newMonitoredBench(t)
	if _, err := exec.LookPath("perl"); err != nil {
		t.Skip(err)
	}
	server, err := net.Listen("tcp", "127.0.0.1:0")
	b.check(err)
	defer server.Close()
	const listen, call = `$s = IO::Socket::INET->new(LocalAddr => "%s", Listen => 1) or die;`, `IO::Socket::INET->new(%s) or die;`
	own := fmt.Sprintf(listen, "127.0.0.1:0") + fmt.Sprintf(call, `"127.0.0.1:" . $s->sockport`)
	for program, want := range map[string]string{
		own:         "private, 1 ports",
		own + "die": "private, 1 ports",
		fmt.Sprintf(call, `"`+server.Addr().String()+`"`):               "shared, 0 ports",
		fmt.Sprintf(listen, server.Addr()):                              "private shared busy, 0 ports",
		`IO::Socket::UNIX->new(Local => "$ENV{TMPDIR}/s", Listen => 1)`: "private, 0 ports",
		`IO::Socket::INET->new(Proto => "udp")`:                         "shared, 0 ports",
	} {
		o := b.run("perl -MIO::Socket -e '"+program+"'", Request{})
		var got []string
		for word, holds := range map[string]bool{"1private": o.Network.Private, "2shared": o.Effects.SharesState, "3busy": o.Network.PortBusy} {
			if holds {
				got = append(got, word)
			}
		}
		slices.Sort(got)
		words := strings.NewReplacer("1", "", "2", "", "3", "").Replace(strings.Join(got, " "))
		if got := fmt.Sprintf("%s, %d ports", words, len(o.Network.Ports)); got != want {
			t.Errorf("%s: got %s, want %s\n%s", program, got, want, o.Output)
		}
	}
}

func TestTrialsThatWantOnePortAtOneTimeClash(t *testing.T) {
	r, a, b, c := newPortRegistry(), new(observer), new(observer), new(observer)
	r.claim(80, a)
	r.claim(80, a)
	r.claim(81, c)
	r.claim(80, b)
	if !r.release(a) || !r.release(b) || r.release(c) {
		t.Error("only the two that wanted port 80 clash")
	}
	r.claim(80, c)
	if r.release(c) {
		t.Error("a trial that has ended holds no port")
	}
}

func TestAModeThatATrialChangesIsPutBack(t *testing.T) {
	b := newMonitoredBench(t)
	kept := b.at("outside/kept")
	b.check(os.Chmod(kept, 0o640))
	b.run("chmod 600 $D/outside/kept p.go", Request{})
	info, err := os.Stat(kept)
	b.check(err)
	if got := b.pool.Restored(); info.Mode() != 0o640 || !slices.Equal(got, []string{kept}) {
		t.Errorf("the mode is %v, after restoring %q", info.Mode(), got)
	}
}

func TestAnAllowanceNeverMakesAVerdict(t *testing.T) {
	b := newBench(t)
	const forever, three = "exec sleep 60", "sleep 60 & sleep 60 & wait"
	for name, c := range map[string]struct {
		script    string
		limit     uint64
		allowance Allowance
		ranShort  bool
	}{
		"below the limit": {forever, 1 << 30, Allowance{Memory: 1}, true},
		"without a limit": {forever, 0, Allowance{Memory: 1}, true},
		"at the limit":    {forever, 1, Allowance{Memory: 1}, false},
		"processes":       {three, 1 << 30, Allowance{Processes: 2}, true},
	} {
		o, err := b.RunWithin(t.Context(), b.request(c.script, Request{Limits: Limits{Memory: c.limit}}), c.allowance)
		b.check(err)
		if o.RanShort != c.ranShort || o.Failure != result.Memory || o.Memory == 0 || o.Processes <= c.allowance.Processes {
			t.Errorf("%s: got %+v", name, o)
		}
	}
}

func TestAHugeReservationRunsShortOnlyBelowTheLimit(t *testing.T) {
	for limit, want := range map[uint64]bool{0: false, 1 << 20: false, 1 << 30: true} {
		r := allowanceGuard{allowance: Allowance{Memory: 1 << 20}, watchdog: &watchdog{limits: Limits{Memory: limit}, block: new(wire.Block)}}
		if goesOn := r.mayGoOn(sandbox.Status{Wanted: 1 << 40}); goesOn == want || r.ranShort != want {
			t.Errorf("with a limit of %d: ran short %t", limit, r.ranShort)
		}
	}
}

func TestTheSchedulerHearsWhenATrialWaitsAndWhenItComputes(t *testing.T) {
	b := newBench(t)
	// Each phase lasts until it has been noticed, however slow the machine.
	const script = "read line <$D/allowed/fifo; while [ ! -e $D/allowed/stop ]; do :; done"
	b.check(exec.Command("mkfifo", b.at("allowed/fifo")).Run())
	var heard []bool
	idle := func(idle bool) {
		heard = append(heard, idle)
		if len(heard) == 1 {
			b.check(os.WriteFile(b.at("allowed/fifo"), []byte("\n"), 0))
		} else {
			b.check(os.WriteFile(b.at("allowed/stop"), nil, 0o666))
		}
	}
	o, err := b.RunWithin(t.Context(), b.request(script, Request{Limits: Limits{Clock: time.Minute}}), Allowance{Idle: idle})
	b.check(err)
	// A process that has ended may look idle once more before it is reaped.
	if !o.Passed() || !slices.Equal(heard[:min(len(heard), 2)], []bool{true, false}) {
		t.Errorf("heard %v, and got %+v", heard, o)
	}
}

func TestLearnRepeatsOnlyARunThatCouldTell(t *testing.T) {
	for name, c := range map[string]struct {
		input   Input
		written string
		repeat  bool
		copied  string
	}{
		"a copied file":            {input: Input{Open, "m/p/p.go"}},
		"a file behind a stand-in": {input: Input{Open, "m/data/deep/x"}, copied: "m/data/deep/x"},
		"a walk from a stand-in":   {input: Input{Stat, "m/data"}, repeat: true, copied: "m/data/deep/x"},
		"a walk from the root":     {input: Input{Open, "m"}, repeat: true, copied: "m/data/deep/x"},
		"a walk beside the module": {input: Input{Stat, "outside"}, repeat: true, copied: "outside/kept"},
		"a search for go.mod":      {input: Input{Stat, "m/go.mod"}},
		"a search of an ancestor":  {input: Input{Open, ""}},
		"a search for the root":    {input: Input{Stat, "m/.git"}},
		"a write through a link":   {written: "m/data/deep/x", repeat: true, copied: "m/data/deep/x"},
		"a write elsewhere":        {written: "outside/kept"},
		"a child":                  {input: Input{Kind: Unseen}, repeat: true, copied: "m/data/deep/x"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.check(errors.Join(os.MkdirAll(b.at("m/data/deep"), 0o777), os.Mkdir(b.at("m/.git"), 0o777), os.WriteFile(b.at("m/data/deep/x"), nil, 0o666)))
			layout := scratch.NewLayout() // as for a large module
			layout.Add(b.suite.Dir, scratch.Usual())
			b.pool.Layout = layout
			outcome := func() *Outcome {
				tree := layout.NewCopy(t.TempDir(), false)
				b.check(tree.Restore())
				o := &Outcome{Inputs: Inputs{}, monitored: true, layout: tree.Version()}
				switch {
				case c.written != "":
					o.writtenLinks = []string{b.at(c.written)}
				case c.input.Kind == Unseen:
					o.Inputs.Add(Unseen, "")
				default:
					o.Inputs.Add(c.input.Kind, b.at(c.input.Name))
				}
				return o
			}
			// A second suite's run, which began before the first made the layout grow, needs repeating just as much.
			for i, o := range []*Outcome{outcome(), outcome()} {
				if got := b.pool.Learn(b.suite, o); got != c.repeat {
					t.Errorf("run %d: repeat is %t", i, got)
				}
			}
			if b.pool.Learn(b.suite, outcome()) {
				t.Error("the repeat is repeated")
			}
			if c.copied != "" && layout.Links(b.at(c.copied)) || c.copied == "" && !layout.Links(b.at("m/data")) {
				t.Errorf("the copy should have grown by %q", c.copied)
			}
		})
	}
}

func TestAnIsolatedTrialIsStoppedBeforeItShares(t *testing.T) {
	b := newMonitoredBench(t)
	if got := b.run(": >x >$TMPDIR/x >$D/cache/x", Request{Isolated: true}); !got.Passed() || got.HeldBack {
		t.Errorf("one that keeps to itself: got %+v", got)
	}
	if got := b.run("(: >$D/allowed/x); sleep 60", Request{Isolated: true}); got.Passed() || !got.HeldBack {
		t.Errorf("one that writes a shared file: got %+v", got)
	}
	if _, err := os.Stat(b.dir + "/allowed/x"); err == nil {
		t.Error("the file was written")
	}
	seen := &observer{worker: b.Worker, request: Request{Isolated: true}}
	for _, e := range []sandbox.Event{{Kind: sandbox.Listen, Port: 1}, {Kind: sandbox.Connect, Port: 1}, {Kind: sandbox.Bind, Port: 1}} {
		if !seen.observe(e) {
			t.Errorf("%+v is refused", e)
		}
	}
	for _, kind := range []sandbox.EventKind{sandbox.Connect, sandbox.Bind, sandbox.OtherSocket, sandbox.Unread} {
		if seen.observe(sandbox.Event{Kind: kind, Port: 2}) {
			t.Errorf("an event of kind %d is allowed", kind)
		}
	}
}
