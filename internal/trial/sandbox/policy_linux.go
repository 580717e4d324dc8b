package sandbox

import "golang.org/x/sys/unix"

// setPolicy puts the calling thread, and so the processes that it starts, under SCHED_BATCH if they are CPU-bound, and
// otherwise under the normal policy; see sched(7). The threads of a Go program that has just started wake each other every few
// microseconds. Under SCHED_BATCH a woken thread does not preempt the running one, which saves a sixth of the time of a quick
// test binary. A thread that the user has put under a third policy stays there.
func setPolicy(isCPUBound bool) {
	attributes, err := unix.SchedGetAttr(0, 0)
	if err != nil || attributes.Policy != unix.SCHED_NORMAL && attributes.Policy != unix.SCHED_BATCH {
		return
	}
	attributes.Policy = unix.SCHED_NORMAL
	if isCPUBound {
		attributes.Policy = unix.SCHED_BATCH
	}
	_ = unix.SchedSetAttr(0, attributes, 0) // If the system refuses, the process only runs a little slower.
}
