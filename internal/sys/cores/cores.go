// Package cores says how many processors gomut may keep busy, and tunes the Go runtime for a program that
// mostly waits for others.
package cores

import "runtime"

// count is read once, because [Tune] changes what the runtime would say.
var count = runtime.GOMAXPROCS(0)

// Count returns the number of processors, within the limits of the container and of the GOMAXPROCS variable.
func Count() int { return count }

// Tune sets up the runtime until the returned function is called.
func Tune() (done func()) {
	// Each worker has two threads that block in system calls: one waits for the test process, and one for the monitor's next
	// event. A blocked thread keeps its slot among GOMAXPROCS until the runtime notices and takes it back, and the goroutine
	// that starts the next trial would have to wait for that. Spare slots avoid the wait.
	runtime.GOMAXPROCS(4 * count)
	// The garbage collector runs whenever the heap has doubled, which for a small heap is all the time. The ballast makes the
	// heap count as larger. It is never touched, so it takes no physical memory.
	ballast := make([]byte, 16<<20)
	return func() { runtime.KeepAlive(ballast) }
}
