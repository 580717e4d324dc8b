package trial

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/wire"
)

func steps(n uint64) [1 << wire.CounterBits]wire.Counter {
	return [1 << wire.CounterBits]wire.Counter{{Steps: 1}, {Steps: n - 1}}
}

func TestWatchdog(t *testing.T) {
	const s = time.Second
	limits := Limits{Clock: 10 * s, Grace: 2 * s, Memory: 100, Work: []Work{{10, 2 * s}, {1000, 4 * s}}}
	block := new(wire.Block)
	for name, c := range map[string]struct {
		header wire.Header
		usage  sandbox.Usage
		want   result.Reason
	}{
		"at every limit":            {wire.Header{Counters: steps(10)}, sandbox.Usage{Wall: 10 * s, CPU: 2 * s, Memory: 100}, ""},
		"memory":                    {wire.Header{}, sandbox.Usage{Memory: 101}, result.Memory},
		"steps":                     {wire.Header{Counters: steps(11)}, sandbox.Usage{CPU: 2 * s}, result.Steps},
		"many steps in little time": {wire.Header{Counters: steps(1e9)}, sandbox.Usage{CPU: 2*s - 1}, ""},
		"a later test may do more":  {wire.Header{Counters: steps(1000), Started: 1}, sandbox.Usage{CPU: 9 * s}, ""},
		"the last limit holds on":   {wire.Header{Counters: steps(1001), Started: 7}, sandbox.Usage{CPU: 4 * s}, result.Steps},
		"clock":                     {wire.Header{}, sandbox.Usage{Wall: 10*s + 1}, result.Clock},
		"a busy machine":            {wire.Header{}, sandbox.Usage{Wall: 30 * s, Starved: 20 * s}, ""},
		"starving for ever":         {wire.Header{}, sandbox.Usage{Wall: 81 * s, Starved: 81 * s}, result.Clock},
	} {
		block.Header = c.header
		d := watchdog{limits: limits, block: block}
		if goesOn := d.mayGoOn(c.usage); d.reason != c.want || goesOn != (c.want == "") || block.Counting != (c.usage.CPU >= s) {
			t.Errorf("%s: got %q, counting %t", name, d.reason, block.Counting)
		}
	}

	block.Header = wire.Header{}
	for usage, goesOn := range map[sandbox.Usage]bool{{Wall: 9 * s, CPU: 2 * s}: true, {Wall: 2 * s, CPU: 9 * s}: true, {Wall: 3 * s, CPU: 3 * s}: false} {
		if d := (watchdog{limits: Limits{Clock: 10 * s, Computing: 2 * s}, block: block}); d.mayGoOn(usage) != goesOn {
			t.Errorf("with a limit of 2 s on computing, %+v ended with %q", usage, d.reason)
		}
	}

	block.Header = wire.Header{Failed: true}
	d := watchdog{limits: limits, block: block}
	if !d.mayGoOn(sandbox.Usage{Wall: 9 * s}) || !d.mayGoOn(sandbox.Usage{Wall: 11 * s}) || d.mayGoOn(sandbox.Usage{Wall: 11*s + 1}) || d.reason != result.TestFailed {
		t.Errorf("the clean-up after a failure ended with %q", d.reason)
	}
	if d := (watchdog{block: block}); !d.mayGoOn(sandbox.Usage{Wall: time.Hour, CPU: time.Hour, Memory: 1 << 40}) {
		t.Errorf("stopped for %s without a limit", d.reason)
	}
}

func TestTheTestsHaveAClockOfTheirOwn(t *testing.T) {
	const s = time.Second
	d := watchdog{limits: Limits{TestClocks: []time.Duration{3 * s, s}}, block: new(wire.Block)}
	for _, c := range []struct {
		header wire.Header
		wall   time.Duration
		goesOn bool
	}{
		{wire.Header{}, 5 * s, true}, {wire.Header{Started: 1}, 6 * s, true}, {wire.Header{Started: 1}, 9 * s, true},
		{wire.Header{Started: 2}, 10 * s, true}, {wire.Header{Started: 2}, 11 * s, true},
		{wire.Header{Started: 2, Ended: true}, 19 * s, true}, {wire.Header{Started: 2}, 11*s + 1, false},
	} {
		d.block.Header = c.header
		if d.mayGoOn(sandbox.Usage{Wall: c.wall}) != c.goesOn {
			t.Errorf("%+v: got %q", c, d.reason)
		}
	}
	if got := ending(&d, sandbox.Exit{}); got != "stopped after 11.0 s" {
		t.Errorf("got %q", got)
	}
}

func TestEndingsNameTheLimit(t *testing.T) {
	d := watchdog{limits: Limits{Memory: 3 << 20, Disk: 4 << 20}, block: &wire.Block{Header: wire.Header{Counters: steps(5)}}}
	for reason, want := range map[result.Reason]string{
		result.Memory: "stopped at 3 MiB of memory", result.Disk: "stopped after writing 4 MiB",
		result.Steps: "stopped after 5 steps", result.TestFailed: "stopped while cleaning up", "": "",
	} {
		d.reason = reason
		if ending(&d, sandbox.Exit{Code: 1}) != want {
			t.Errorf("%s: got %q", reason, ending(&d, sandbox.Exit{Code: 1}))
		}
	}
}

func TestOnlyGrowthCountsAsDisk(t *testing.T) {
	d := watchdog{limits: Limits{Disk: 10_000}, block: new(wire.Block), disk: diskGauge{dirs: []string{t.TempDir(), t.TempDir()}}}
	for i, size := range []int{50_000, 10_000, 1} {
		if err := os.WriteFile(filepath.Join(d.disk.dirs[i%2], string(rune('a'+i))), make([]byte, size), 0o666); err != nil {
			t.Fatal(err)
		}
		usage := sandbox.Usage{Wall: time.Duration(i+1) * time.Hour, CPU: time.Duration(i+1) * time.Second}
		for d.mayGoOn(usage); d.disk.walk != nil; d.mayGoOn(usage) {
			time.Sleep(time.Millisecond)
		}
		if (d.reason == result.Disk) != (i == 2) {
			t.Errorf("after file %d: %q, at %d bytes", i, d.reason, d.disk.growth)
		}
	}
}

func TestAProcessThatComputesGoesOnUnderTheLongerLimits(t *testing.T) {
	const s = time.Second
	limits := Limits{Clock: 2 * s, Longer: &Limits{Clock: 10 * s}}
	if d := (watchdog{limits: limits, block: new(wire.Block)}); d.mayGoOn(sandbox.Usage{Wall: 4 * s, CPU: 2*s - 1}) || d.isProlonged {
		t.Error("one that waits has gone on")
	}
	d := watchdog{limits: limits, block: new(wire.Block)}
	if !d.mayGoOn(sandbox.Usage{Wall: s, CPU: s}) || d.isProlonged {
		t.Error("it has gone over too soon")
	}
	if !d.mayGoOn(sandbox.Usage{Wall: 4 * s, CPU: 2 * s}) || !d.isProlonged || !d.mayGoOn(sandbox.Usage{Wall: 10 * s, CPU: 2 * s}) {
		t.Errorf("it was stopped for %q", d.reason)
	}
	if d.mayGoOn(sandbox.Usage{Wall: 11 * s, CPU: 11 * s}) || d.reason != result.Clock {
		t.Errorf("the longer limit ended it with %q", d.reason)
	}
}
