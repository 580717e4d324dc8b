package sandbox

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// memoryStatus is MEMORYSTATUSEX.
type memoryStatus struct {
	length, load                     uint32
	totalPhysical, availablePhysical uint64
	totalCommit, availableCommit     uint64
	_                                [3]uint64
}

// capacity assumes a number of processes, since Windows has no limit on them but memory.
func capacity() (memory uint64, processes int) {
	status := memoryStatus{length: uint32(unsafe.Sizeof(memoryStatus{}))}
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return assumedMemory, assumedProcesses
	}
	return min(status.availablePhysical, status.availableCommit), assumedProcesses
}
