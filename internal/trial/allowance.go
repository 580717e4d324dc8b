package trial

import (
	"runtime"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// An Allowance is one trial's share of the memory and processes that the whole run may use. Unlike [Limits],
// it never decides a verdict: a trial that needs more is stopped, and its outcome says RanShort.
// A zero amount is no bound.
type Allowance struct {
	Memory    uint64 // in bytes, for all the trial's processes together
	Processes int
	// Idle, unless it is nil, is called with true when the processes have stopped using a processor, and with
	// false when they compute again. The calls alternate, and come from the goroutine that runs the trial.
	// None marks the end of the trial, which may come in either state.
	Idle func(idle bool)
}

// A rationer holds one process tree to its Allowance, and to the Limits of its watchdog.
type rationer struct {
	allowance Allowance
	watchdog  *watchdog
	ranShort  bool
}

func (r *rationer) mayGoOn(status sandbox.Status) bool {
	if !r.watchdog.mayGoOn(status.Usage) {
		return false
	}
	if r.isShort(status) {
		r.ranShort = true
		return false
	}
	if r.allowance.Idle != nil {
		r.allowance.Idle(status.Idle)
	}
	return true
}

func (r *rationer) isShort(status sandbox.Status) bool {
	// The heap is reserved in steps of this size, however little of the next one will be used.
	const heapStep = 64 << 20
	a := r.allowance
	if a.Processes > 0 && status.Processes > a.Processes {
		return true
	}
	// One huge allocation is stopped before it is filled. A reservation may never be filled, so it is held against
	// the allowance only where a larger one is to come, and never against the limit that decides a verdict.
	return r.bindsMemory() && (status.Memory > a.Memory || r.watchdog.limits.Memory > 0 && status.Wanted > a.Memory+heapStep)
}

// bindsMemory reports whether the allowance, and not the verdict's own limit, is what bounds the memory.
func (r *rationer) bindsMemory() bool {
	limit := r.watchdog.limits.Memory
	return r.allowance.Memory > 0 && (limit == 0 || r.allowance.Memory < limit)
}

// maxCommit is the backstop on Windows. It lies well above the allowance, so that a sample nearly always comes first.
func (r *rationer) maxCommit() uint64 { return 2 * r.allowance.Memory }

// hitBackstop reports whether a process that failed for want of memory may have been refused it by maxCommit.
func (r *rationer) hitBackstop(failure result.Reason) bool {
	return runtime.GOOS == "windows" && r.bindsMemory() && failure == result.Memory && r.watchdog.reason == ""
}
