//go:build gomut_injected

package live

import "unsafe"

// The driver*.go files go only into test binaries that the driver builds. Those binaries always contain packages syscall and
// time, so the functions below exist. They are linked with -checklinkname=0, without which the linker would refuse these
// references to the standard library's internals.

//go:linkname xadd internal/runtime/atomic.Xadd
func xadd(counter *uint32, delta int32) uint32

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:linkname afterFunc time.AfterFunc
func afterFunc(delay int64, f func()) unsafe.Pointer

// testLogger has the methods, and so the layout, of internal/testlog.Interface.
type testLogger interface {
	Getenv(name string)
	Stat(name string)
	Open(name string)
	Chdir(name string)
}

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(testLogger)

var _ = findDriver()

// findDriver attaches the process to the driver's block, and reports whether there is one. It runs as a variable's
// initialiser, so that it comes before the init function in start.go.
func findDriver() bool {
	b, pid := mapBlock()
	if b == nil {
		return false
	}
	atomicAdd, Now, After = xadd, nanotime, func(delay int64, f func()) { afterFunc(delay, f) }
	attach(b, pid)
	if isOwner {
		setLogger(inputLogger{})
		watchSockets()
	}
	return true
}
