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
	Clock time.Duration // not counting the wait for a processor
	// TestClocks are closer limits, one for each test in turn, on the time from its start to that of the next.
	// The last holds until the tests are over.
	TestClocks []time.Duration
	// Computing is a closer limit than Clock, for a process that has used a processor for as long too.
	Computing time.Duration
	Grace     time.Duration // to clean up after a test has failed
	Memory    uint64
	Disk      uint64 // growth of the worker's directory
	// Work[i] holds while i tests have begun, and the last from then on.
	Work []Work
	// Longer, unless it is nil, takes the place of these limits if a process passes a clock while it computes.
	// A second try with more time would only do all that work again.
	Longer *Limits
}

// Work is an amount of computing. As a limit, it is passed when both parts are. The steps are
// those of the whole process, and the CPU time is that of the current test.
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
	isProlonged     bool          // it has gone over to the longer limits
	elapsed         time.Duration
	started         uint32 // tests begun, as last seen
	startedAt       time.Duration
	cpu, cpuAtStart time.Duration // at the last sample, and at the last before the current test
	failedAt        time.Duration
}

func (d *watchdog) mayGoOn(usage sandbox.Usage) bool {
	d.reason = d.breach(usage)
	if isComputing := 2*(d.cpu-d.cpuAtStart) >= d.elapsed-d.startedAt; d.reason == result.Clock && d.limits.Longer != nil && isComputing {
		d.limits, d.isProlonged, d.reason = *d.limits.Longer, true, ""
	}
	return d.reason == ""
}

func (d *watchdog) breach(usage sandbox.Usage) result.Reason {
	limits := d.limits
	d.disk.update(usage)
	d.turns.update(d.block, usage.Wall)
	usage.Wall -= d.turns.waited
	// A process that starves forever, as it may among its own threads, must still end.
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
	// Counting slows a process, so it starts late. That can only make the count too low.
	cpu := usage.CPU - d.cpuAtStart
	if cpu >= limit.CPU/2 {
		d.block.Counting = true
	}
	return cpu >= limit.CPU && d.block.Steps() > limit.Steps
}
