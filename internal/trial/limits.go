package trial

import (
	"time"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
	"github.com/gomut/gomut/internal/wire"
)

// Limits say when to stop a process. A zero limit is none.
type Limits struct {
	Clock time.Duration // not counting the wait for a processor
	// TestClock is a closer limit for the time from the start of the first test to the end of the last.
	TestClock time.Duration
	Grace     time.Duration // to clean up after a test has failed
	Memory    uint64
	Disk      uint64 // growth of the worker's directory
	// Work[i] holds while i tests have begun, and the last from then on.
	Work []Work
}

// Work is an amount of computing. As a limit, it is passed when both parts are.
type Work struct {
	Steps uint64
	CPU   time.Duration
}

// A watchdog holds one process to its Limits.
type watchdog struct {
	limits Limits
	block  *wire.Block
	disk   diskGauge

	reason   result.Reason // why it stopped the process
	elapsed  time.Duration
	testsAt  time.Duration
	failedAt time.Duration
}

func (d *watchdog) mayGoOn(usage sandbox.Usage) bool {
	d.reason = d.breach(usage)
	return d.reason == ""
}

func (d *watchdog) breach(usage sandbox.Usage) result.Reason {
	limits := d.limits
	// A process that starves forever, as it may among its own threads, must still end.
	elapsed := max(usage.Wall-usage.Starved, usage.Wall/8)
	if d.elapsed = elapsed; d.block.Started > 0 && d.testsAt == 0 {
		d.testsAt = elapsed
	}
	if d.block.Failed && d.failedAt == 0 {
		d.failedAt = elapsed
	}
	d.disk.update(usage)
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
	case limits.Clock > 0 && elapsed > limits.Clock,
		limits.TestClock > 0 && d.testsAt > 0 && !d.block.Ended && elapsed > d.testsAt+limits.TestClock:
		return result.Clock
	}
	return ""
}

func (d *watchdog) isOverworked(usage sandbox.Usage) bool {
	if len(d.limits.Work) == 0 {
		return false
	}
	limit := d.limits.Work[min(int(d.block.Started), len(d.limits.Work)-1)]
	// Counting slows a process, so it starts late. That can only make the count too low.
	if usage.CPU >= limit.CPU/2 {
		d.block.Counting = true
	}
	return usage.CPU >= limit.CPU && d.block.Steps > limit.Steps
}
