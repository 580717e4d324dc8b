//go:build linux

package executor

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"
)

// seal puts all threads of the process under a seccomp filter. See seccomp(2).
func seal(call uintptr, filter []uint64) error {
	const setModeFilter, allThreads = 1, 1
	program := struct {
		length uint16
		filter *uint64
	}{uint16(len(filter)), &filter[0]}
	thread, _, errno := syscall.Syscall(call, setModeFilter, allThreads, uintptr(unsafe.Pointer(&program)))
	runtime.KeepAlive(filter)
	if errno == 0 && thread != 0 { // The kernel names a thread that has a conflicting filter of its own.
		errno = syscall.EBUSY
	}
	if errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	return nil
}
