package sandbox

import "golang.org/x/sys/unix"

// setBatch moves the calling thread, and so the processes that it starts, between the kernel's normal policy and SCHED_BATCH;
// see sched(7). The threads of a young Go program wake each other every few microseconds. Under that policy they do not take
// the processor from each other each time, which saves a sixth of the time of a quick test binary.
// A thread that the user has put under a third policy stays there.
func setBatch(isBatch bool) {
	attributes, err := unix.SchedGetAttr(0, 0)
	if err != nil || attributes.Policy != unix.SCHED_NORMAL && attributes.Policy != unix.SCHED_BATCH {
		return
	}
	attributes.Policy = unix.SCHED_NORMAL
	if isBatch {
		attributes.Policy = unix.SCHED_BATCH
	}
	_ = unix.SchedSetAttr(0, attributes, 0) // If the system refuses, the process only runs a little slower.
}
