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
	// Each worker has two threads that sit in system calls: one waits for the test process, and one for what the monitor
	// is told. Such a thread keeps its turn to run Go code until the runtime notices, and the next trial would wait for that.
	runtime.GOMAXPROCS(4 * count)
	// The collector runs whenever the heap has doubled, which for a small heap is all the time. This memory is
	// never touched, so it makes the heap count as larger and costs nothing.
	ballast := make([]byte, 16<<20)
	return func() { runtime.KeepAlive(ballast) }
}
