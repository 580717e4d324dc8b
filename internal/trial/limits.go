package trial

import (
	"slices"
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/wire"
)

// Limits say when to stop a process. A zero limit is none.
type Limits struct {
	Clock time.Duration // for the whole process: wall time, less any wait for a processor
	// TestClocks are tighter limits than Clock, one for each test in turn, on the time from its start to that of the next. The
	// last holds until the tests are over.
	TestClocks []time.Duration
	// Computing is a tighter limit than Clock for a busy process. It is exceeded when both the elapsed time and the CPU time
	// exceed it.
	Computing time.Duration
	Grace     time.Duration // the time to clean up after a test has failed; from then on it replaces the limits above
	Memory    uint64
	Disk      uint64 // growth of the worker's directory
	// Work[i] applies while exactly i tests have begun. The last entry also applies to all later tests.
	Work []Work
	// Longer, unless it is nil, replaces these limits when a process exceeds a time limit while it is mostly computing. The
	// process then goes on, since stopping it for a second try with more time would only repeat the same work.
	Longer *Limits
}

// Work is an amount of computing. As a limit, it is exceeded only when both parts are. Steps counts loop rounds, backward jumps
// and calls in the whole process, and CPU is the time of the current test alone.
type Work struct {
	Steps uint64
	CPU   time.Duration
}

// A watchdog holds one process to its Limits.
type watchdog struct {
	limits Limits
	block  *wire.Block
	disk   diskGauge
	turns  turnKeeper

	reason          result.Reason // why it stopped the process
	isProlonged     bool          // it has switched to Limits.Longer
	elapsed         time.Duration // the time that counts against the limits; startedAt and failedAt are on this clock
	started         uint32        // tests begun, as last seen
	startedAt       time.Duration // when the current test was first seen
	cpu, cpuAtStart time.Duration // at the last sample, and at the last before the current test
	failedAt        time.Duration // when a failure was first seen, or zero
}

func (d *watchdog) mayGoOn(usage sandbox.Usage) bool {
	d.reason = d.breach(usage)
	if isComputing := 2*(d.cpu-d.cpuAtStart) >= d.elapsed-d.startedAt; d.reason == result.Clock && d.limits.Longer != nil && isComputing {
		d.limits, d.isProlonged, d.reason = *d.limits.Longer, true, ""
	}
	return d.reason == ""
}

// breach takes in a sample, and returns the limit that the process has exceeded, or "".
func (d *watchdog) breach(usage sandbox.Usage) result.Reason {
	limits := d.limits
	d.disk.update(usage)
	d.turns.update(d.block, usage.Wall)
	usage.Wall -= d.turns.waited
	// Time spent waiting for a processor does not count. But at least an eighth of the wall time always does, or a process
	// whose own threads keep each other waiting would never be stopped.
	elapsed := max(usage.Wall-usage.Starved, usage.Wall/8)
	d.elapsed = elapsed
	if started := d.block.Started; started != d.started {
		d.started, d.startedAt, d.cpuAtStart = started, elapsed, d.cpu
	}
	d.cpu = usage.CPU
	if d.block.Failed && d.failedAt == 0 {
		d.failedAt = elapsed
	}
	switch {
	case limits.Memory > 0 && usage.Memory > limits.Memory:
		return result.Memory
	case limits.Disk > 0 && d.disk.growth > limits.Disk:
		return result.Disk
	case d.isOverworked(usage):
		return result.Steps
	case d.failedAt > 0 && limits.Grace > 0:
		if elapsed > d.failedAt+limits.Grace {
			return result.TestFailed
		}
	case limits.Clock > 0 && elapsed > limits.Clock, limits.Computing > 0 && min(elapsed, usage.CPU) > limits.Computing, d.isTestOverdue():
		return result.Clock
	}
	return ""
}

func (d *watchdog) isTestOverdue() bool {
	clocks := d.limits.TestClocks
	if len(clocks) == 0 || d.started == 0 || d.block.Ended {
		return false
	}
	limit := slices.Max(clocks) // More tests than expected have begun if TestMain runs them twice.
	if int(d.started) <= len(clocks) {
		limit = clocks[d.started-1]
	}
	return d.elapsed > d.startedAt+limit
}

func (d *watchdog) isOverworked(usage sandbox.Usage) bool {
	if len(d.limits.Work) == 0 {
		return false
	}
	limit := d.limits.Work[min(int(d.block.Started), len(d.limits.Work)-1)]
	// Counting steps slows a process, so it is switched on only at half the CPU limit. That can only make the count too low,
	// which never stops a process wrongly.
	cpu := usage.CPU - d.cpuAtStart
	if cpu >= limit.CPU/2 {
		d.block.Counting = true
	}
	return cpu >= limit.CPU && d.block.Steps() > limit.Steps
}
