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
	// There is no call when the trial ends, so the last one may have been with either value.
	Idle func(idle bool)
}

// An allowanceGuard holds one process tree to its Allowance, and to the Limits of its watchdog.
type allowanceGuard struct {
	allowance Allowance
	watchdog  *watchdog
	ranShort  bool
}

func (r *allowanceGuard) mayGoOn(status sandbox.Status) bool {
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

func (r *allowanceGuard) isShort(status sandbox.Status) bool {
	// The heap is reserved in steps of this size, however little of the next one will be used.
	const heapStep = 64 << 20
	a := r.allowance
	if a.Processes > 0 && status.Processes > a.Processes {
		return true
	}
	// status.Wanted includes heap that is about to be reserved, so one huge allocation is stopped before it is filled. But a
	// program may never fill what it reserves. So a reservation counts only against an allowance that is below the mutant's
	// memory limit, where the trial is merely repeated with more, and never against the limit that decides a verdict.
	return r.bindsMemory() && (status.Memory > a.Memory || r.watchdog.limits.Memory > 0 && status.Wanted > a.Memory+heapStep)
}

// bindsMemory reports whether the allowance is tighter than Limits.Memory, and so is the first to be exceeded.
func (r *allowanceGuard) bindsMemory() bool {
	limit := r.watchdog.limits.Memory
	return r.allowance.Memory > 0 && (limit == 0 || r.allowance.Memory < limit)
}

// maxCommit is the memory past which Windows refuses an allocation, as a backstop between two samples. It lies well above the
// allowance, so that a sample nearly always stops the process first.
func (r *allowanceGuard) maxCommit() uint64 { return 2 * r.allowance.Memory }

// hitBackstop reports whether a process that failed for want of memory may have been refused it by maxCommit.
func (r *allowanceGuard) hitBackstop(failure result.Reason) bool {
	return runtime.GOOS == "windows" && r.bindsMemory() && failure == result.Memory && r.watchdog.reason == ""
}
